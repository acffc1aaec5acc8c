"""Four scorers rate every class for every object, each leaving that object out.

They keep sums over the objects and no table of scores, so that objects can be taken a block at a time.
Targets and scores are (objects, runs, classes): the runs of cross-fitting share one pass over the kernel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.kernel_ridge import KernelRidge
from samekind.methods.consensus.subsets import Subset
from samekind.methods.spaces import KernelClassifier
from samekind.methods.spaces.whitening import cosines_without_self
from samekind.methods.statistics import averaging

SCORERS = ("neighbours", "prototypes", "class names", "class sizes")
_NEIGHBOURS, _PROTOTYPES, _NAMES, _SIZES = range(len(SCORERS))
_PROBES = 5_000


class Scorers:
    """Each kind of item has scorers of its own, and an object is scored through all of its items."""

    def __init__(self, subsets: Sequence[Subset], order: Ints, landmarks: int) -> None:
        """Each kind's landmarks are the first of its items in `order`."""
        ranks = order.argsort()
        self.kinds = [KindScorers(subset, ranks[subset.rows].argsort()[:landmarks]) for subset in subsets]
        self.see_items = np.array([1, 1, any(subset.words.any() for subset in subsets), 0], np.float32)
        """1 for each scorer whose scores depend on the item."""
        self.landmarks = landmarks

    def block(self, objects: Ints) -> "Block":
        return Block(len(objects), [kind.block(objects) for kind in self.kinds])

    def fit(self) -> None:
        """Learn the targets that blocks have added since the last fit."""
        for kind in self.kinds:
            kind.fit()

    def closeness(self) -> Floats:
        """(classes, classes): the cosines between the prototypes."""
        return np.asarray(np.mean([kind.closeness() for kind in self.kinds], axis=0))


@dataclass(frozen=True)
class _KindBlock:
    scorers: "KindScorers"
    chosen: Ints | slice
    """Which of the block's objects the kind learns from."""
    places: Ints
    shares: Floats
    rows: Floats


@dataclass(frozen=True)
class Block:
    """Some objects with their kernel rows, which are computed once for scoring and for learning."""

    length: int
    kinds: list[_KindBlock]

    def scores(self, targets: Floats) -> Floats:
        """(scorers, objects, runs, classes). `targets` are what was last learnt of these objects."""
        scores = np.zeros((len(SCORERS), *targets.shape), dtype=np.float32)
        for kind in self.kinds:
            if kind.shares.any():
                own = kind.scorers.scores(kind.places, kind.rows, targets[kind.chosen])
                if len(own[0]) == self.length and (kind.shares == 1).all():
                    return own
                scores[:, kind.chosen] += kind.shares[:, None, None] * own
        return scores

    def add(self, targets: Floats) -> None:
        for kind in self.kinds:
            kind.scorers.add(kind.places, kind.rows, targets[kind.chosen])


class KindScorers:
    def __init__(self, subset: Subset, landmarks: Ints) -> None:
        self._subset = subset
        self._ridge = KernelRidge(subset.points, subset.objects, subset.points[landmarks])
        self._pool = averaging(subset.objects)
        self._added: list[np.ndarray] = []

    def block(self, objects: Ints) -> _KindBlock:
        places = self._subset.places[objects]
        chosen = slice(None) if (places >= 0).all() else np.flatnonzero(places >= 0)
        shares = self._subset.shares[objects[chosen]]
        return _KindBlock(self, chosen, places[chosen], shares, self._ridge.rows(places[chosen]))

    def add(self, places: Ints, rows: Floats, targets: Floats) -> None:
        self._shape = targets.shape[1:]
        flat = targets.reshape(len(targets), np.prod(self._shape))
        sums = [rows.T @ flat, self._points(places).T @ flat, flat.sum(axis=0)]
        self._added = self._added or [np.zeros(one.shape) for one in sums]
        for total, one in zip(self._added, sums, strict=True):
            total += one

    def fit(self) -> None:
        (moments, sums, sizes), self._added = self._added, []
        self._coefficients = self._ridge.solve(moments)
        self._sums, self._sizes = sums.astype(np.float32), sizes.astype(np.float32)

    def scores(self, places: Ints, rows: Floats, targets: Floats) -> Floats:
        flat = targets.reshape(len(targets), -1)
        scores = np.empty((len(SCORERS), *targets.shape), dtype=np.float32)
        columns = scores.reshape(len(SCORERS), *flat.shape)
        columns[_NEIGHBOURS] = self._ridge.leave_out(places, rows @ self._coefficients, flat)
        columns[_PROTOTYPES] = cosines_without_self(self._points(places), flat, self._sums)
        columns[:_NAMES] *= priors.SCORE_SCALE
        scores[_NAMES] = (self._subset.word_points[places] @ self._subset.names)[:, None]
        columns[_SIZES] = np.log1p(np.maximum(self._sizes - flat, 0))
        return scores

    def _points(self, places: Ints) -> Floats:
        """The mean of each object's items."""
        return np.asarray(self._pool[places] @ self._subset.points)

    def closeness(self) -> Floats:
        prototypes = unit(self._sums.reshape(-1, *self._shape).sum(axis=1).T)
        return np.asarray(prototypes @ prototypes.T)

    def classifier(self, weights: Floats, targets: Floats) -> KernelClassifier:
        """The scorers as last fitted, on one run's `targets`, for items to come."""
        objects = np.flatnonzero(self._subset.places >= 0)
        objects = objects[:: 1 + len(objects) // _PROBES]
        block = self.block(objects)
        scores = self.scores(block.places, block.rows, targets[objects])[:, :, 0]
        neighbours, prototypes, words, sizes = _query_weights(
            scores, targets[objects, 0], block.shares, weights
        )
        return KernelClassifier(
            self._subset.projection,
            self._ridge.landmarks,
            neighbours * priors.SCORE_SCALE * self._coefficients,
            prototypes * priors.SCORE_SCALE * unit(self._sums.T).T,
            words * self._subset.words,
            # Queries do not come in the library's proportions, so a large class loses some of its lead.
            sizes * np.log1p(self._sizes) - np.log(self._sizes + self._sizes.mean()),
        )


def _query_weights(scores: Floats, targets: Floats, shares: Floats, weights: Floats) -> Floats:
    """The stacking weights suit an object seen through all its kinds, and a query is of one kind alone."""
    # Other kinds have scored these objects too, so their targets can teach this one.
    shared = (shares > 0) & (shares < 1)
    weights = _fitted(scores[:, shared], targets[shared], weights)
    # Prototypes resist noisy labels, but once those are mended, neighbours draw the finer borders.
    weights += weights[_PROTOTYPES] * np.array(priors.HANDOVER, np.float32)
    if borrowed := (shares == 0).mean():
        # Neighbours of another kind are a poorer guide than they seem. The names lose less.
        alone = _fitted(scores[[_NAMES]], targets, np.zeros(1, np.float32))[0]
        weights[_NAMES] = max(weights[_NAMES], borrowed * alone)
    return weights


def _fitted(scores: Floats, targets: Floats, start: Floats) -> Floats:
    """The weights with which `scores` best predict `targets`, under an L2 penalty for leaving `start`."""

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = log_softmax(np.tensordot(weights, scores, axes=1), axis=1)
        moved = weights - start
        slopes = np.tensordot(scores, np.exp(logs) - targets, axes=2) + priors.QUERY_PENALTY * moved
        return priors.QUERY_PENALTY * moved @ moved / 2 - np.vdot(targets, logs), slopes

    return np.asarray(minimize(loss, start, jac=True, bounds=[(0, None)] * len(start)).x, dtype=np.float32)
