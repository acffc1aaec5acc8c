"""Stacking under label noise: the scorers' weights and the noise level that best predict the held-out labels.

With w the weights, f a factor on all odds of the transition matrix, and y a held-out label:

    π = softmax(Σ_j w_j · score_j) + floor
    P(y) = Σ_k π[k] · ([k = y] + f · odds[k, y]) / (1 + f · Σ_l odds[k, l])

w ≥ 0 and f maximise Σ_y log P(y) plus the log prior

    WEIGHT_SHAPE · log(s) − Σ_j λ_j · w_j² / 2 + PRIOR_WRONG · log(r) + PRIOR_RIGHT · log(1 − r)

where s is the sum of the weights of the scorers that use the features, and r is the error rate at the
classes' mean odds. λ is WEIGHT_PENALTY for those scorers, and SIZE_PENALTY for the class sizes. EM estimates
the sizes itself, so under heavy noise a large weight on them lets a large class absorb a small one.

w and f are fitted jointly, because small weights with little noise explain the labels
almost as well as large weights with much, and coordinate ascent would be slow.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from samekind.arrays import Doubles, Floats, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.transition import Transition
from samekind.methods.consensus.votes import Votes
from samekind.methods.statistics import averaging, margins

_LEAST_FACTOR = 1e-4
_L_BFGS = {"maxiter": 25, "ftol": 1e-7}
"""The options of L-BFGS-B, which SciPy uses for a problem with bounds."""


@dataclass(frozen=True)
class Stacking:
    """The fitted w and f, and what they predict for the held-out objects."""

    weights: Floats
    """(scorers,): the weights w."""
    odds_factor: float
    """The factor f on all odds of the transition matrix."""
    votes: Votes
    """The held-out votes. The tables below have one row for each of their objects."""
    logits: Floats
    """(objects, classes): Σ_j w_j · score_j."""
    pred_probs: Floats
    """(objects, classes): π, the class probabilities before an object's own labels are seen."""
    log_likelihoods: Floats
    """(objects, classes): log P(the object's labels | class)."""
    log_evidence: Floats
    """(votes,): log P(y), times the vote's weight."""

    def accuracy(self) -> float:
        """The posterior probability that π's likeliest class is the true one, averaged over the objects."""
        posterior = softmax(np.log(self.pred_probs) + self.log_likelihoods)
        return float(np.take_along_axis(posterior, self.pred_probs.argmax(axis=1)[:, None], axis=1).mean())

    def beats_chance(self) -> bool:
        """Whether π predicts the labels better than the mean π of each label's domain does."""
        pred_probs = self.pred_probs[self.votes.objects]
        likelihoods = softmax(self.log_likelihoods[self.votes.objects])
        by_domain = averaging(np.unique(self.votes.domains, return_inverse=True)[1])
        chance = (by_domain.T > 0) @ (by_domain @ pred_probs)
        ratios = np.einsum("ij,ij->i", pred_probs, likelihoods) / np.einsum("ij,ij->i", chance, likelihoods)
        return bool(np.log(ratios, dtype=np.float64).sum() > min(priors.LEAST_LOG_RATIO, len(ratios) / 10))


class LabelLikelihood:
    """The objective above, as a function of w and log f.

    `scores` is (scorers, objects, classes), `floor` is (objects, classes), and `uses_features` is 1 for each
    scorer whose scores depend on the features.
    """

    def __init__(
        self, scores: Floats, uses_features: Floats, floor: Floats, votes: Votes, transition: Transition
    ) -> None:
        self._scores = scores
        self._uses_features = uses_features
        self._penalties = np.where(uses_features, priors.WEIGHT_PENALTY, priors.SIZE_PENALTY)
        self._floor = floor
        self._votes = votes
        self._transition = transition
        self._vote_scores = np.take(scores, votes.objects, axis=1).reshape(len(scores), -1)
        self._vote_floor = floor[votes.objects]
        self._label_odds, self._class_odds = transition.vote_odds(votes)

    def maximise(self, start: Floats) -> Stacking:
        """The best w and f, searched from the weights `start`, with margins no narrower than plausible."""
        # Past this factor, the typical class would get some wrong label more often than its own.
        most = max(1.0, 1 / float(np.median(self._transition.odds.max(axis=1))))
        factor_bounds = (np.log(_LEAST_FACTOR), np.log(most))

        def search(parameters: list[float], lowest: Doubles) -> Doubles:
            bounds = [*((weight, None) for weight in lowest), factor_bounds]
            best = scipy.optimize.minimize(self.loss, parameters, jac=True, bounds=bounds, options=_L_BFGS)
            return np.asarray(best.x)

        best = search([*start, 0], np.zeros(len(start)))
        if (shortfall := self._margin_shortfall(best[:-1])) > 1:
            lowest = shortfall * best[:-1] * self._uses_features
            best = search([*lowest, best[-1]], lowest)
        return self._predict(best[:-1].astype(np.float32), float(np.exp(best[-1])))

    def loss(self, parameters: Doubles) -> tuple[float, Doubles]:
        """The negative log posterior per vote and its gradient, at `parameters` = [*w, log f]."""
        votes, weights = self._votes, parameters[:-1]
        factor = np.float32(np.exp(parameters[-1]))
        probs = softmax((weights.astype(np.float32) @ self._vote_scores).reshape(votes.one_hot.shape))
        p_right = 1 / (1 + factor * self._class_odds)
        likelihoods = (votes.one_hot + factor * self._label_odds) * p_right
        joint = (probs + self._vote_floor) * likelihoods
        evidence = joint.sum(axis=1)
        d_evidence = (votes.weights / evidence)[:, None]
        d_logits = probs * (likelihoods - np.einsum("ij,ij->i", probs, likelihoods)[:, None]) * d_evidence
        d_factor = np.vdot(joint * d_evidence, p_right - votes.one_hot)

        odds = factor * self._transition.class_odds.mean()
        pseudo_counts = priors.PRIOR_WRONG + priors.PRIOR_RIGHT
        total = weights @ self._uses_features + 0.01
        log_prior = priors.PRIOR_WRONG * np.log(odds) - pseudo_counts * np.log1p(odds)
        log_prior += priors.WEIGHT_SHAPE * np.log(total) - self._penalties @ weights**2 / 2
        d_prior = priors.WEIGHT_SHAPE * self._uses_features / total - self._penalties * weights
        d_weights = self._vote_scores @ d_logits.ravel() + d_prior
        d_factor = d_factor + priors.PRIOR_WRONG - pseudo_counts * odds / (1 + odds)
        value = votes.weights @ np.log(evidence, dtype=np.float64) + log_prior
        return -value / len(votes), -np.append(d_weights, d_factor) / len(votes)

    def _predict(self, weights: Floats, factor: float) -> Stacking:
        votes, transition = self._votes, self._transition.scaled(factor)
        logits = np.tensordot(weights, self._scores, axes=1)
        pred_probs = softmax(logits) + self._floor
        evidence = np.einsum("ij,ij->i", pred_probs[votes.objects], transition.likelihoods(votes))
        log_likelihoods, log_evidence = transition.log_likelihoods(votes), votes.weights * np.log(evidence)
        return Stacking(weights, factor, votes, logits, pred_probs, log_likelihoods, log_evidence)

    def _margin_shortfall(self, weights: Doubles) -> float:
        """The factor by which the median margin falls short of a lower bound that needs no labels.

        If all objects are equally easy, the labels cannot tell small weights from uniform noise. But between
        Gaussian classes, calibrated margins have the mean 2·z², where z is their mean over their standard
        deviation. The bound is a cautious z² − CHANCE_SEPARATION, with z estimated from quantiles.
        """
        margin = margins(np.tensordot(weights.astype(np.float32) * self._uses_features, self._scores, axes=1))
        low, median, high = np.quantile(margin, [0.16, 0.5, 0.84]).tolist()
        z = median / ((high - low) / 2 + 1e-9)
        return float(min(z**2 - priors.CHANCE_SEPARATION, priors.MOST_MARGIN) / (median + 1e-9))
