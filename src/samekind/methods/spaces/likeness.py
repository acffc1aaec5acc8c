"""A metric that plays down what varies within a class, and how much an item looks like any class."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Bools, Floats, blocks, unit

_TOLERATED_SPREAD = 10.0
"""A direction is shrunk once it varies within classes by this many times the average direction."""

_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE = 0.1, 0.04


@dataclass(frozen=True)
class Likeness:
    metric: Floats
    """(width, width). Pose, light and background vary within every class, including those never seen."""
    prototypes: Floats
    """(classes, width), unit length."""
    thresholds: Floats
    """The cosines to the nearest prototype from which an item is typical, and from which it is familiar."""

    @classmethod
    def fit(cls, centred: Floats, beliefs: Floats) -> "Likeness":
        width = centred.shape[1]
        means = beliefs.T @ centred / (beliefs.sum(axis=0)[:, None] + np.float32(1e-6))
        scatter = np.zeros((width, width), dtype=np.float32)
        for block in blocks(len(centred), width):
            residuals = centred[block] - beliefs[block] @ means
            scatter += residuals.T @ residuals
        spreads, axes = np.linalg.eigh(scatter)
        spreads = np.maximum(spreads, 0)
        metric = axes / np.sqrt(1 + spreads / (_TOLERATED_SPREAD * spreads.mean() + 1e-6))
        looks = unit(centred @ metric)
        nearest = cosines_without_self(looks, beliefs).max(axis=1)
        thresholds = np.quantile(nearest, [_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE])
        return cls(metric, unit(beliefs.T @ looks), np.maximum(thresholds, 1e-3).astype(np.float32))

    def looks(self, centred: Floats) -> Floats:
        return unit(centred @ self.metric)

    def typicality(self, looks: Floats) -> Floats:
        """1 for an ordinary member of some class, falling to 0 for an item that is like none."""
        return np.asarray(np.clip(self._nearest(looks) / self.thresholds[0], 0, 1) ** 2)

    def is_familiar(self, looks: Floats) -> Bools:
        return np.asarray(self._nearest(looks) >= self.thresholds[1])

    def _nearest(self, looks: Floats) -> Floats:
        return np.asarray((looks @ self.prototypes.T).max(axis=1))


def cosines_without_self(points: Floats, beliefs: Floats) -> Floats:
    """(N, classes): each point's dot product with each class's direction, as the other points define it."""
    own_squares = np.einsum("ij,ij->i", points, points)[:, None]
    sums = points.T @ beliefs
    products = points @ sums
    squares = (sums**2).sum(axis=0) - 2 * beliefs * products + beliefs**2 * own_squares
    return np.asarray((products - beliefs * own_squares) / np.sqrt(np.maximum(squares, 0) + 1e-3))
