"""Items that belong to none of the classes."""

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.spaces.likeness import cosines_without_self, nearest_if_new

_LEAST_NEARNESS = 0.3
"""Of the median cosine from an item to the nearest class."""

_FEWEST_MEMBERS = 5
"""A smaller class has no look to compare with, so its members are not strays for being unlike the rest."""

_ENOUGH_LABELS = 30
_MEMBER_NEARNESS = 0.5
"""A class with fewer labels also learns its look from unlabelled items that are this near."""

_MOST_REFITTED = 20_000
"""Among more items, the metric owes next to nothing to any one of them."""


def find_strays(space: Space, features: Floats, domains: Ints, classes: Ints, labelled: Bools) -> Bools:
    """`classes` are those believed, numbered from 0."""
    if space.likeness is None:
        return np.zeros(len(features), dtype=bool)
    count = classes.max() + 1
    nearness, kinds = _relative_nearness(space, features, domains, classes, labelled)
    cells = kinds * count + classes
    labels = np.bincount(cells, labelled)[cells]
    # A few labels show only a part of their class, and much of the rest would seem strange.
    if (joining := ~labelled & (labels < _ENOUGH_LABELS) & (nearness >= _MEMBER_NEARNESS)).any():
        nearness = _relative_nearness(space, features, domains, classes, labelled | joining)[0]
    return np.asarray((labels >= _FEWEST_MEMBERS) & (nearness < _LEAST_NEARNESS))


def _relative_nearness(
    space: Space, features: Floats, domains: Ints, classes: Ints, is_member: Bools
) -> tuple[Floats, Ints]:
    """Each item's cosine to the nearest class over that of its kind's median member, and its kind."""
    assert space.likeness is not None
    members, count = np.where(is_member, classes, ABSENT), classes.max() + 1
    if len(features) <= _MOST_REFITTED:
        centred, kinds = space.placed(features, domains)
        nearness = nearest_if_new(space.likeness.metric, centred, _one_hot(members, count), kinds)
    else:
        nearness, kinds = _nearest_in_blocks(space, features, domains, members, count)
    for own in (kinds == kind for kind in np.unique(kinds[is_member])):
        nearness[own] /= max(np.median(nearness[own & is_member]), 1e-6)
    return nearness, kinds


def _nearest_in_blocks(
    space: Space, features: Floats, domains: Ints, members: Ints, count: int
) -> tuple[Floats, Ints]:
    """Each item's cosine to the nearest class as the others of its kind define it, and its kind."""
    assert space.likeness is not None
    nearness, kinds = np.empty(len(features), np.float32), np.empty(len(features), np.int64)
    sums = np.zeros((len(space.centring.kinds), features.shape[1], count), dtype=np.float32)
    for is_summing in (True, False):
        for block in blocks(len(features), max(sums.shape)):
            centred, kinds[block] = space.placed(features[block], domains[block])
            for kind in np.unique(kinds[block]):
                own = kinds[block] == kind
                looks, beliefs = space.likeness.looks(centred[own]), _one_hot(members[block][own], count)
                if is_summing:
                    sums[kind] += looks.T @ beliefs
                else:
                    nearness[block][own] = cosines_without_self(looks, beliefs, sums[kind]).max(axis=1)
    return nearness, kinds


def _one_hot(members: Ints, count: int) -> Floats:
    return np.asarray(members[:, None] == np.arange(count), dtype=np.float32)
