"""The speed benchmark runs and reports. No test asserts a timing."""

import json
import re

import pytest

from samekind import InputError
from samekind.bench import run_speed
from samekind.bench.speed.measuring import Row
from samekind.bench.speed.running import PARTS
from samekind.demo import write_synthetic


def test_a_short_trial_gives_a_row_for_each_comparison(run, synthetic, tiny_encoder, tmp_path):
    parts = [
        f"--part={part}"
        for part in ("encoding", "precision", "tail", "scale", "search", "update", "evaluation")
    ]
    options = ["-o", tmp_path, "--encoder", tiny_encoder, "--most-items", 400]
    table = run("bench", "speed", "drawings", synthetic[0], *parts, *options).stdout
    assert table == (tmp_path / "speed.md").read_text()
    for told in (
        "mean cosine 1.0000",
        "| +0.00 |",
        "cleanlab, in",
        "fit of 400 cached items",
        "recall@10 1.000",
        "with 10 changed files among 400",
    ):
        assert told in table
    (row,) = json.loads((tmp_path / "speed-evaluation.json").read_text())
    assert float(re.search(r"difference (.*)", row["outcome"])[1]) < 1e-4
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_meshes_and_clouds_are_timed_against_pictures(tmp_path, tiny_encoder):
    write_synthetic(tmp_path / "things", each=1, domains=["icon", "cad", "scan"])
    lines = run_speed(tmp_path / "out", "things", tmp_path / "things", parts=["shapes"], encoder=tiny_encoder)
    rows = [line.split(" | ") for line in lines if "pictures:" in line]
    assert [row[0].partition(" to ")[0] for row in rows] == ["| meshes", "| point clouds"]


def test_feeding_compares_encoding_and_training_with_a_dataloader(tmp_path, colours, tiny_encoder):
    for path in colours.glob("*/[1-5].png"):
        path.unlink()
    lines = list(run_speed(tmp_path / "out", "colours", colours, parts=["feeding"], encoder=tiny_encoder))
    encoding, preparing, batches, steps = lines[4:8]
    assert float(re.search(r"mean cosine ([\d.]+)", encoding)[1]) > 0.999
    assert "2 files prepared" in preparing
    assert all("DataLoader" in line and "times as fast" in line for line in (encoding, batches, steps))


@pytest.mark.parametrize(("part", "told"), [("quick", "Choose among"), ("encoding", "needs pictures")])
def test_a_part_that_cannot_run_is_named(tmp_path, part, told):
    with pytest.raises(InputError, match=told):
        list(run_speed(tmp_path, parts=[part]))


def test_only_the_bench_s_own_table_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setitem(PARTS, "tail", lambda setting: iter([Row("work", "1 s", "2 s", "")]))
    for _ in range(2):
        lines = list(run_speed(tmp_path, parts=["tail"]))
    assert (tmp_path / "speed.md").read_text().splitlines() == lines
    (tmp_path / "speed.md").write_text("# My notes on speed")
    with pytest.raises(InputError, match="may hold someone's work"):
        list(run_speed(tmp_path, parts=["tail"]))
    assert (tmp_path / "speed.md").read_text() == "# My notes on speed"
