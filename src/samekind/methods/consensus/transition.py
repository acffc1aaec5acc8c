"""The transition matrix P(label | true class), estimated from the expected counts of label errors.

It is held as odds. With k the true class, y the label, and g a factor for the label's domain:

    P(y | k) = ([k = y] + g · odds[k, y]) / (1 + g · Σ_j odds[k, j])

Each vote counts as an error with its posterior probability of being wrong, and that error is charged to its
likeliest other class. With r the overall error rate, the two models of noise are

    class-independent    odds[k, y] = r / (1 − r) · (y's share of the errors that labels other than k receive)
    class-conditional    odds[k, y] = (wrong[k] + α·r) / (right[k] + α·(1 − r))
                                      · (counts[k, y] + β · prior[k, y]) / (wrong[k] + β)

counts[k, y] is the number of errors from k to y, wrong[k] their sum, and right[k] the number of right labels
k. α is PSEUDO_COUNTS, and the Dirichlet concentration β is chosen by leave-one-out likelihood.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from samekind.arrays import Doubles, Floats, Ints
from samekind.methods.consensus import priors
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import label_likelihoods
from samekind.methods.statistics import group_sizes, margins, ranks_in_groups


class VoteStats:
    """The statistics of each vote from the last E-step, from which the transition matrix is estimated."""

    def __init__(self, count: int) -> None:
        self.p_wrong = np.zeros(count, np.float32)
        """The posterior probability that the label is wrong."""
        self.alternatives = np.zeros(count, np.int64)
        """The likeliest class other than the label."""
        self.predicted = np.zeros(count, np.int64)
        """The likeliest class before the label is seen."""
        self.margins = np.zeros(count, np.float32)
        """The log odds of the predicted class against the runner-up."""

    def record(self, votes: Votes, pred_probs: Floats, posterior: Floats) -> None:
        """Store the statistics of these votes, from two tables of (their objects, classes)."""
        others = posterior[votes.objects] * (1 - votes.one_hot)
        self.p_wrong[votes.numbers] = others.sum(axis=1)
        self.alternatives[votes.numbers] = (others - votes.one_hot).argmax(axis=1)
        self.predicted[votes.numbers] = pred_probs.argmax(axis=1)[votes.objects]
        self.margins[votes.numbers] = margins(np.log(pred_probs))[votes.objects]

    def margin_quantiles(self) -> Floats:
        """The quantile of each vote's margin among the votes that have the same predicted class."""
        ranks = ranks_in_groups(self.predicted, self.margins)
        return np.asarray((ranks + 0.5) / group_sizes(self.predicted), dtype=np.float32)


@dataclass(frozen=True)
class Transition:
    """A transition matrix, with a factor for each domain and a leave-one-out entry for each vote."""

    odds: Floats
    """(true class, label): the odds of that label against the right one, and 0 on the diagonal."""
    domain_factors: Floats
    """(domains,): each domain's factor g on the odds."""
    alternatives: Ints
    """(votes,): the class that each vote's error was charged to."""
    left_out_odds: Floats
    """(votes,): odds[alternative, label] as counted without that vote, so that it cannot support itself."""
    asymmetry: float = 0.0
    """From 0 to 1, how far each class's errors go to one label and not back, as in pair-flip noise."""

    @classmethod
    def uniform(cls, votes: Votes) -> Self:
        """The matrix in which half of the labels are wrong, and all wrong labels are equally likely."""
        odds = ((1 - np.eye(votes.class_count)) / (votes.class_count - 1)).astype(np.float32)
        others = (votes.labels + 1) % votes.class_count
        return cls(odds, np.ones(votes.domains.max() + 1, np.float32), others, odds[others, votes.labels])

    def scaled(self, factor: float) -> Self:
        """The matrix with all odds multiplied by `factor`."""
        return replace(self, odds=factor * self.odds, left_out_odds=factor * self.left_out_odds)

    @cached_property
    def class_odds(self) -> Floats:
        """(classes,): each class's odds of any wrong label."""
        return np.asarray(self.odds.sum(axis=1))

    def likelihoods(self, votes: Votes) -> Floats:
        """(votes, classes): P(the vote's label | class)."""
        return label_likelihoods(votes.one_hot, *self.vote_odds(votes))

    def log_likelihoods(self, votes: Votes) -> Floats:
        """(objects, classes): log P(the object's labels | class)."""
        return votes.per_object(np.log(self.likelihoods(votes) + 1e-30))

    def vote_odds(self, votes: Votes) -> tuple[Floats, Floats]:
        """g · odds[k, y] and g · Σ_j odds[k, j], both as (votes, classes). g is 0 for a reviewed label."""
        factors = (self.domain_factors[votes.domains] * ~votes.reviewed)[:, None]
        odds = self.odds.T[votes.labels]
        odds[np.arange(len(votes)), self.alternatives[votes.numbers]] = self.left_out_odds[votes.numbers]
        return factors * odds, factors * self.class_odds


def estimate_transition(votes: Votes, stats: VoteStats, similarity: Floats | None) -> Transition:
    """The matrix of class-conditional noise, or of class-independent noise if `similarity` is None.

    `similarity` holds the cosines between the classes. The class-conditional counts come mostly from votes
    with a large margin, as from anchor points, since elsewhere a disagreement may be the encoder's error.
    """
    weights = votes.weights * ~votes.reviewed
    if similarity is None:
        return _ErrorCounts(votes, stats, weights).class_independent()
    weights = weights * stats.margin_quantiles() ** priors.MARGIN_POWER
    return _ErrorCounts(votes, stats, weights).class_conditional(similarity)


class _ErrorCounts:
    """The expected label errors among weighted votes, and the two estimates that follow from them.

    A priori, a label receives errors in proportion to its frequency. So a rare label is not thought to
    collect many, and a rare class is not doubted for being rare.
    """

    def __init__(self, votes: Votes, stats: VoteStats, weights: Floats) -> None:
        self._votes = votes
        self._weights = weights
        self._alternatives = stats.alternatives.copy()
        self._errors = (weights * stats.p_wrong).astype(np.float64)
        total = weights.sum() + priors.PRIOR_WRONG + priors.PRIOR_RIGHT
        self._rate = (self._errors.sum() + priors.PRIOR_WRONG) / total
        self._frequencies = votes.label_counts + 0.5
        prior = priors.PSEUDO_COUNTS * self._frequencies / self._frequencies.sum()
        self._received = np.bincount(votes.labels, self._errors, votes.class_count) + prior
        by_other_labels = self._received.sum() - self._received
        self._destinations = (1 - np.eye(votes.class_count)) * self._received / by_other_labels[:, None]
        """(true class, label): where a class's errors go if that does not depend on the class."""

    def class_independent(self) -> Transition:
        labels = self._votes.labels
        odds = self._rate / (1 - self._rate) * self._destinations
        left_out_odds = odds[self._alternatives, labels] * (1 - self._errors / self._received[labels])
        return self._transition(odds, left_out_odds, asymmetry=0.0)

    def class_conditional(self, similarity: Floats) -> Transition:
        """The full matrix, whose prior favours similar classes unless the noise is asymmetric."""
        errors, cells = self._errors, (self._alternatives, self._votes.labels)
        counts = np.zeros_like(self._destinations)
        np.add.at(counts, cells, errors)
        asymmetry = _asymmetry(counts, errors)
        by_similarity = _destinations_by_similarity(counts, similarity, self._frequencies)
        prior = asymmetry * self._destinations + (1 - asymmetry) * by_similarity
        wrong = counts.sum(axis=1)
        rest_of_cell = np.maximum(counts[cells] - errors, 0)
        rest_of_row = np.maximum(wrong[self._alternatives] - errors, 0)

        def left_out(beta: float) -> Doubles:
            return np.asarray((rest_of_cell + beta * prior[cells]) / (rest_of_row + beta))

        beta = max(priors.CONCENTRATIONS, key=lambda beta: float(errors @ np.log(left_out(beta) + 1e-30)))
        right = np.bincount(self._votes.labels, self._weights - errors, len(counts))
        right += priors.PSEUDO_COUNTS * (1 - self._rate)
        pseudo_wrong = priors.PSEUDO_COUNTS * self._rate
        odds = ((wrong + pseudo_wrong) / right / (wrong + beta))[:, None] * (counts + beta * prior)
        left_out_odds = (rest_of_row + pseudo_wrong) / right[self._alternatives] * left_out(beta)
        return self._transition(odds, left_out_odds, asymmetry)

    def _transition(self, odds: Doubles, left_out_odds: Doubles, asymmetry: float) -> Transition:
        """These odds, with each domain's g: the odds ratio of its shrunk error rate to the overall one."""
        domains, rate = self._votes.domains, self._rate
        wrong = np.bincount(domains, self._errors) + priors.PSEUDO_COUNTS * rate
        rates = wrong / (np.bincount(domains, self._weights) + priors.PSEUDO_COUNTS)
        factors = (rates / (1 - rates) * (1 - rate) / rate).astype(np.float32)
        left_out = left_out_odds.astype(np.float32)
        return Transition(odds.astype(np.float32), factors, self._alternatives, left_out, asymmetry)


def _asymmetry(counts: Doubles, errors: Doubles) -> float:
    """From 0 to 1, by the chance that two errors on a class share a label, less that of opposite errors."""
    same = np.vdot(counts, counts) - np.vdot(counts, counts.T) - errors @ errors
    pairs = (counts.sum(axis=1) ** 2).sum() - errors @ errors
    return float(np.interp(same / (pairs + 1), priors.ASYMMETRY_RANGE, [0, 1]))


def _destinations_by_similarity(counts: Doubles, similarity: Floats, frequencies: Floats) -> Doubles:
    """(true class, label): where each class's errors go, under a log-linear model that all classes share.

        share[k, y] ∝ frequencies[y]^p · θ[floor(log2(y's rank in similarity to k))]

    θ is fitted by iterative proportional fitting, and p is the likeliest of FREQUENCY_POWERS. This gives a
    prior to a rare class, which has too few errors of its own.
    """
    others = 1 - np.eye(len(counts))
    ranks = np.argsort(np.argsort(np.where(others, -similarity, np.inf), axis=1), axis=1)
    bands = np.log2(ranks + 1).astype(np.int64)
    wrong = counts.sum(axis=1, keepdims=True)
    observed = np.bincount(bands.ravel(), counts.ravel())

    def fitted(shares: Doubles) -> Doubles:
        for _ in range(4):
            shares = shares / shares.sum(axis=1, keepdims=True)
            shares *= ((observed + 1) / (np.bincount(bands.ravel(), (wrong * shares).ravel()) + 1))[bands]
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    fits = (fitted(others * frequencies**power) for power in priors.FREQUENCY_POWERS)
    return max(fits, key=lambda shares: float(np.vdot(counts, np.log(shares + 1e-30))))
