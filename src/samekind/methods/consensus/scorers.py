"""The base learners of the stack: four scorers that give every object a leave-one-out score for every class.

With x an object's point (see `subsets.py`) and t the soft targets of the other objects:

    neighbours     SCORE_SCALE · the kernel ridge regression of t, at x (see `kernel_ridge.py`)
    prototypes     SCORE_SCALE · the cosine between x and the class's mean point, weighted by t
    class names    the encoder's zero-shot match between the object and the class's name
    class sizes    log(1 + Σ t)

The scorers keep only sums over the objects, so that objects can be taken a batch at a time. Targets are
(objects, runs, classes), so that all runs of cross-fitting share one pass over the kernel.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import log_softmax

from samekind.arrays import Doubles, Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.kernel_ridge import KernelRidge
from samekind.methods.consensus.subsets import Subset
from samekind.methods.platt import fit_platt
from samekind.methods.spaces import KernelClassifier
from samekind.methods.spaces.whitening import cosines_without_self

SCORERS = ("neighbours", "prototypes", "class names", "class sizes")
_NEIGHBOURS, _PROTOTYPES, NAMES, _SIZES = range(len(SCORERS))

_ENOUGH_FOR_QUERY_WEIGHTS = 5_000
"""The weights of a kind's classifier are fitted to about this many objects at most."""


class _KindBatch(NamedTuple):
    """The objects of a batch that are in one kind's subset."""

    members: Ints | slice
    """Their positions in the batch."""
    positions: Ints
    """Their positions in the subset."""
    shares: Floats
    """The share of each one's items that are of this kind."""
    kernel_rows: Floats
    """(members, landmarks): their kernel rows, which are computed once for scoring and for fitting."""


Batch = list[_KindBatch]
"""Some objects, as each kind's scorers see them."""


class Scorers:
    """The scorers of all kinds of item. An object's score is the mean over its items' kinds.

    Each kind's landmarks are the first of its subset's items in `order`.
    """

    def __init__(self, subsets: Sequence[Subset], order: Ints, landmarks: int) -> None:
        ranks = order.argsort()
        self.kinds = [KindScorers(subset, ranks[subset.rows].argsort()[:landmarks]) for subset in subsets]
        self.uses_features = np.array([1, 1, any(subset.words.any() for subset in subsets), 0], np.float32)
        """(scorers,): 1 for a scorer whose scores depend on the item's features, and 0 for the others."""
        self.landmarks = landmarks

    def batch(self, objects: Ints) -> Batch:
        return [kind.batch(objects) for kind in self.kinds]

    def scores(self, batch: Batch, targets: Floats) -> Floats:
        """The scores, as (scorers, objects, runs, classes). `targets` are the batch's own in the last fit."""
        scores = np.zeros((len(SCORERS), *targets.shape), dtype=np.float32)
        for kind, part in zip(self.kinds, batch, strict=True):
            if part.shares.any():
                own = kind.scores(part, targets[part.members])
                if own.shape == scores.shape and (part.shares == 1).all():
                    return own
                scores[:, part.members] += part.shares[:, None, None] * own
        return scores

    def accumulate(self, batch: Batch, targets: Floats) -> None:
        """Add a batch's targets to the sums for the next fit."""
        for kind, part in zip(self.kinds, batch, strict=True):
            kind.accumulate(part, targets[part.members])

    def fit(self) -> None:
        """Fit the scorers to the targets that were accumulated since the last fit."""
        for kind in self.kinds:
            kind.fit()

    def class_similarity(self) -> Floats:
        """(classes, classes): the cosines between the prototypes, averaged over the kinds."""
        return np.asarray(np.mean([kind.class_similarity() for kind in self.kinds], axis=0))


class KindScorers:
    """The four scorers of one kind of item, whose methods do for that kind what those of `Scorers` do.

    The sums have one column for each run and class.
    """

    def __init__(self, subset: Subset, landmarks: Ints) -> None:
        self._subset = subset
        self._ridge = KernelRidge(subset.points, subset.objects, subset.points[landmarks])
        self._totals: list[Doubles] = []

    def batch(self, objects: Ints) -> _KindBatch:
        positions = self._subset.positions[objects]
        members = slice(None) if (positions >= 0).all() else np.flatnonzero(positions >= 0)
        shares = self._subset.shares[objects[members]]
        return _KindBatch(members, positions[members], shares, self._ridge.rows(positions[members]))

    def scores(self, batch: _KindBatch, targets: Floats) -> Floats:
        flat = targets.reshape(len(targets), -1)
        scores = np.empty((len(SCORERS), *targets.shape), dtype=np.float32)
        columns = scores.reshape(len(SCORERS), *flat.shape)
        predictions = batch.kernel_rows @ self._coefficients
        columns[_NEIGHBOURS] = self._ridge.leave_one_out(batch.positions, predictions, flat)
        columns[_PROTOTYPES] = cosines_without_self(self._mean_points(batch), flat, self._class_sums)
        columns[:NAMES] *= priors.SCORE_SCALE
        scores[NAMES] = self._subset.name_scores(batch.positions)[:, None]
        columns[_SIZES] = np.log1p(np.maximum(self._class_sizes - flat, 0))
        return scores

    def accumulate(self, batch: _KindBatch, targets: Floats) -> None:
        self._runs_by_classes = targets.shape[1:]
        flat = targets.reshape(len(targets), np.prod(self._runs_by_classes))
        terms = [batch.kernel_rows.T @ flat, self._mean_points(batch).T @ flat, flat.sum(axis=0)]
        self._totals = self._totals or [np.zeros(term.shape) for term in terms]
        for total, term in zip(self._totals, terms, strict=True):
            total += term

    def fit(self) -> None:
        moments, class_sums, class_sizes = self._totals
        self._totals = []
        self._coefficients = self._ridge.solve(moments)
        self._class_sums = class_sums.astype(np.float32)
        self._class_sizes = class_sizes.astype(np.float32)

    def class_similarity(self) -> Floats:
        prototypes = unit(self._class_sums.reshape(-1, *self._runs_by_classes).sum(axis=1).T)
        return np.asarray(prototypes @ prototypes.T)

    def classifier(self, weights: Floats, targets: Floats, labelled: Ints) -> KernelClassifier:
        """The stacked scorers as a classifier of new items. They must have been fitted to `targets` last.

        The `labelled` objects calibrate its confidence.
        """
        objects = np.flatnonzero(self._subset.positions >= 0)
        objects = objects[:: 1 + len(objects) // _ENOUGH_FOR_QUERY_WEIGHTS]
        batch = self.batch(objects)
        scores = self.scores(batch, targets[objects])[:, :, 0]
        weights = _query_weights(scores, targets[objects, 0], batch.shares, weights)
        factors = _equalising_factors(self._ridge.sums_of_squares(self._coefficients))
        scores[_NEIGHBOURS] *= factors
        # An unlabelled object's target is the scorers' own guess, and so cannot test them.
        tested = np.isin(objects, labelled)
        platt = fit_platt(np.tensordot(weights, scores[:, tested], axes=1), targets[objects[tested], 0])
        stacked = self.stacked(weights)
        return replace(stacked, landmark_weights=stacked.landmark_weights * factors, platt=platt)

    def stacked(self, weights: Floats) -> KernelClassifier:
        """The classifier whose logits are the scores of the last fit, summed with these weights."""
        return KernelClassifier(
            self._subset.projection,
            self._ridge.landmarks,
            weights[_NEIGHBOURS] * priors.SCORE_SCALE * self._coefficients,
            weights[_PROTOTYPES] * priors.SCORE_SCALE * unit(self._class_sums.T).T,
            weights[NAMES] * self._subset.words,
            weights[_SIZES] * np.log1p(self._class_sizes),
        )

    def _mean_points(self, batch: _KindBatch) -> Floats:
        """The mean of the points of each object's items."""
        return np.asarray(self._ridge.averaging[batch.positions] @ self._subset.points)


def _query_weights(scores: Floats, targets: Floats, shares: Floats, weights: Floats) -> Floats:
    """The stacking weights, adapted to a query, which is of one kind alone.

    1. They are refitted on the objects that have other kinds of item too, whose targets owe less to this one.
    2. Weight moves from the prototypes, which resist noisy labels, to the neighbours, which draw finer
       boundaries once the labels are corrected.
    3. Neighbours that were borrowed from another kind transfer worse than class names do. So the names get at
       least the weight that they would have alone, times the share of borrowed objects.
    """
    shared = (shares > 0) & (shares < 1)
    weights = _fit_weights(scores[:, shared], targets[shared], weights)
    weights += weights[_PROTOTYPES] * np.array(priors.QUERY_WEIGHT_SHIFT, np.float32)
    if borrowed := (shares == 0).mean():
        alone = _fit_weights(scores[[NAMES]], targets, np.zeros(1, np.float32))[0]
        weights[NAMES] = max(weights[NAMES], borrowed * alone)
    return weights


def _equalising_factors(sums_of_squares: Doubles) -> Floats:
    """A factor on each class's kernel scores, with a geometric mean of 1.

    Ridge regression shrinks a small class's scores most, so a large class like it would take its queries.
    """
    floor = sums_of_squares.mean() / 100 + np.finfo(np.float32).tiny  # for a class without items
    logarithms = np.log(sums_of_squares + floor)
    return np.asarray(np.exp(priors.QUERY_EQUALISING * (logarithms.mean() - logarithms)), dtype=np.float32)


def _fit_weights(scores: Floats, targets: Floats, start: Floats) -> Floats:
    """The weights of 0 or more with the least cross-entropy to `targets`, plus an L2 penalty from `start`."""

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        log_probs = log_softmax(np.tensordot(weights, scores, axes=1), axis=1)
        moved = weights - start
        gradient = np.tensordot(scores, np.exp(log_probs) - targets, axes=2) + priors.QUERY_PENALTY * moved
        return priors.QUERY_PENALTY * moved @ moved / 2 - np.vdot(targets, log_probs), gradient

    best = scipy.optimize.minimize(loss, start, jac=True, bounds=[(0, None)] * len(start))
    return np.asarray(best.x, dtype=np.float32)
