"""Items that belong to none of the classes."""

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks, unit
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.spaces.whitening import cosines_without_self, nearest_if_new, within_class_metric

_LEAST_NEARNESS = 0.3
"""Of the median cosine from an item to the nearest class."""

_FEWEST_MEMBERS = 5
"""A smaller class has no look to compare with, so its members are not strays for being unlike the rest."""

_ENOUGH_LABELS = 30
"""A class with fewer labels also learns its look from the unlabelled items that are no strays."""

_MOST_REFITTED = 20_000
"""Among more items, the metric owes next to nothing to any one of them."""


def find_strays(space: Space, features: Floats, domains: Ints, classes: Ints, labelled: Bools) -> Bools:
    """`classes` are those believed, numbered from 0."""
    if space.whitening is None:
        return np.zeros(len(features), dtype=bool)
    count = classes.max() + 1
    members = np.where(labelled, classes, ABSENT)
    nearness, kinds = _relative_nearness(space, space.whitening.metric, features, domains, members, count)
    cells = kinds * count + classes
    labels = np.bincount(cells, labelled)[cells]
    # A few labels show only a part of their class, and much of the rest would seem strange.
    if (joining := ~labelled & (labels < _ENOUGH_LABELS) & (nearness >= _LEAST_NEARNESS)).any():
        members = np.where(labelled | joining, classes, ABSENT)
        rows = np.flatnonzero(members != ABSENT)[:: 1 + len(features) // _MOST_REFITTED]
        centred = space.placed(features[rows], domains[rows])[0]
        metric = within_class_metric(centred, _one_hot(members[rows], count))
        nearness = _relative_nearness(space, metric, features, domains, members, count)[0]
    return np.asarray((labels >= _FEWEST_MEMBERS) & (nearness < _LEAST_NEARNESS))


def _relative_nearness(
    space: Space, metric: Floats, features: Floats, domains: Ints, members: Ints, count: int
) -> tuple[Floats, Ints]:
    """Each item's cosine to the nearest class over that of its kind's median member, and its kind.

    `members` has the class of each item that defines one, and ABSENT for the others.
    """
    if len(features) <= _MOST_REFITTED:
        centred, kinds = space.placed(features, domains)
        nearness = nearest_if_new(metric, centred, _one_hot(members, count), kinds)
    else:
        nearness, kinds = _nearest_in_blocks(space, metric, features, domains, members, count)
    is_member = members != ABSENT
    for own in (kinds == kind for kind in np.unique(kinds[is_member])):
        nearness[own] /= max(np.median(nearness[own & is_member]), 1e-6)
    return nearness, kinds


def _nearest_in_blocks(
    space: Space, metric: Floats, features: Floats, domains: Ints, members: Ints, count: int
) -> tuple[Floats, Ints]:
    """Each item's cosine to the nearest class as the others of its kind define it, and its kind."""
    nearness, kinds = np.empty(len(features), np.float32), np.empty(len(features), np.int64)
    sums = np.zeros((len(space.centring.kinds), features.shape[1], count), dtype=np.float32)
    for is_summing in (True, False):
        for block in blocks(len(features), max(sums.shape)):
            centred, kinds[block] = space.placed(features[block], domains[block])
            for kind in np.unique(kinds[block]):
                own = kinds[block] == kind
                looks, beliefs = unit(centred[own] @ metric), _one_hot(members[block][own], count)
                if is_summing:
                    sums[kind] += looks.T @ beliefs
                else:
                    nearness[block][own] = cosines_without_self(looks, beliefs, sums[kind]).max(axis=1)
    return nearness, kinds


def _one_hot(members: Ints, count: int) -> Floats:
    return np.asarray(members[:, None] == np.arange(count), dtype=np.float32)
