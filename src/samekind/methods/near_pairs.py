"""Pairs of items whose features nearly coincide, in time about linear in the items."""

from collections.abc import Iterator

import numpy as np

from samekind.arrays import Floats, Ints, by_blocks, unit
from samekind.methods.statistics import principal_axes

_LEAF, _TREES = 2048, 4
_MOST_NEIGHBOURS = 8
_PROBES = 256
_SPLITTING_AXES = 64
_LEAST_SPREAD = 0.25
"""A handful of items, or many copies of one, say too little about how far apart things usually are."""


def near_pairs(features: Floats, rows: Ints, share: float) -> Ints:
    """(pairs, 2): those of `rows` whose cosine distance is under this share of the usual, the lower first.

    Above `_LEAF` items the search is approximate: a pair is missed if every tree happens to part it.
    """
    random = np.random.default_rng(0)
    probes = unit(features[random.permutation(rows)[:_PROBES]])
    least_cosine = 1 - share * max(1 - float(np.median(probes @ probes.T)), _LEAST_SPREAD)
    axes = principal_axes(probes - probes.mean(axis=0), _SPLITTING_AXES)[1]
    shadows = by_blocks(len(rows), features.shape[1], lambda block: unit(features[rows[block]]) @ axes)
    pairs = []
    for _ in range(_TREES if len(rows) > _LEAF else 1):
        for leaf in _leaves(shadows, np.arange(len(rows)), random):
            points = unit(features[rows[leaf]])
            cosines = points @ points.T
            paired = np.flatnonzero((cosines >= least_cosine).sum(axis=1) > 1)
            cosines, count = cosines[paired], min(_MOST_NEIGHBOURS + 1, len(leaf))
            nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
            first, rank = np.nonzero(np.take_along_axis(cosines, nearest, axis=1) >= least_cosine)
            pairs.append(rows[leaf[np.column_stack([paired[first], nearest[first, rank]])]])
    found = np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)
    return np.asarray(found[found[:, 0] != found[:, 1]])


def _leaves(points: Floats, rows: Ints, random: np.random.Generator) -> Iterator[Ints]:
    if len(rows) <= _LEAF:
        yield rows
        return
    first, second = points[random.choice(rows, 2, replace=False)]
    for half in np.array_split(rows[np.argsort(points[rows] @ (first - second))], 2):
        yield from _leaves(points, half, random)
