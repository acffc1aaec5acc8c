"""Out-of-distribution detection by nearest prototype: the items that belong to none of the classes.

Features are whitened within classes, and each kind of item has its own class prototypes. An item's score is

    similarity = cosine to the nearest prototype / the median of that cosine over its kind's class members

where the prototypes leave the item itself out. An item is an outlier if its similarity is low.

Of an encoder's blocks only the main model's is used. The others find edges, textures and colours in common
between any two pictures, so that even pure noise resembles some class.

The whitening is that of `nearest_if_new`: it is fitted out of fold, and shrinks only the widest axes. So a
product of whitened features is the plain one less a product on those axes, and no feature need be whitened:

    <x, y> = x · y - (x @ axes @ removal) · (y @ axes @ removal)
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samekind.arrays import Bools, Floats, Ints, blocks, one_hot, unit
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.spaces.whitening import (
    FOLDS,
    REFITTED_AXES,
    class_means,
    shrinkage,
    tolerated_spread,
    within_class_metric,
)

_LEAST_SIMILARITY = 0.3
"""An item with a lower similarity is an outlier."""

_FEWEST_LABELS = 5
"""A class with fewer labels has no reliable prototype, so its members are never outliers."""

_ENOUGH_LABELS = 30
"""A class with fewer labels shows only a part of its variety, so its unlabelled inliers help to define it."""

_MOST_WHITENED = 20_000
"""The whitening is fitted on at most this many of the classes' members."""


@dataclass(frozen=True)
class _Points:
    """The items' centred features at unit length, without the columns of the encoder's other blocks."""

    rows: NDArray[np.float16]
    """(items, columns): half precision changes a cosine by under 0.001, and takes half the memory."""
    columns: Bools
    """A mask of the fused features' columns that the rows have."""
    kinds: Ints
    kept_lengths: Floats
    """From `Space.kept_lengths`. Most of a foreign item lies off the axes that fusion keeps."""

    @classmethod
    def of(cls, space: Space, features: Floats, domains: Ints) -> "_Points":
        fusion, columns = space.fusion, np.ones(space.centring.means.shape[1], dtype=bool)
        if fusion:
            columns[fusion.kept[0] : fusion.kept.sum()] = False
        rows = np.empty((len(features), columns.sum()), dtype=np.float16)
        kinds, kept_lengths = np.empty(len(features), np.int64), np.empty(len(features), np.float32)
        for block in blocks(*features.shape):
            items = space.fused_items(features[block], domains[block])
            rows[block] = unit(items.apply(lambda own: own.centred).compress(columns, axis=1))
            kinds[block] = items.apply(lambda own: np.full(len(own.features), own.kind))
            kept_lengths[block] = items.apply(space.kept_lengths)
        return cls(rows, columns, kinds, kept_lengths)

    def at(self, rows: Ints | slice) -> Floats:
        return self.rows[rows].astype(np.float32)


def find_outliers(
    space: Space, features: Floats, domains: Ints, classes: Ints, labelled: Bools, test_items: int = 0
) -> Bools:
    """Whether each item is an outlier. `classes` holds each item's believed class, numbered from 0.

    The last `test_items` are judged too, but define no class, and so change nothing for the others.
    """
    is_fitted = np.arange(len(features)) < len(features) - test_items
    labelled = labelled & is_fitted
    if space.whitening is None or not labelled.any():
        return np.zeros(len(features), dtype=bool)
    points, count = _Points.of(space, features, domains), classes.max() + 1
    spread = tolerated_spread(len(features) - test_items)
    members = np.where(labelled, classes, ABSENT)
    similarity = _similarities(points, members, _widest_axes(space.whitening.metric)[points.columns], spread)
    groups = points.kinds * count + classes
    label_counts = np.bincount(groups, labelled)[groups]
    joining = is_fitted & ~labelled & (label_counts < _ENOUGH_LABELS) & (similarity >= _LEAST_SIMILARITY)
    if joining.any():
        members = np.where(labelled | joining, classes, ABSENT)
        rows = _sample(members)
        metric = within_class_metric(points.at(rows), one_hot(members[rows], count))
        similarity = _similarities(points, members, _widest_axes(metric), spread)
    return np.asarray((label_counts >= _FEWEST_LABELS) & (similarity < _LEAST_SIMILARITY))


def _widest_axes(metric: Floats) -> Floats:
    """(width, axes): the directions that a whitening shrinks most."""
    return unit(metric[:, -REFITTED_AXES:].T).T


def _sample(members: Ints) -> Ints:
    """The rows that the whitening is fitted on."""
    rows = np.flatnonzero(members != ABSENT)
    return np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_WHITENED])


def _similarities(points: _Points, members: Ints, axes: Floats, spread: float) -> Floats:
    """Each item's similarity. `members` holds the class of each item that defines a prototype, or ABSENT."""
    removals = _removals(points, members, axes, spread)
    cosines = _nearest_cosines(points, members, axes, removals) * points.kept_lengths
    is_member = members != ABSENT
    for kind in np.unique(points.kinds[is_member]):
        own = points.kinds == kind
        cosines[own] /= max(np.median(cosines[own & is_member]), 1e-6)
    return cosines


def _removals(points: _Points, members: Ints, axes: Floats, spread: float) -> list[Floats]:
    """For each fold, the (axes, axes) `removal` of the whitening that is fitted on the other folds."""
    rows = _sample(members)
    centred, beliefs = points.at(rows), one_hot(members[rows], members.max() + 1)
    centred -= class_means(centred, beliefs)[members[rows]]
    tolerated = spread * float(np.vdot(centred, centred)) / len(points.columns) + 1e-6
    residuals = centred @ axes
    by_fold = [residuals[rows % FOLDS == fold] for fold in range(FOLDS)]
    scatters = [part.T @ part for part in by_fold]
    removals = []
    for scatter in scatters:
        turned, scales = shrinkage(np.sum(scatters, axis=0) - scatter, tolerated * (1 - 1 / FOLDS))
        removals.append(turned * np.sqrt(1 - scales**2))
    return removals


def _nearest_cosines(points: _Points, members: Ints, axes: Floats, removals: list[Floats]) -> Floats:
    """Each item's cosine to the nearest prototype of its kind, under the whitening of its fold."""
    count = members.max() + 1
    lengths, sums = _whitened_sums(points, members, axes, removals)
    nearest = np.empty(len(members), dtype=np.float32)
    for fold, removal in enumerate(removals):
        in_fold = np.arange(fold, len(members), FOLDS)
        for kind, class_sums in enumerate(sums[fold]):
            # A plain product with these is the whitened one with the sums.
            duals = class_sums - class_sums @ axes @ (removal @ removal.T) @ axes.T
            squares = np.vecdot(class_sums, duals)
            own = in_fold[points.kinds[in_fold] == kind]
            for block in blocks(len(own), max(duals.shape)):
                rows = own[block]
                products = points.at(rows) @ duals.T / lengths[fold, rows, None]
                itself = one_hot(members[rows], count)
                others = np.maximum(squares + itself * (1 - 2 * products), 0)
                nearest[rows] = ((products - itself) / np.sqrt(others + 1e-3)).max(axis=1)
    return nearest


def _whitened_sums(
    points: _Points, members: Ints, axes: Floats, removals: list[Floats]
) -> tuple[Floats, Floats]:
    """Under each fold's whitening: the items' lengths, and the sums of the members divided by those.

    Shapes: (folds, items) and (folds, kinds, classes, columns).
    """
    count, width = members.max() + 1, len(axes)
    groups = points.kinds * count + np.maximum(members, 0)
    lengths = np.empty((FOLDS, len(members)), dtype=np.float32)
    sums = np.zeros((FOLDS, (points.kinds.max() + 1) * count, width), dtype=np.float32)
    for block in blocks(*points.rows.shape):
        centred = points.at(block)
        squares, along_axes = np.vecdot(centred, centred), centred @ axes
        places = groups[block], np.arange(len(centred))
        for fold, removal in enumerate(removals):
            removed = along_axes @ removal
            lengths[fold, block] = np.sqrt(np.maximum(squares - np.vecdot(removed, removed), 1e-12))
            weights = (members[block] != ABSENT) / lengths[fold, block]
            sums[fold] += sparse.csr_array((weights, places), (sums.shape[1], len(centred))) @ centred
    return lengths, sums.reshape(FOLDS, -1, count, width)
