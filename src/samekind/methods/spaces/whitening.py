"""Within-class whitening, which shrinks what varies inside a class, and the class prototypes under it."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from samekind.arrays import Array, Floats, Ints, namespace, softmax, unit
from samekind.methods.kinds import Kinds
from samekind.methods.spaces.layers import linear
from samekind.methods.spaces.parts import KindRows

_TOLERATED_SPREAD = 3.0
"""A direction is shrunk once it varies within classes by this many times the average direction."""
_TOLERATED_IF_FEW = 10.0
"""A few items estimate the scatter poorly. Whitening them as strongly makes new items seem unfamiliar."""
_FEW_TO_ENOUGH = (40, 100)
"""Between these numbers of items, the tolerated spread falls from the second value to the first."""

_TYPICAL_QUANTILE = 0.1
_FAMILIAR_QUANTILE = 0.06
_LOGIT_SCALE = 20.0
"""The factor on the cosines to the prototypes, where those serve as a classifier's logits."""

FOLDS = 5
REFITTED_AXES = 256
_MOST_PROBES = 20_000

_PRIOR_ITEMS = 5.0
"""A kind's prototype is shrunk toward the class's mean over all kinds, as if by this many items."""
_FOREIGN_SHARE = 0.5
"""A photo is about half as near to its class's rendered views as another view is."""


@dataclass(frozen=True)
class WithinClassWhitening:
    """The whitening, and what it takes to tell how close an item is to any class."""

    metric: Floats
    """(width, width): the whitening. It also suits new classes, in which pose and light vary as well."""
    prototypes: Floats
    """(kinds, classes, width): the whitened class means, at unit length."""
    thresholds: Floats
    """(kinds, 2): the cosines to the nearest prototype from which an item is typical, and is familiar."""

    @classmethod
    def fit(cls, centred: Floats, beliefs: Floats, item_kinds: Ints, kinds: Kinds) -> "WithinClassWhitening":
        """Fit the whitening to centred features, whose classes are given as probabilities."""
        means, metric = class_means(centred, beliefs), within_class_metric(centred, beliefs)
        probes = np.random.default_rng(0).permutation(len(centred))[:_MOST_PROBES]
        nearest = nearest_if_new(metric, centred[probes], beliefs[probes], item_kinds[probes])
        quantiles = [_TYPICAL_QUANTILE, _FAMILIAR_QUANTILE]
        prototypes, thresholds = [], []
        for kind in range(len(kinds)):
            own, columns = item_kinds == kind, kinds.columns(kind)
            sums = beliefs[own].T @ centred[own] + _PRIOR_ITEMS * means * columns
            prototypes.append(unit(sums @ metric))
            seen = nearest[own[probes]]
            if len(seen) >= min(_PRIOR_ITEMS * beliefs.shape[1], len(probes) / len(kinds)):
                thresholds.append(np.quantile(seen, quantiles))
            else:
                thresholds.append(_FOREIGN_SHARE * np.quantile(nearest, quantiles))
        return cls(metric, np.stack(prototypes), np.maximum(thresholds, 1e-3).astype(np.float32))

    def apply(self, centred: Array) -> Array:
        """The whitened features, at unit length."""
        return unit(linear(centred, self.metric))

    def typicality(self, cosines: Array, kind: int) -> Array:
        """(items,): 1 for an ordinary member of some class, falling to 0 for an item that is like none."""
        xp = namespace(cosines)
        return xp.clip(xp.max(cosines, axis=1) / float(self.thresholds[kind, 0]), 0.0, 1.0) ** 1.5

    def is_familiar(self, rows: KindRows, foreign: bool) -> Array:
        """(items,): whether each item is close enough to some prototype to be of its class."""
        least = _FOREIGN_SHARE * self.thresholds[:, 1].max() if foreign else self.thresholds[rows.kind, 1]
        cosines = self.cosines(self.apply(rows.centred), rows.kind)
        return namespace(cosines).max(cosines, axis=1) >= float(least)

    def probabilities(self, rows: KindRows) -> Array:
        """The softmax of the cosines to the prototypes, which serves a method that has no classifier."""
        return softmax(_LOGIT_SCALE * self.cosines(self.apply(rows.centred), rows.kind))

    def cosines(self, whitened: Array, kind: int) -> Array:
        """(items, classes): the cosines between whitened features and the prototypes of their kind."""
        return linear(whitened, self.prototypes[kind].T)


def within_class_metric(centred: Floats, beliefs: Floats) -> Floats:
    """(width, width): the axes of the scatter within classes, widest last, each shrunk by its spread."""
    residuals = centred - beliefs @ class_means(centred, beliefs)
    axes, scales = shrinkage(residuals.T @ residuals, _tolerated_scatter(residuals))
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


def shrinkage(scatter: Floats, tolerated: float) -> tuple[Floats, Floats]:
    """The scatter's axes, widest last, and the factor by which each is shrunk."""
    spreads, axes = linalg.eigh(scatter, driver="evd")
    return axes, 1 / np.sqrt(1 + np.maximum(spreads, 0) / tolerated)


def class_means(points: Array, beliefs: Array) -> Array:
    """(classes, width): the mean of the points under each class's weights, or zeros for an empty class."""
    return beliefs.T @ points / (beliefs.sum(axis=0)[:, None] + np.float32(1e-6))


def tolerated_spread(items: int) -> float:
    """How many times the average direction's scatter a direction may have before it is shrunk."""
    return float(np.interp(items, _FEW_TO_ENOUGH, [_TOLERATED_IF_FEW, _TOLERATED_SPREAD]))


def _tolerated_scatter(residuals: Floats) -> float:
    return tolerated_spread(len(residuals)) * float((residuals**2).sum(axis=0).mean()) + 1e-6


def nearest_if_new(metric: Floats, centred: Floats, beliefs: Floats, kinds: Ints) -> Floats:
    """Each item's cosine to its nearest prototype, out of fold for both the prototypes and the metric.

    In a small collection the metric overfits its own items, and every query would seem strange beside them.
    Only its last axes are refitted, since the others are hardly shrunk. A row of `beliefs` may be all zero.
    """
    points = centred @ unit(metric.T).T
    residuals = (points - beliefs @ class_means(points, beliefs)) * beliefs.any(axis=1, keepdims=True)
    tolerated, residuals = _tolerated_scatter(residuals), residuals[:, -REFITTED_AXES:]
    nearest = np.empty(len(points), dtype=np.float32)
    refitted = residuals.shape[1]
    for fold in range(FOLDS):
        new = np.arange(len(points)) % FOLDS == fold
        axes, scales = shrinkage(residuals[~new].T @ residuals[~new], tolerated * (1 - 1 / FOLDS))
        whitened = unit(np.hstack([points[:, :-refitted], points[:, -refitted:] @ (axes * scales)]))
        for own in (kinds == kind for kind in np.unique(kinds)):
            nearest[new & own] = cosines_without_self(whitened[own], beliefs[own])[new[own]].max(axis=1)
    return nearest
