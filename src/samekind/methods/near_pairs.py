"""Near-duplicate search with a forest of random-projection trees, in time about linear in the items.

All pairs within a leaf are compared exactly.
"""

from functools import partial

import numpy as np

from samekind.arrays import Floats, Ints, by_blocks, unit
from samekind.methods.projection_tree import leaves
from samekind.methods.statistics import principal_axes

_LEAF_SIZE = 2048
_TREES = 4
_MOST_NEIGHBOURS = 8
"""An item is paired with no more neighbours than this in a leaf, so that many copies give few pairs."""
_SAMPLE_SIZE = 256
"""The typical distance and the principal axes are estimated from this many items."""
_SPLITTING_AXES = 64
"""The trees split in this many principal components."""
_LEAST_TYPICAL_DISTANCE = 0.25
"""The typical distance is at least this, since a handful of items or many copies would underestimate it."""


def near_pairs(features: Floats, rows: Ints, share: float) -> Ints:
    """The pairs of `rows` whose cosine distance is under `share` times the median distance between items.

    The result is (pairs, 2), with the lower row first. Above `_LEAF_SIZE` items the search is approximate: a
    pair is missed if every tree separates it.

    >>> near_pairs(np.eye(4, dtype=np.float32)[[0, 1, 2, 1, 3]], np.arange(5), share=0.05).tolist()
    [[1, 3]]
    """
    random = np.random.default_rng(0)
    sample = unit(features[random.permutation(rows)[:_SAMPLE_SIZE]])
    least_cosine = 1 - share * max(1 - float(np.median(sample @ sample.T)), _LEAST_TYPICAL_DISTANCE)
    axes = principal_axes(sample - sample.mean(axis=0), _SPLITTING_AXES)[1]
    projected = by_blocks(len(rows), features.shape[1], lambda block: unit(features[rows[block]]) @ axes)
    pairs = []
    for _ in range(_TREES if len(rows) > _LEAF_SIZE else 1):
        for leaf in leaves(
            projected, np.arange(len(rows)), _LEAF_SIZE, partial(random.choice, size=2, replace=False)
        ):
            pairs.append(rows[leaf[_exact_pairs(unit(features[rows[leaf]]), least_cosine)]])
    found = np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)
    return np.asarray(found[found[:, 0] != found[:, 1]])


def _exact_pairs(points: Floats, least_cosine: float) -> Ints:
    """The pairs of a point and one of its nearest neighbours, itself included, that reach this cosine."""
    cosines = points @ points.T
    paired = np.flatnonzero((cosines >= least_cosine).sum(axis=1) > 1)
    count = min(_MOST_NEIGHBOURS + 1, len(points))
    nearest = np.argpartition(cosines[paired], -count, axis=1)[:, -count:]
    first, rank = np.nonzero(cosines[paired[:, None], nearest] >= least_cosine)
    return np.column_stack([paired[first], nearest[first, rank]])
