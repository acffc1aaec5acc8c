import os
import subprocess
import sys

import pytest

from samekind.training.launch import is_first_process


def output(*arguments, **environment):
    command = [sys.executable, "-m", "samekind", *arguments, "--help"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout


def test_a_rank_silences_only_the_commands_that_train_as_one():
    assert b"Usage" in output("info", RANK="1", WORLD_SIZE="2")
    assert b"Usage" in output("fit", RANK="1", WORLD_SIZE="2")
    assert b"Usage" in output("fit", "--finetune", "all", RANK="0", WORLD_SIZE="2")
    assert output("fit", "--finetune", "all", RANK="1", WORLD_SIZE="2") == b""


@pytest.mark.parametrize("size", ["", "1"])
def test_a_process_on_its_own_is_the_first_whatever_its_rank(monkeypatch, size):
    monkeypatch.setenv("RANK", "3")
    monkeypatch.setenv("WORLD_SIZE", size)
    assert is_first_process()
