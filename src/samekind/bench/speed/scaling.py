"""How the time of a fit, a query and an evaluation grows with the items, and how fast the command starts."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from samekind.bench.extras import require
from samekind.bench.speed.libraries import fit_sources, write_files, write_sources
from samekind.bench.speed.measuring import Row, Setting, alone, cache_in, timed
from samekind.bench.speed.synthetic import made_up
from samekind.evaluation import score_audit
from samekind.evaluation.retrieval import average_precision, query_scores
from samekind.library import Library
from samekind.library.search.filters import Filters
from samekind.library.search.ranking import Ranker
from samekind.library.search.selection import Selection
from samekind.library.store.folder import read_live
from samekind.library.store.snapshot import Snapshot
from samekind.methods.registry import DEFAULT_METHOD

_CLASSES = 100
_QUERIES = 200
_K = 10
_CHECKED_QUERIES = 50
_STARTS = 7


def scale(setting: Setting) -> Iterator[Row]:
    """Time all of `samekind.fit` on ever more cached items, and then a query among them."""
    require("faiss")
    folder = setting.scratch / "scale"
    before = None
    for items in sorted({setting.size(usual) for usual in (10_000, 100_000, 1_000_000)}):
        shutil.rmtree(folder, ignore_errors=True)
        with cache_in(folder / "cache"):
            wrong = alone(write_sources, folder, items, _classes(items))[0]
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
        if items == setting.size(100_000) < setting.size(1_000_000):
            with cache_in(folder / "cache"):
                alone(_fit, folder, "none")
                yield alone(_query, folder, items)[0]._replace(work=f"one query among {items:,}, by look")
    with cache_in(folder / "cache"):
        yield alone(_query, folder, items)[0]  # faiss and torch may not share a process on macOS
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
        write_sources(folder, items, _classes(items))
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


def _classes(items: int) -> int:
    return min(_CLASSES, items // 20)


def _fit(folder: Path, method: str = DEFAULT_METHOD) -> float:
    return timed(fit_sources, folder, method)[0]


def _query(folder: Path, items: int) -> Row:
    """Time a query against faiss's exact search. Both are given the vector, and ours also reads the hits."""
    library = Library(folder / "library")
    snapshot = Snapshot(folder / "library")
    ranker = Ranker(Selection(snapshot, Filters(), _K))
    vectors = snapshot.generation.arrays.vectors
    exact = require("faiss").IndexFlatIP(vectors.shape[1])
    exact.add(vectors)
    paths = write_files(folder / "queries", made_up(_QUERIES, _classes(items), seed=1).features)
    queries = library.embed(paths).vectors
    for query, path in zip(queries, paths, strict=True):  # to have the files in memory, as the peer's are
        ranker.by_vector(query)
        library.search(path)
    turns = []
    for query, path in zip(queries, paths, strict=True):
        seconds, hits = timed(ranker.by_vector, query)
        peer_seconds, (_, best) = timed(exact.search, query[None], _K)
        recall = np.isin(snapshot.items.stored.ids[best[0]], [hit.id for hit in hits]).mean()
        turns.append((1000 * seconds, 1000 * peer_seconds, 1000 * timed(library.search, path)[0], recall))
    ours, theirs, whole, _ = np.median(turns, axis=0)
    mean, peer_mean, _, recall = np.mean(turns, axis=0)
    shutil.rmtree(folder / "queries")
    return Row(
        f"one query among {items:,}",
        f"median {ours:.1f} ms, or {whole:.1f} from a cached file; recall@{_K} {recall:.3f}",
        f"faiss, exact: {theirs:.1f} ms",
        f"{theirs / ours:.1f} times as fast; {peer_mean / mean:.1f} by the means",
    )


def _evaluate(queries: int, items: int) -> tuple[float, float]:
    """The seconds that scoring takes, and its largest difference from the scores of a full sort."""
    data = made_up(queries + items, _classes(items))
    vectors, classes = data.features, data.truth
    rows = np.arange(queries + items)
    gallery = rows[queries:]
    seconds, scores = timed(query_scores, vectors, classes, rows[:queries], gallery, _K)
    checked = rows[: min(_CHECKED_QUERIES, queries)]
    ranked = np.argsort(-(vectors[checked] @ vectors[gallery].T), axis=1, kind="stable")
    plain = average_precision(classes[gallery][ranked] == classes[checked, None])
    return seconds, float(np.abs(plain - scores[checked, 0]).max())
