"""The scorers' weights and the level of noise that best predict the held-out labels."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from samekind.arrays import Doubles, Floats, Ints, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.transition import Transition
from samekind.methods.consensus.votes import Votes
from samekind.methods.statistics import averaging, margins

_LEAST_FACTOR = 1e-4


@dataclass(frozen=True)
class Stacking:
    weights: Floats
    """(scorers,)."""
    factor: float
    """On all odds of the transition matrix."""
    votes: Votes
    """The held-out ones, to whose objects the tables belong."""
    logits: Floats
    """(objects, classes)."""
    pred_probs: Floats
    """(objects, classes): class probabilities before an object's own labels are seen."""
    log_likelihoods: Floats
    """(objects, classes): of an object's labels, if that were its class."""
    log_evidence: Floats
    """(votes,): how well each label was predicted."""

    def open_votes(self) -> tuple[Floats, Ints]:
        """The logits and the label of each vote that may be wrong."""
        return self.logits[self.votes.objects[~self.votes.reviewed]], self.votes.labels[~self.votes.reviewed]

    def shows_skill(self) -> bool:
        """Whether the scorers predict an object's labels better than they would knowing only its domain."""
        pred_probs = self.pred_probs[self.votes.objects]
        likelihoods = softmax(self.log_likelihoods[self.votes.objects])
        pool = averaging(np.unique(self.votes.domains, return_inverse=True)[1])
        usual = (pool.T > 0) @ (pool @ pred_probs)
        ratios = np.einsum("ij,ij->i", pred_probs, likelihoods) / np.einsum("ij,ij->i", usual, likelihoods)
        return bool(np.log(ratios, dtype=np.float64).sum() > min(priors.LEAST_SKILL, len(ratios) / 10))


class LabelLikelihood:
    """P(label y) = Σₖ pred_probs[k] · P(y | k), with pred_probs = softmax(Σ weight · score) + floor.

    The weights and the factor are fitted together. Vague scorers with few mistakes explain labels almost as
    well as sharp scorers with many, and taking turns would crawl along that ridge.
    """

    def __init__(
        self, scores: Floats, see_items: Floats, floor: Floats, votes: Votes, transition: Transition
    ) -> None:
        """`scores` is (scorers, objects, classes), and `floor` (objects, classes)."""
        self._scores, self._floor, self._votes, self._transition = scores, floor, votes, transition
        self._vote_scores = np.take(scores, votes.objects, axis=1).reshape(len(scores), -1)
        self._see_items, self._vote_floor = see_items, floor[votes.objects]
        self._factors, self._class_odds = transition.vote_factors(votes), transition.class_odds
        self._vote_odds = self._factors * transition.vote_odds(votes)
        self._total_odds = self._factors * self._class_odds

    def maximise(self, weights: Floats) -> Stacking:
        """Start from these weights."""
        # Past this factor, the typical class would get some wrong label more often than its own.
        most = max(1.0, 1 / float(np.median(self._transition.odds.max(axis=1))))
        factors = (np.log(_LEAST_FACTOR), np.log(most))
        best = self._minimise([*weights, 0], [*[(0, None)] * len(weights), factors])
        if (shortfall := self._shortfall(best[:-1])) > 1:
            lowest = shortfall * best[:-1] * self._see_items
            best = self._minimise([*lowest, best[-1]], [*((one, None) for one in lowest), factors])

        votes, weights, factor = self._votes, best[:-1].astype(np.float32), float(np.exp(best[-1]))
        logits, transition = np.tensordot(weights, self._scores, axes=1), self._transition.scaled(factor)
        pred_probs = softmax(logits) + self._floor
        evidence = np.einsum("ij,ij->i", pred_probs[votes.objects], transition.likelihoods(votes))
        log_evidence = votes.weights * np.log(evidence)
        return Stacking(
            weights, factor, votes, logits, pred_probs, transition.log_likelihoods(votes), log_evidence
        )

    def loss(self, parameters: Doubles) -> tuple[float, Doubles]:
        """The negative log posterior per vote and its gradient, at [*weights, log factor]."""
        votes, weights, factor = self._votes, parameters[:-1], np.float32(np.exp(parameters[-1]))
        scored = softmax((weights.astype(np.float32) @ self._vote_scores).reshape(votes.one_hot.shape))
        right = 1 / (1 + factor * self._total_odds)
        table = (votes.one_hot + factor * self._vote_odds) * right
        joint = (scored + self._vote_floor) * table
        evidence = joint.sum(axis=1)
        shares = (votes.weights / evidence)[:, None]
        by_scores = scored * (table - np.einsum("ij,ij->i", scored, table)[:, None]) * shares
        by_factor = np.vdot(joint * shares, right - votes.one_hot)

        odds, pseudo_labels = factor * self._class_odds.mean(), priors.PRIOR_WRONG + priors.PRIOR_RIGHT
        sight = weights @ self._see_items + 0.01
        prior = priors.PRIOR_WRONG * np.log(odds) - pseudo_labels * np.log1p(odds)
        prior += priors.WEIGHT_SHAPE * np.log(sight) - priors.WEIGHT_PENALTY * weights @ weights / 2
        prior_by_weights = priors.WEIGHT_SHAPE * self._see_items / sight - priors.WEIGHT_PENALTY * weights
        gradient = [
            *(self._vote_scores @ by_scores.ravel() + prior_by_weights),
            by_factor + priors.PRIOR_WRONG - pseudo_labels * odds / (1 + odds),
        ]
        value = votes.weights @ np.log(evidence, dtype=np.float64) + prior
        return -value / len(evidence), -np.array(gradient) / len(evidence)

    def _minimise(self, start: list[float], bounds: list[tuple[float, float | None]]) -> Doubles:
        options = {"maxiter": 25, "ftol": 1e-7}
        return np.asarray(
            minimize(self.loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
        )

    def _shortfall(self, weights: Doubles) -> float:
        """By what factor the margins are smaller than their own spread says that they should be.

        If every object is equally clear, the labels cannot tell vague scorers from random mistakes. But
        between Gaussian classes, calibrated margins have the mean 2·(mean / deviation)², whatever the labels.
        """
        leads = margins(np.tensordot(weights.astype(np.float32) * self._see_items, self._scores, axes=1))
        low, middle, high = np.quantile(leads, [0.16, 0.5, 0.84]).tolist()
        separation = middle / ((high - low) / 2 + 1e-9)
        return float(min(separation**2 - priors.CHANCE_SEPARATION, priors.MOST_MARGIN) / (middle + 1e-9))
