"""Finding a query's likely hits in an index.

The clusters are scanned in the order of their centroids' scores, in rounds. Each round scans as many items as
all before it, and the search ends with a round that adds next to nothing to the best. So a query that lies
far from every cluster, as words often do, goes on for longer and keeps its recall.

A scan reads only the items' sketches. The codes are read of those whose sketch comes near enough to the best,
given how far the sketches have been out for this query.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, Ints
from samekind.library.store.indexes import StoredIndex

_FIRST_ROUND = 4
"""The first round scans this many times the square root of the number of items."""
_FEWEST_WATCHED = 40
_LATE_SHARE = 0.05
"""The search ends when at most this share of the best items, of which it watches some, are the last round's.

These three values were chosen among 32,000 pictures of CIFAR-100; see `benchmarks/index_recall.py`.
"""

_TRIED = 200
"""The error of the sketches is measured on this many of the first round's best."""
_DEVIATIONS = 3.5
"""An item is passed over if its sketch is this many standard deviations of that error short of the best.

The best items are those that their sketches underrate most. At 2.5, phrases lose 2 to 4 points of recall.
"""

_CELLS_IN_CACHE = 65_536
"""Codes are turned into floats this many at a time, so that the floats never leave the CPU's cache."""


def shortlist(
    index: StoredIndex, query: Floats, allowed: Bools, count: int, added: Floats | None = None
) -> Ints:
    """The positions, in order, of allowed items among which the `count` best ones very probably are.

    `added` is a further score by position. The clusters know nothing of it, so every item's code is read.
    """
    if len(index.centroids) == 1 or added is not None:
        positions = np.flatnonzero(allowed)
        scores = _code_scores(index, positions, query)
        if added is not None:
            scores += added[positions]
    else:
        positions, scores = _probe(index, query, allowed, max(2 * count, _FEWEST_WATCHED))
    # Rounding moves a score with a standard deviation of 0.29 steps.
    highest_possible = scores + index.steps[positions] * np.linalg.norm(query)
    return np.sort(positions[highest_possible >= _nth_highest(scores, count)])


def _probe(index: StoredIndex, query: Floats, allowed: Bools, watched: int) -> tuple[Ints, Floats]:
    """The positions of the items whose codes were read, and their scores."""
    first_round = max(_FIRST_ROUND * math.isqrt(len(allowed)), 4 * watched)
    sketched_query = query @ index.decoding
    positions, scores = np.empty(0, dtype=np.int64), np.empty(0, dtype=np.float32)
    bar, margin = -math.inf, 0.0
    for places, estimates in _rounds(index, index.centroids @ query, allowed, first_round):
        estimates += _products(index.sketches, places, sketched_query)
        if len(scores) == 0 and len(places):
            tried = np.flatnonzero(estimates >= _nth_highest(estimates, max(_TRIED, watched)))
            proved = _code_scores(index, index.order[places[tried]], query)
            bar = _nth_highest(proved, watched)
            errors = proved - estimates[tried]
            margin = float(max(errors.mean(), 0) + _DEVIATIONS * errors.std())
            estimates[tried] = np.inf
        found = index.order[places[estimates >= bar - margin]]
        latest = _code_scores(index, found, query)
        positions, scores = np.append(positions, found), np.append(scores, latest)
        bar = _nth_highest(scores, watched)
        if np.count_nonzero(latest >= bar) <= _LATE_SHARE * watched:
            break
    return positions, scores


def _rounds(
    index: StoredIndex, centroid_scores: Floats, allowed: Bools, first_round: int
) -> Iterator[tuple[Ints, Floats]]:
    """Yield each round's allowed items: their places in the inverted lists, and their centroids' scores."""
    total = np.count_nonzero(allowed)
    if total <= 4 * first_round:
        positions = np.flatnonzero(allowed)
        yield index.places[positions], centroid_scores[index.clusters[positions]]
        return
    clusters = np.argsort(-centroid_scores)
    sizes = index.sizes[clusters]
    ends = sizes.cumsum()
    shifts = index.sizes.cumsum()[clusters] - ends  # from an item's rank in the scan to its place
    parts, first, seen, goal = [], 0, 0, first_round
    while first < len(clusters):
        # Enough clusters to reach the goal, if the allowed items are spread evenly.
        start = ends[first] - sizes[first]
        wanted = max((goal - seen) * len(allowed) // total, first_round // 4)
        some = slice(first, min(ends.searchsorted(start + wanted) + 1, len(clusters)))
        places = np.arange(start, ends[some.stop - 1]) + shifts[some].repeat(sizes[some])
        estimates = centroid_scores[clusters[some]].repeat(sizes[some])
        if total < len(allowed):
            kept = np.flatnonzero(allowed[index.order[places]])
            places, estimates = places[kept], estimates[kept]
        parts.append((places, estimates))
        first, seen = some.stop, seen + len(places)
        if seen >= goal or first == len(clusters):
            yield np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
            parts, goal = [], 2 * seen


def _code_scores(index: StoredIndex, positions: Ints, query: Floats) -> Floats:
    return np.asarray(_products(index.codes, positions, query) * index.steps[positions])


def _products(table: NDArray[np.int8], rows: Ints, query: Floats) -> Floats:
    """The dot product of the query with each of these rows."""
    products = np.empty(len(rows), dtype=np.float32)
    step = max(1, _CELLS_IN_CACHE // max(len(query), 1))
    # For short rows, `take` is several times as fast as indexing.
    read = partial(np.asarray(table).take, axis=0) if isinstance(table, np.ndarray) else table.__getitem__
    for start in range(0, len(rows), step):
        products[start : start + step] = read(rows[start : start + step]).astype(np.float32) @ query
    return products


def _nth_highest(scores: Floats, rank: int) -> float:
    """The score with this rank, counted from 1, or minus infinity if there are fewer."""
    return float(np.partition(scores, -rank)[-rank]) if len(scores) >= rank else -math.inf
