"""A metric that plays down what varies within a class, and how much an item looks like any class."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from samekind.arrays import Bools, Floats, Ints, unit
from samekind.methods.kinds import Kinds, by_kind

_TOLERATED_SPREAD = 10.0
"""A direction is shrunk once it varies within classes by this many times the average direction."""

_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE = 0.1, 0.06

_FOLDS = 5
_REFITTED_AXES = 256
_MOST_PROBES = 20_000

_BORROWED_ITEMS = 5.0
_FOREIGN_SHARE = 0.5
"""A photo is about half as near to its class's rendered views as another view is."""


@dataclass(frozen=True)
class WithinClassWhitening:
    metric: Floats
    """(width, width). Pose, light and background vary within every class, including those never seen."""
    prototypes: Floats
    """(kinds, classes, width), unit length."""
    thresholds: Floats
    """(kinds, 2): the cosines to the nearest prototype from which an item is typical, and is familiar."""

    @classmethod
    def fit(cls, centred: Floats, beliefs: Floats, item_kinds: Ints, kinds: Kinds) -> "WithinClassWhitening":
        means, metric = _class_means(centred, beliefs), within_class_metric(centred, beliefs)
        probes = np.random.default_rng(0).permutation(len(centred))[:_MOST_PROBES]
        nearest = nearest_if_new(metric, centred[probes], beliefs[probes], item_kinds[probes])
        quantiles = [_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE]
        prototypes, thresholds = [], []
        for kind in range(len(kinds)):
            own, columns = item_kinds == kind, kinds.columns(kind)
            sums = beliefs[own].T @ centred[own] + _BORROWED_ITEMS * means * columns
            prototypes.append(unit(sums @ metric))
            seen = nearest[own[probes]]
            enough = len(seen) >= min(_BORROWED_ITEMS * beliefs.shape[1], len(probes) / len(kinds))
            thresholds.append(
                np.quantile(seen, quantiles) if enough else _FOREIGN_SHARE * np.quantile(nearest, quantiles)
            )
        return cls(metric, np.stack(prototypes), np.maximum(thresholds, 1e-3).astype(np.float32))

    def apply(self, centred: Floats) -> Floats:
        return unit(centred @ self.metric)

    def typicality(self, looks: Floats, kinds: Ints) -> Floats:
        """1 for an ordinary member of some class, falling for an item that is like none."""
        return np.asarray(np.clip(self._nearest(looks, kinds) / self.thresholds[kinds, 0], 0, 1) ** 1.5)

    def is_familiar(self, looks: Floats, kinds: Ints, foreign: bool) -> Bools:
        least = _FOREIGN_SHARE * self.thresholds[:, 1].max() if foreign else self.thresholds[kinds, 1]
        return np.asarray(self._nearest(looks, kinds) >= least)

    def cosines(self, looks: Floats, kinds: Ints) -> Floats:
        """(items, classes): to the prototypes."""
        return by_kind(looks, kinds, self.prototypes.mT)

    def _nearest(self, looks: Floats, kinds: Ints) -> Floats:
        return np.asarray(self.cosines(looks, kinds).max(axis=1))


def within_class_metric(centred: Floats, beliefs: Floats) -> Floats:
    """(width, width): the axes of the scatter within classes, widest last, each shrunk by its spread."""
    residuals = centred - beliefs @ _class_means(centred, beliefs)
    axes, scales = _shrinkage(residuals.T @ residuals, _tolerated(residuals))
    return np.asarray(axes * scales)


def cosines_without_self(points: Floats, beliefs: Floats, sums: Floats | None = None) -> Floats:
    """(N, classes): each point's dot product with each class's direction, as the other points define it.

    `sums` is `points.T @ beliefs` over all the points, if these are only some.
    """
    own_squares = np.einsum("ij,ij->i", points, points)[:, None]
    sums = points.T @ beliefs if sums is None else sums
    products = points @ sums
    squares = (sums**2).sum(axis=0) - 2 * beliefs * products + beliefs**2 * own_squares
    return np.asarray((products - beliefs * own_squares) / np.sqrt(np.maximum(squares, 0) + 1e-3))


def _shrinkage(scatter: Floats, tolerated: float) -> tuple[Floats, Floats]:
    """The scatter's axes, widest last, and the factor on each."""
    spreads, axes = linalg.eigh(scatter, driver="evd")
    return axes, 1 / np.sqrt(1 + np.maximum(spreads, 0) / tolerated)


def _class_means(centred: Floats, beliefs: Floats) -> Floats:
    return np.asarray(beliefs.T @ centred / (beliefs.sum(axis=0)[:, None] + np.float32(1e-6)))


def _tolerated(residuals: Floats) -> float:
    return _TOLERATED_SPREAD * float((residuals**2).sum(axis=0).mean()) + 1e-6


def nearest_if_new(metric: Floats, centred: Floats, beliefs: Floats, kinds: Ints) -> Floats:
    """Each item's cosine to its nearest prototype, had neither that nor the metric been fitted to it.

    In a small collection the metric erases its own items' quirks, and every query would seem strange beside
    them. Only its last axes are refitted, since the others are hardly shrunk. Beliefs may be all zero.
    """
    points = centred @ unit(metric.T).T
    residuals = (points - beliefs @ _class_means(points, beliefs)) * beliefs.any(axis=1, keepdims=True)
    tolerated, residuals = _tolerated(residuals), residuals[:, -_REFITTED_AXES:]
    nearest = np.empty(len(points), dtype=np.float32)
    refitted = residuals.shape[1]
    for fold in range(_FOLDS):
        new = np.arange(len(points)) % _FOLDS == fold
        axes, scales = _shrinkage(residuals[~new].T @ residuals[~new], tolerated * (1 - 1 / _FOLDS))
        looks = unit(np.hstack([points[:, :-refitted], points[:, -refitted:] @ (axes * scales)]))
        for own in (kinds == kind for kind in np.unique(kinds)):
            nearest[new & own] = cosines_without_self(looks[own], beliefs[own])[new[own]].max(axis=1)
    return nearest
