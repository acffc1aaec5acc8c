"""Pairs of items whose features nearly coincide, in time about linear in the items."""

from collections.abc import Iterator

import numpy as np

from samekind.arrays import Floats, Ints, unit

_LEAF, _TREES = 2048, 4
_MOST_NEIGHBOURS = 8
_PROBES = 256
_LEAST_SPREAD = 0.25
"""A handful of items, or many copies of one, say too little about how far apart things usually are."""


def near_pairs(features: Floats, share: float) -> Ints:
    """(pairs, 2): rows whose cosine distance is under this share of the usual one, the lower row first.

    Above `_LEAF` items the search is approximate: a pair is missed if every tree happens to part it.
    """
    random, points = np.random.default_rng(0), unit(features)
    probes = points[random.permutation(len(points))[:_PROBES]]
    least_cosine = 1 - share * max(1 - float(np.median(probes @ probes.T)), _LEAST_SPREAD)
    pairs = []
    for _ in range(_TREES if len(points) > _LEAF else 1):
        for rows in _leaves(points, np.arange(len(points)), random):
            cosines = points[rows] @ points[rows].T
            count = min(_MOST_NEIGHBOURS + 1, len(rows))
            nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
            first, rank = np.nonzero(np.take_along_axis(cosines, nearest, axis=1) >= least_cosine)
            pairs.append(np.column_stack([rows[first], rows[nearest[first, rank]]]))
    found = np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)
    return np.asarray(found[found[:, 0] != found[:, 1]])


def _leaves(points: Floats, rows: Ints, random: np.random.Generator) -> Iterator[Ints]:
    if len(rows) <= _LEAF:
        yield rows
        return
    first, second = points[random.choice(rows, 2, replace=False)]
    for half in np.array_split(rows[np.argsort(points[rows] @ (first - second))], 2):
        yield from _leaves(points, half, random)
