"""Chooses items to label by greedy coverage of the uncertain ones.

With u an item's uncertainty and k the similarity of two items, a set L of labelled items covers

    Σ_i u_i · max_{l in L} k(i, l)

Each choice is the item that adds most to that. So it is typical of many uncertain items, and unlike those
that are labelled or chosen. An item's gain can only fall as others are chosen, so few gains are recomputed.
"""

import numpy as np

from samekind.arrays import Bools, Floats, Ints


def similarities(points: Floats, others: Floats) -> Floats:
    """(points, others): the similarity k of unit vectors, which is their cosine, or 0 if that is less."""
    return np.asarray(np.maximum(points @ others.T, 0))


def greedy_cover(
    similarity: Floats, uncertainty: Floats, covered: Floats, is_open: Bools, count: int
) -> Ints:
    """The rows of the `count` items to label next, in order, or of fewer if no other would add anything.

    `similarity` is (items, items), and `covered` holds each item's largest similarity to a labelled item.
    Only the items in `is_open` are chosen.

    >>> points = np.float32([[1, 0], [0, 1], [0, 1], [0, 1]])
    >>> similarity, is_open = similarities(points, points), np.ones(4, bool)
    >>> greedy_cover(similarity, np.ones(4), np.zeros(4), is_open, count=3).tolist()
    [1, 0]
    """
    gains = (np.maximum(similarity - covered, 0) @ uncertainty) * is_open
    chosen: list[int] = []
    while len(chosen) < count and gains.any():
        best = int(gains.argmax())
        gains[best] = np.maximum(similarity[best] - covered, 0) @ uncertainty
        if gains[best] > 0 and gains.argmax() == best:
            chosen.append(best)
            covered = np.maximum(covered, similarity[best])
    return np.array(chosen, dtype=np.int64)
