"""A metric that plays down what varies within a class, and how much an item looks like any class."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Bools, Floats, unit

_TOLERATED_SPREAD = 10.0
"""A direction is shrunk once it varies within classes by this many times the average direction."""

_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE = 0.1, 0.04
_FOLDS = 5
_REFITTED_AXES = 256
_MOST_PROBES = 20_000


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
        means = beliefs.T @ centred / (beliefs.sum(axis=0)[:, None] + np.float32(1e-6))
        residuals = centred - beliefs @ means
        scatter = residuals.T @ residuals
        tolerated = _TOLERATED_SPREAD * float(np.trace(scatter)) / len(scatter) + 1e-6
        axes, scales = _shrinkage(scatter, tolerated)
        metric = axes * scales
        probes = np.random.default_rng(0).permutation(len(centred))[:_MOST_PROBES]
        nearest = _nearest_if_new(
            centred[probes] @ axes,
            residuals[probes] @ axes[:, -_REFITTED_AXES:],
            beliefs[probes],
            tolerated * len(probes) / len(centred),
        )
        thresholds = np.maximum(np.quantile(nearest, [_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE]), 1e-3)
        return cls(metric, unit(beliefs.T @ unit(centred @ metric)), thresholds.astype(np.float32))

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


def _shrinkage(scatter: Floats, tolerated: float) -> tuple[Floats, Floats]:
    """The scatter's axes, widest last, and the factor on each."""
    spreads, axes = np.linalg.eigh(scatter)
    return axes, 1 / np.sqrt(1 + np.maximum(spreads, 0) / tolerated)


def _nearest_if_new(points: Floats, residuals: Floats, beliefs: Floats, tolerated: float) -> Floats:
    """Each point's cosine to its nearest prototype under a metric that was not fitted to it.

    In a small collection the metric erases its own items' quirks, and every query would seem strange beside
    them. `residuals` lie along the last axes of `points`; the others are hardly shrunk, and are left alone.
    """
    nearest = np.empty(len(points), dtype=np.float32)
    refitted = residuals.shape[1]
    for fold in range(_FOLDS):
        new = np.arange(len(points)) % _FOLDS == fold
        axes, scales = _shrinkage(residuals[~new].T @ residuals[~new], tolerated * (1 - 1 / _FOLDS))
        looks = unit(np.hstack([points[:, :-refitted], points[:, -refitted:] @ (axes * scales)]))
        nearest[new] = cosines_without_self(looks, beliefs)[new].max(axis=1)
    return nearest
