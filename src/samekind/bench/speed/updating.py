"""The time of `samekind update` after a small change, against a fit of the same cached items."""

import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from samekind.bench.speed.libraries import append_rows, class_count, write_files, write_sources
from samekind.bench.speed.measuring import Row, Setting, alone, cache_in, timed
from samekind.bench.speed.synthetic import made_up

_CHANGED = 10
_FIT = """
import gc, pathlib, sys
from samekind.bench.speed.libraries import fit_sources
gc.set_threshold(100_000)
fit_sources(pathlib.Path(sys.argv[1])).summary()
"""
"""The command cannot name the made-up encoder, so a script does what it would."""


def update(setting: Setting) -> Iterator[Row]:
    """Time the command from its start. The new files' features are cached, as all of the fit's are."""
    items, folder = setting.size(100_000), setting.scratch / "update"
    classes = class_count(items)
    with cache_in(folder / "cache"):
        alone(write_sources, folder, items, classes)
        fit_seconds, fit_cpu = _run("-c", _FIT, folder)
        for change in (_change_files, _change_nothing, _add_files, _remove_files):
            what = change(folder, items)
            seconds, cpu = _run("-m", "samekind", "update", folder / "library")
            yield Row(
                f"`update` with {what} among {items:,}",
                f"{seconds:.1f} s, {cpu:.1f} of CPU",
                f"a cached fit: {fit_seconds:.0f} s, {fit_cpu:.0f} of CPU",
                f"{seconds / fit_seconds:.1%} of its time, {cpu / max(fit_cpu, 1e-9):.1%} of its CPU time",
            )


def _change_files(folder: Path, items: int) -> str:
    new = write_files(folder / "changed", made_up(_CHANGED, class_count(items), seed=1).features)
    for path, row in zip(new, _rows(folder)[:: items // _CHANGED], strict=False):
        path.replace(row[0])
    return f"{_CHANGED} changed files"


def _change_nothing(folder: Path, items: int) -> str:
    return "no change"


def _add_files(folder: Path, items: int) -> str:
    data = made_up(max(items // 100, 1), class_count(items), seed=2)
    append_rows(folder, write_files(folder / "added", data.features), data)
    return "1% new files"


def _remove_files(folder: Path, items: int) -> str:
    """Delete files from all over the list, so that nearly every item takes another position."""
    for row in _rows(folder)[:items][:: items // _CHANGED][:_CHANGED]:
        Path(row[0]).unlink()
    return f"{_CHANGED} removed files"


def _rows(folder: Path) -> list[list[str]]:
    with (folder / "list.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def _run(*arguments: str | Path) -> tuple[float, float]:
    """Run Python, and return the seconds that passed and those of CPU time. On Windows the latter is 0."""
    before = os.times()
    seconds, _ = timed(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True))
    after = os.times()
    return (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )
