"""Items that belong to none of the classes."""

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.spaces.likeness import nearest_if_new

_LEAST_NEARNESS = 0.3
"""Of the median cosine from an item to the nearest class."""

_FEWEST_MEMBERS = 5
"""A smaller class has no look to compare with, so its members are not strays for being unlike the rest."""


def find_strays(space: Space, features: Floats, domains: Ints, classes: Ints, labelled: Bools) -> Bools:
    """`classes` are those believed, numbered from 0. An unlabelled item has no say in how they look."""
    strays = np.zeros(len(features), dtype=bool)
    if space.likeness is None:
        return strays
    centred, kinds = space.placed(features, domains)
    members = np.where(labelled, classes, ABSENT)[:, None] == np.arange(classes.max() + 1)
    nearness = nearest_if_new(space.likeness.metric, centred, members.astype(np.float32), kinds)
    for own in (kinds == kind for kind in np.unique(kinds[labelled])):
        is_known = members[own].sum(axis=0)[classes[own]] >= _FEWEST_MEMBERS
        strays[own] = is_known & (nearness[own] < _LEAST_NEARNESS * np.median(nearness[own & labelled]))
    return strays
