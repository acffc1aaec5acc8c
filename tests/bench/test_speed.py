"""The bench runs and reports. What it reports of speed is no test's business."""

import json
import re

import pytest

from samekind import InputError
from samekind.bench import run_speed


def test_a_short_trial_gives_a_row_for_each_comparison(run, synthetic, tiny_encoder, tmp_path):
    parts = [f"--part={part}" for part in ("encoding", "precision", "tail", "scale", "evaluation")]
    options = ["-o", tmp_path, "--encoder", tiny_encoder, "--most-items", 400]
    table = run("bench", "speed", "drawings", synthetic[0], *parts, *options).stdout
    assert table == (tmp_path / "speed.md").read_text()
    for told in (
        "mean cosine 1.0000",
        "| +0.00 |",
        "cleanlab, in",
        "fit of 400 cached items",
        "recall@10 1.000",
    ):
        assert told in table
    (row,) = json.loads((tmp_path / "speed-evaluation.json").read_text())
    assert float(re.search(r"difference (.*)", row["outcome"])[1]) < 1e-4
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


@pytest.mark.parametrize(("part", "told"), [("quick", "Choose among"), ("encoding", "needs pictures")])
def test_a_part_that_cannot_run_is_named(tmp_path, part, told):
    with pytest.raises(InputError, match=told):
        list(run_speed(tmp_path, parts=[part]))
