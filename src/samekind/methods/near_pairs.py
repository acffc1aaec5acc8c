"""Finds the pairs of pictures whose signatures are close, as they are or mirrored.

The search among all pictures takes about linear time. It uses a forest of random-projection trees, and
compares all pairs within a leaf.
"""

from functools import partial

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks
from samekind.methods.projection_tree import leaves

_LEAF_SIZE = 2048
_TREES = 4
_MOST_NEIGHBOURS = 5
"""A signature is paired with no more neighbours than this, so that many copies give few pairs."""
_MOST_DISTANCE_RATIO = 1.5
"""A neighbour is at most this many times as far as the nearest one, give or take `_SAME_DISTANCE`."""
_SAME_DISTANCE = 0.01


def near_pairs(
    signatures: Floats, changes_sign: Bools, least_cosine: float, queries: Ints | None = None
) -> Ints:
    """The pairs of pictures of which any signature of one is near the first signature of the other.

    `signatures` holds unit vectors, with shape (pictures, signatures, numbers), and mirroring negates the
    numbers in `changes_sign`. The result is (pairs, 2), with the lower row first. With `queries`, only the
    neighbours of these rows are sought, among all rows. Otherwise, the search is approximate above
    `_LEAF_SIZE` pictures: a pair is missed if every tree separates it.

    >>> signatures = np.float32([[[0.6, 0.8]], [[1, 0]], [[0.6, -0.8]]])
    >>> near_pairs(signatures, np.array([False, True]), least_cosine=0.9).tolist()
    [[0, 2]]
    """
    count, each, width = signatures.shape
    search = _Search(signatures.reshape(count * each, width), each, changes_sign, least_cosine)
    points = np.arange(count * each)
    if queries is None:
        found = [search.neighbours(leaf, leaf[leaf % each == 0]) for leaf in search.leaves()]
    else:
        asking = points[np.isin(points // each, queries)]
        found = [
            search.neighbours(asking, points[::each]),
            search.neighbours(queries * each, points[points % each > 0]),
        ]
    return search.closest(np.concatenate(found))


class _Search:
    """The signatures as a list of points. Point `p` belongs to picture `p // each`."""

    def __init__(self, points: Floats, each: int, changes_sign: Bools, least_cosine: float) -> None:
        self._even = points.compress(~changes_sign, axis=1)
        self._odd = points.compress(changes_sign, axis=1)
        self._each = each
        self._least_cosine = least_cosine

    def leaves(self) -> list[Ints]:
        """The leaves of all trees. They split on the numbers that mirroring leaves as they are."""
        points, size = np.arange(len(self._even)), self._each * _LEAF_SIZE
        draw_two = partial(np.random.default_rng(0).choice, size=2, replace=False)
        trees = _TREES if len(points) > size else 1
        return [leaf for _ in range(trees) for leaf in leaves(self._even, points, size, draw_two)]

    def neighbours(self, asking: Ints, others: Ints) -> Ints:
        """The (pairs, 2) of each asking point with its nearest others, if they are of another picture."""
        pairs = [np.empty((0, 2), dtype=np.int64)]
        most = min(_MOST_NEIGHBOURS, len(others))
        if most == 0:
            return pairs[0]
        even, odd = self._even[others].T, self._odd[others].T
        for block in blocks(len(asking), len(others)):
            points = asking[block]
            cosines = np.abs(self._odd[points] @ odd)
            cosines += self._even[points] @ even
            cosines[(points // self._each)[:, None] == others // self._each] = -1
            paired = np.flatnonzero(cosines.max(axis=1) >= self._least_cosine)
            nearest = np.argpartition(cosines[paired], -most, axis=1)[:, -most:]
            first, rank = np.nonzero(cosines[paired[:, None], nearest] >= self._least_cosine)
            pairs.append(np.column_stack([points[paired[first]], others[nearest[first, rank]]]))
        return np.concatenate(pairs)

    def closest(self, pairs: Ints) -> Ints:
        """The pictures of the pairs whose distance is near the least for their first point, each once."""
        distances = np.empty(len(pairs), dtype=np.float32)
        for block in blocks(len(pairs), self._even.shape[1]):
            first, second = pairs[block].T
            even, odd = (np.vecdot(part[first], part[second]) for part in (self._even, self._odd))
            distances[block] = 1 - even - np.abs(odd)
        least = np.full(len(self._even), np.inf, dtype=np.float32)
        np.minimum.at(least, pairs[:, 0], distances)
        close = pairs[distances <= _MOST_DISTANCE_RATIO * least[pairs[:, 0]] + _SAME_DISTANCE]
        return np.asarray(np.unique(np.sort(close // self._each, axis=1), axis=0))
