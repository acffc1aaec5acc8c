"""Four judges score every class for every object. None sees the belief about the object that it judges."""

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus.neighbours import NeighbourRegression
from samekind.methods.spaces import KernelClassifier
from samekind.methods.spaces.likeness import cosines_without_self
from samekind.methods.statistics import averaging, principal_axes

FIRST_WEIGHTS = np.array([1, 1, 0, 0], dtype=np.float32)
"""For neighbours, prototypes, class names and class sizes, until they have earned their own."""

PROTOTYPES, NAMES = 1, 2
"""Their places among them."""

SCALE = 10.0
"""Brings the first two judges' scores to where their weights are about 1, like the others'."""

_WHITENING = 1 / 3


def principal_projection(centred: Floats, components: int) -> Floats:
    """The leading principal axes, partly whitened so that a few strong ones do not decide all distances."""
    variances, axes = principal_axes(centred, components)
    return np.asarray(axes * (variances / variances.mean() + 0.01) ** -_WHITENING, dtype=np.float32)


class Judges:
    def __init__(
        self, centred: Floats, projection: Floats, objects: Ints, landmarks: Ints, class_words: Floats | None
    ) -> None:
        """`landmarks` are rows of `centred`. `class_words` is (classes, width)."""
        pool, points = averaging(objects), unit(centred @ projection)
        self._projection, self._landmarks = projection, points[landmarks]
        self._neighbours = NeighbourRegression(points, objects, self._landmarks)
        self._points: Floats = pool @ points
        words = word_directions(class_words, centred.shape[1])
        by_words = pool @ (centred @ words)
        spread = by_words.std() + np.float32(1e-9)
        self._words, self._by_words = words / spread, by_words / spread
        self.sighted = np.array([1, 1, by_words.any(), 0], dtype=np.float32)
        """Which judges look at the item."""

    def scores(self, beliefs: Floats) -> Floats:
        """(4, objects, classes)."""
        return np.stack(
            [
                SCALE * self._neighbours.scores(beliefs),
                SCALE * cosines_without_self(self._points, beliefs),
                np.broadcast_to(self._by_words, beliefs.shape),
                np.log1p(sizes_without_self(beliefs)),
            ]
        )

    def classifier(self, weights: Floats, beliefs: Floats) -> KernelClassifier:
        """The same judges with these weights, for items to come."""
        neighbours, prototypes, words, sizes = weights
        members = beliefs.sum(axis=0)
        return KernelClassifier(
            self._projection,
            self._landmarks,
            neighbours * SCALE * self._neighbours.landmark_weights(beliefs),
            prototypes * SCALE * unit(beliefs.T @ self._points).T,
            words * self._words,
            size_bias(sizes, members),
        )


def word_directions(class_words: Floats | None, width: int) -> Floats:
    """(width, classes) or, without names, one column of zeros for all classes."""
    if class_words is None:
        return np.zeros((width, 1), np.float32)
    return unit(class_words - class_words.mean(axis=0)).T


def size_bias(weight: float, members: Floats) -> Floats:
    """Queries do not come in the library's proportions, so a large class loses some of its lead."""
    return np.asarray(weight * np.log1p(members) - np.log(members + members.mean()))


def sizes_without_self(beliefs: Floats) -> Floats:
    return np.asarray(np.maximum(beliefs.sum(axis=0) - beliefs, 0))
