"""Open-set recognition: whether a new item is of any of the fitted classes.

A one-against-the-rest kernel ridge regression scores each class. A member of a class scores near 1 for it. An
item of another class scores low for all, even if it resembles several, since they share the credit.

The thresholds come from fitted items, each scored as if it were new. Photos are often taken in bursts, so an
item's nearest neighbours are left out along with it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from samekind.arrays import Bools, Doubles, Floats, Ints, one_hot, unit
from samekind.methods.samples import Samples
from samekind.methods.spaces.centring import Centring
from samekind.methods.statistics import ranks_in_groups

_KERNEL_SHARPNESS = 2.0
_RIDGE = 0.1

_LANDMARKS = (2_500, 4_000)
"""The least and the most items to compare a new one with, of a collection that has as many.

Every class has one, even if that takes more.
"""
_LANDMARKS_OF_A_CLASS = 4
_ITEMS_OF_AN_AXIS = 25
"""One axis is whitened for this many items. With more, fitted items would score far higher than new ones."""

_MOST_PROBES = 1_000
_MOST_NEIGHBOURS = 6
_NEIGHBOURS_SHARE = 0.25
"""At most this share of a probe's class is left out with it."""

_REJECTED_SHARE = 0.14
"""The share of probes that may fall below their threshold. Items that keep their neighbours score higher."""
_HIGHEST_THRESHOLD = 0.58
"""No threshold is above this share of the typical score."""
_LOWEST_THRESHOLD = 0.06
"""The threshold of a class with one object, which leaves none to probe with. It is a cosine of about 0.17."""
_OWN_SHARE = 0.3
"""The weight of a class's own probes in its typical score. The rest is from classes of about its size."""


@dataclass(frozen=True)
class OpenSetClassifier:
    """Scores an item for each class, and accepts it if its best score reaches that class's threshold."""

    axes: Floats
    """(width, axes): the directions in which classes vary most within themselves."""
    shrinkage: Floats
    """(axes,): the share that is taken out of each of them."""
    landmarks: Floats
    """(landmarks, width): some fitted items, whitened and at unit length."""
    weights: Floats
    """(landmarks, classes): from the kernel's values to the scores."""
    thresholds: Floats
    """(classes,)."""

    @classmethod
    def fit(
        cls, samples: Samples, beliefs: Floats, centring: Centring, metric: Floats
    ) -> "OpenSetClassifier":
        """Fit it to the labelled objects. `metric` is the within-class whitening, widest axis last."""
        classes = beliefs.argmax(axis=1)
        order = _balanced_order(samples, classes)
        landmarks = _landmarks(order, classes, samples.class_count)
        probes = np.random.default_rng(0).permutation(order)[:_MOST_PROBES]
        widest = metric[:, ::-1][:, : len(order) // _ITEMS_OF_AN_AXIS]
        axes, shrinkage = unit(widest.T).T, 1 - np.linalg.norm(widest, axis=0)

        def points(rows: Ints) -> Floats:
            return _whitened(centring.apply(samples.features[rows], samples.domains[rows]), axes, shrinkage)

        centres = points(landmarks)
        gram = _kernel(centres @ centres.T) + _RIDGE * np.eye(len(centres), dtype=np.float32)
        inverse = linalg.inv(gram, overwrite_a=True)
        weights = inverse @ beliefs[landmarks]
        same_object = samples.objects[probes, None] == samples.objects[landmarks]
        classmates = ((classes[probes, None] == classes[landmarks]) & ~same_object).sum(axis=1)
        usable = classmates > 0  # nothing of any other probe's class would be left to score it by
        cosines = (points(probes) @ centres.T)[usable]
        scores = _scores_as_if_new(cosines, same_object[usable], classmates[usable], inverse, weights)
        sizes = np.bincount(classes[landmarks], minlength=samples.class_count)
        thresholds = _thresholds(scores, classes[probes][usable], sizes)
        return cls(axes, shrinkage, centres, weights, thresholds.astype(np.float32))

    def margins(self, centred: Floats, lengths: Floats) -> Floats:
        """(items, classes): each item's best score as a multiple of that class's threshold, and elsewhere 0.

        From 1 an item is accepted. `lengths` tells how much of its length the fused features have kept.
        """
        cosines = _whitened(centred, self.axes, self.shrinkage) @ self.landmarks.T
        scores = _kernel(cosines * lengths[:, None]) @ self.weights
        is_best = one_hot(scores.argmax(axis=1), len(self.thresholds))
        return np.asarray(is_best * scores / self.thresholds)


def _whitened(centred: Floats, axes: Floats, shrinkage: Floats) -> Floats:
    return unit(centred - (centred @ axes * shrinkage) @ axes.T)


def _kernel(cosines: Floats) -> Floats:
    """An exponential kernel that is 0 at right angles, so that an unrelated item scores 0 for every class."""
    return np.asarray(np.expm1(_KERNEL_SHARPNESS * cosines) / float(np.expm1(_KERNEL_SHARPNESS)))


def _balanced_order(samples: Samples, classes: Ints) -> Ints:
    """The rows of labelled objects, shuffled, so that the classes and the domains take turns."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(samples.has_labelled_object))
    groups = classes[rows] * samples.domain_count + samples.domains[rows]
    turns = ranks_in_groups(groups, np.arange(len(rows), dtype=np.float64))
    return rows[np.argsort(turns, kind="stable")]


def _landmarks(order: Ints, classes: Ints, class_count: int) -> Ints:
    """The first row of each class in `order`, and as many of its other leading rows as there is room for."""
    is_chosen = np.zeros(len(order), dtype=bool)
    is_chosen[np.unique(classes[order], return_index=True)[1]] = True
    room = np.clip(_LANDMARKS_OF_A_CLASS * class_count, *_LANDMARKS) - is_chosen.sum()
    is_chosen[np.flatnonzero(~is_chosen)[: max(room, 0)]] = True
    return order[is_chosen]


def _scores_as_if_new(
    cosines: Floats, same_object: Bools, classmates: Ints, inverse: Floats, weights: Floats
) -> Floats:
    """(probes, classes): the scores of a regression without each probe's object and its nearest landmarks.

    Leaving the landmarks g out changes the weights by -inverse[:, g] @ solve(inverse[g, g], weights[g]).
    """
    kernel = _kernel(cosines)
    scores = kernel @ weights
    neighbours = np.minimum(_NEIGHBOURS_SHARE * classmates, _MOST_NEIGHBOURS).astype(np.int64)
    for probe, count in enumerate((neighbours + same_object.sum(axis=1)).tolist()):
        left_out = np.argsort(-(cosines[probe] + 2 * same_object[probe]))[:count]
        rows = inverse[left_out]
        scores[probe] -= (rows @ kernel[probe]) @ np.linalg.solve(rows[:, left_out], weights[left_out])
    return np.asarray(scores)


def _thresholds(scores: Floats, classes: Ints, sizes: Ints) -> Doubles:
    """Each class's threshold, from the probes' scores and classes, and each class's number of landmarks."""
    best = scores.max(axis=1)
    typical = np.zeros(len(sizes))
    for number, size in enumerate(sizes.tolist()):
        similar = (sizes[classes] <= 2 * size) & (2 * sizes[classes] >= size)
        if size > 1 and similar.any():
            own = classes == number if number in classes else similar
            typical[number] = _OWN_SHARE * np.median(best[own]) + (1 - _OWN_SHARE) * np.median(best[similar])
    relative = best / np.maximum(typical, _LOWEST_THRESHOLD)[scores.argmax(axis=1)]
    share = min(float(np.quantile(relative, _REJECTED_SHARE)), _HIGHEST_THRESHOLD) if len(best) else 0.0
    return np.maximum(share * typical, _LOWEST_THRESHOLD)
