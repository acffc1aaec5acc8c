"""Whole fits of ever more items, a query among the most, and a large evaluation."""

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
from samekind.library.asking import Search
from samekind.library.queries import QueryReader, encoder_of
from samekind.library.snapshot import Snapshot
from samekind.library.storage import read_live
from samekind.methods.registry import DEFAULT_METHOD
from samekind.progress import SILENT

_CLASSES, _QUERIES, _K = 100, 200, 10
_CHECKED_QUERIES = 50
_STARTS = 7


def scale(setting: Setting) -> Iterator[Row]:
    """A fit is all of `samekind.fit`: reading, hashing, learning, indexing and writing."""
    require("faiss")
    folder, before = setting.scratch / "scale", None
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
    queries, items = setting.size(100_000) // 5, setting.size(100_000)
    (seconds, difference), peak = alone(_evaluate, queries, items)
    yield Row(
        f"mAP@All of {queries:,} queries by {items:,} items",
        f"{seconds:.0f} s, {peak}",
        f"a full sort, for {_CHECKED_QUERIES} of them",
        f"largest difference {difference:.0e}",
    )


def start(setting: Setting) -> Iterator[Row]:
    folder = setting.scratch / "start"
    with cache_in(folder / "cache"):
        write_sources(folder, items := setting.size(4000), _classes(items))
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
    """Both sides are given the vector. Ours also fetches the hits' entries."""
    library, now = Library(folder / "library"), Snapshot(folder / "library")
    reader = QueryReader(now.generation, partial(encoder_of, now.generation, SILENT), SILENT)
    search, vectors = (
        Search(now, reader, None, None, _K, None, None, "class", False),
        now.generation.arrays.vectors,
    )
    (exact := require("faiss").IndexFlatIP(vectors.shape[1])).add(vectors)
    paths = write_files(folder / "queries", made_up(_QUERIES, _classes(items), seed=1).features)
    queries, turns = library.embed(paths).vectors, []
    for query, path in zip(queries, paths, strict=True):  # to have the files in memory, as the peer's are
        search.by_vector(query)
        library.search(path)
    for query, path in zip(queries, paths, strict=True):
        (seconds, hits), (peer_seconds, (_, best)) = (
            timed(search.by_vector, query),
            timed(exact.search, query[None], _K),
        )
        recall = np.isin(now.ledger.fitted.ids[best[0]], [hit.id for hit in hits]).mean()
        turns.append((1000 * seconds, 1000 * peer_seconds, 1000 * timed(library.search, path)[0], recall))
    (ours, theirs, whole, _), (mean, peer_mean, _, recall) = np.median(turns, axis=0), np.mean(turns, axis=0)
    shutil.rmtree(folder / "queries")
    return Row(
        f"one query among {items:,}",
        f"median {ours:.1f} ms, or {whole:.1f} from a cached file; recall@{_K} {recall:.3f}",
        f"faiss, exact: {theirs:.1f} ms",
        f"{theirs / ours:.1f} times as fast; {peer_mean / mean:.1f} by the means",
    )


def _evaluate(queries: int, items: int) -> tuple[float, float]:
    data, rows = made_up(queries + items, _classes(items)), np.arange(queries + items)
    vectors, classes, gallery = data.features, data.truth, rows[queries:]
    seconds, scores = timed(query_scores, vectors, classes, rows[:queries], gallery, _K)
    checked = rows[: min(_CHECKED_QUERIES, queries)]
    ranked = np.argsort(-(vectors[checked] @ vectors[gallery].T), axis=1, kind="stable")
    plain = average_precision(classes[gallery][ranked] == classes[checked, None])
    return seconds, float(np.abs(plain - scores[checked, 0]).max())
