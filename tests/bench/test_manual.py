"""The commands in docs/results.md, and the script that puts their tables into the manual."""

import importlib.util
import re
from pathlib import Path

import pytest

from samekind.bench.cells import Contender
from samekind.bench.protocol import Setup

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")

spec = importlib.util.spec_from_file_location("manual", ROOT / "benchmarks" / "manual.py")
manual = importlib.util.module_from_spec(spec)
spec.loader.exec_module(manual)


def test_every_marker_has_commands_and_an_end_and_the_readme_repeats_only_these_tables():
    names = [table.name for table in manual.tables_in(PAGE)]
    assert len(set(names)) == len(names) == PAGE.count("<!-- table: ") == PAGE.count("<!-- end -->")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert set(re.findall(r"<!-- table: ([\w-]+)", readme)) <= set(names)


@pytest.mark.parametrize("table", manual.tables_in(PAGE), ids=lambda table: table.name)
def test_every_command_is_refused_only_for_want_of_its_data(run, tmp_path, monkeypatch, table):
    monkeypatch.chdir(tmp_path)
    for command in table.commands:
        assert command[:2] == ["samekind", "bench"]
        if command[2] == "speed":  # some parts need no data, and the size is checked after the parts' names
            assert "--most-items is 1" in run(*command[1:], "--most-items", 1, status=2).stderr
        else:
            assert Path(command[4]).name in run(*command[1:], status=2).stderr
        for position in (position for position, word in enumerate(command) if word == "--method"):
            Setup("data", [], tmp_path).configured(Contender.parse(command[position + 1]))


def test_tables_with_one_header_are_stacked_and_each_note_stands_once():
    first = "# One\n\nSeed 1.\n\n| | AP |\n| --- | --- |\n| a | 1 |\n\n| | F1 |\n| --- | --- |\n| a | 2 |\n"
    second = "# Two\n\nSeed 1.\n\n| | AP |\n| --- | --- |\n| b | 3 |\n"
    assert manual.stacked([first, second]) == (
        "| | AP |\n| --- | --- |\n| a | 1 |\n| b | 3 |\n\n| | F1 |\n| --- | --- |\n| a | 2 |\n\nSeed 1."
    )


def test_only_the_chosen_tables_change_in_the_page_and_in_the_readme(synthetic, tmp_path, tiny_encoder):
    command = f"samekind bench search things {synthetic[0].name} -o results --method none --noise 0.2"
    options = f"--seed 1 --seed 2 --encoder {tiny_encoder}"
    block = "<!-- table: quick -->\nstale\n<!-- end -->"
    slow = "```sh\nsamekind bench nothing\n```\n\n<!-- table: quick-not, on request -->\nkept\n<!-- end -->\n"
    opening = f"Before.\n\n```sh\n{command} \\\n    {options}\n```\n\n"
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "results.md").write_text(f"{opening}{block}\n\n{slow}", encoding="utf-8")
    (tmp_path / "README.md").write_text(f"Title\n\n{block}\nAfter.\n", encoding="utf-8")

    manual.update_manual(tmp_path, synthetic[0].parent, tmp_path / "out", [])

    _, note, table = (tmp_path / "out" / "search-things.md").read_text(encoding="utf-8").strip().split("\n\n")
    filled = block.replace("stale", f"\n{table}\n\n{note}\n")
    assert "±" in table
    assert (tmp_path / "docs" / "results.md").read_text(encoding="utf-8") == f"{opening}{filled}\n\n{slow}"
    readme = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert re.fullmatch(r"Title\n.*\| none \| [\d.]+ \|\n[^±]*<!-- end -->\nAfter.\n", readme, re.DOTALL)
    with pytest.raises(SystemExit, match="There are: quick, quick-not"):
        manual.update_manual(tmp_path, synthetic[0].parent, tmp_path / "out", ["slow*"])
