"""How the time of a fit and of an evaluation grows with the items, and how fast the command starts."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from samekind.bench.speed.libraries import class_count, fit_sources, write_sources
from samekind.bench.speed.measuring import Row, Setting, alone, cache_in, timed
from samekind.bench.speed.synthetic import made_up
from samekind.evaluation import score_audit
from samekind.evaluation.retrieval import average_precision, query_scores
from samekind.library.store.folder import read_live

_K = 10
_CHECKED_QUERIES = 50
_STARTS = 7


def scale(setting: Setting) -> Iterator[Row]:
    """Time all of `samekind.fit` on ever more cached items."""
    folder = setting.scratch / "scale"
    before = None
    for items in sorted({setting.size(usual) for usual in (10_000, 100_000, 1_000_000)}):
        shutil.rmtree(folder, ignore_errors=True)
        with cache_in(folder / "cache"):
            wrong = alone(write_sources, folder, items, class_count(items))[0]
            seconds, peak = alone(_fit, folder)
        p_wrong = np.array(read_live(folder / "library").catalogue.column("p_wrong"))
        precision = score_audit(wrong, p_wrong, p_wrong > 0.5).average_precision or 0
        yield Row(
            f"fit of {items:,} cached items",
            f"{seconds:.0f} s, {peak}; audit AP {100 * precision:.1f}",
            f"the size before: {before:.0f} s" if before else "",
            f"{seconds / before:.1f} times as long" if before else "",
        )
        before = seconds
    shutil.rmtree(folder)


def evaluation(setting: Setting) -> Iterator[Row]:
    """Time a large evaluation, and check some of its scores against a full sort."""
    items = setting.size(100_000)
    queries = items // 5
    (seconds, difference), peak = alone(_evaluate, queries, items)
    yield Row(
        f"mAP@All of {queries:,} queries by {items:,} items",
        f"{seconds:.0f} s, {peak}",
        f"a full sort, for {_CHECKED_QUERIES} of them",
        f"largest difference {difference:.0e}",
    )


def start(setting: Setting) -> Iterator[Row]:
    """Time two quick commands from their start, against the time that importing torch takes."""
    folder = setting.scratch / "start"
    items = setting.size(4000)
    with cache_in(folder / "cache"):
        write_sources(folder, items, class_count(items))
        with fit_sources(folder) as library:
            search = ["search", str(library.path), str(library.item(1).path)]
        commands = {
            "torch": ["-c", "import torch"],
            "`samekind --help`": ["-m", "samekind", "--help"],
            f"search by one of a library's {items:,} items": ["-m", "samekind", *search],
        }
        run = partial(subprocess.run, check=True, capture_output=True)
        turns = [[timed(run, [sys.executable, *one])[0] for one in commands.values()] for _ in range(_STARTS)]
    peer, *ours = np.median(turns, axis=0)
    for work, seconds in zip(list(commands)[1:], ours, strict=True):
        yield Row(
            work, f"{seconds:.2f} s", f"`import torch`: {peer:.2f} s", f"{seconds / peer:.2f} of its time"
        )


def _fit(folder: Path) -> float:
    return timed(fit_sources, folder)[0]


def _evaluate(queries: int, items: int) -> tuple[float, float]:
    """The seconds that scoring takes, and its largest difference from the scores of a full sort."""
    data = made_up(queries + items, class_count(items))
    vectors, classes = data.features, data.truth
    rows = np.arange(queries + items)
    gallery = rows[queries:]
    seconds, scores = timed(query_scores, vectors, classes, rows[:queries], gallery, _K)
    checked = rows[: min(_CHECKED_QUERIES, queries)]
    ranked = np.argsort(-(vectors[checked] @ vectors[gallery].T), axis=1, kind="stable")
    plain = average_precision(classes[gallery][ranked] == classes[checked, None])
    return seconds, float(np.abs(plain - scores[checked, 0]).max())
