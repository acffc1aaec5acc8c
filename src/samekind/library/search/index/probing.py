"""Finding a query's likely hits in an index.

The clusters are scanned in the order of their centroids' scores, in rounds. Each round scans as many items as
all before it, and the search ends with a round that adds next to nothing to the best. So a query that lies
far from every cluster, as words often do, goes on for longer and keeps its recall.
"""

import math
from collections.abc import Iterator

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.library.store.indexes import StoredIndex

_FIRST_ROUND = 4
"""The first round scans this many times the square root of the number of items."""
_FEWEST_WATCHED = 40
_LATE_SHARE = 0.05
"""The search ends when at most this share of the best items, of which it watches some, are the last round's.

With these three values, recall@10 was 0.97 to 1 among 32,000 pictures of CIFAR-100.
"""

_CELLS_IN_CACHE = 100_000
"""Codes are turned into floats this many at a time, so that the floats never leave the CPU's cache."""


def shortlist(index: StoredIndex, query: Floats, allowed: Bools, count: int) -> Ints:
    """The positions, in order, of allowed items among which the `count` best ones very probably are."""
    watched = max(2 * count, _FEWEST_WATCHED)
    first_round = max(_FIRST_ROUND * math.isqrt(len(allowed)), 4 * watched)
    positions, scores = np.empty(0, dtype=np.int64), np.empty(0, dtype=np.float32)
    for found in _rounds(index, query, allowed, first_round):
        latest = _rough_scores(index, found, query)
        positions, scores = np.append(positions, found), np.append(scores, latest)
        if np.count_nonzero(latest >= _nth_highest(scores, watched)) <= _LATE_SHARE * watched:
            break
    # Rounding moves a score with a standard deviation of 0.29 steps.
    highest_possible = scores + index.steps[positions] * np.linalg.norm(query)
    return np.sort(positions[highest_possible >= _nth_highest(scores, count)])


def _rounds(index: StoredIndex, query: Floats, allowed: Bools, first_round: int) -> Iterator[Ints]:
    """Yield the positions of each round's allowed items."""
    if np.count_nonzero(allowed) <= 2 * first_round:
        yield np.flatnonzero(allowed)
        return
    lists, seen, goal = [], 0, first_round
    for cluster in np.argsort(-(index.centroids @ query)).tolist():
        members = index.members[cluster]
        lists.append(members[allowed[members]])
        seen += len(lists[-1])
        if seen >= goal:
            yield np.concatenate(lists)
            lists, goal = [], 2 * seen
    if lists:
        yield np.concatenate(lists)


def _rough_scores(index: StoredIndex, positions: Ints, query: Floats) -> Floats:
    scores = np.empty(len(positions), dtype=np.float32)
    rows = max(1, _CELLS_IN_CACHE // len(query))
    for start in range(0, len(positions), rows):
        part = slice(start, start + rows)
        scores[part] = np.asarray(index.codes[positions[part]]).astype(np.float32) @ query
    return np.asarray(scores * index.steps[positions])


def _nth_highest(scores: Floats, rank: int) -> float:
    """The score with this rank, counted from 1, or minus infinity if there are fewer."""
    return float(np.partition(scores, -rank)[-rank]) if len(scores) >= rank else -math.inf
