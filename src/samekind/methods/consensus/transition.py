"""The transition matrix: how often each class is given each wrong label."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from samekind.arrays import Doubles, Floats, Ints
from samekind.methods.consensus import priors
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import label_likelihoods
from samekind.methods.statistics import margins, ranks_in_groups


class Tally:
    """What an E-step found of each vote. The transition matrix is counted from this alone."""

    def __init__(self, count: int) -> None:
        self.p_wrong = np.zeros(count, np.float32)
        self.rivals = np.zeros(count, np.int64)
        """The likeliest class other than the label."""
        self.predicted = np.zeros(count, np.int64)
        """The likeliest class before the label is seen."""
        self.margins = np.zeros(count, np.float32)
        """The log odds of that class against the runner-up."""

    def record(self, votes: Votes, pred_probs: Floats, posterior: Floats) -> None:
        """Both tables are (objects, classes)."""
        others = posterior[votes.objects] * (1 - votes.one_hot)
        self.p_wrong[votes.numbers] = others.sum(axis=1)
        self.rivals[votes.numbers] = (others - votes.one_hot).argmax(axis=1)
        self.predicted[votes.numbers] = pred_probs.argmax(axis=1)[votes.objects]
        self.margins[votes.numbers] = margins(np.log(pred_probs))[votes.objects]

    def clarity(self) -> Floats:
        """From 0 to 1, by each vote's rank in margin among those that are predicted as its class."""
        sizes = np.bincount(self.predicted)[self.predicted]
        return np.asarray((ranks_in_groups(self.predicted, self.margins) + 0.5) / sizes, dtype=np.float32)


@dataclass(frozen=True)
class Transition:
    odds: Floats
    """(true class, label): the odds of that label against the right one, and 0 on the diagonal."""
    domain_factors: Floats
    """(domains,): each domain's factor on the odds."""
    rivals: Ints
    rival_odds: Floats
    """(votes,): for each vote's rival class, the odds of its label as counted without that vote."""
    pattern: float = 0.0
    """From 0 to 1: how far each class's mistakes go one way, to one label, as by a slip in a form."""

    @classmethod
    def uniform(cls, votes: Votes) -> Self:
        """Half of the labels are wrong, and any wrong label is as likely as another."""
        odds = ((1 - np.eye(votes.class_count)) / (votes.class_count - 1)).astype(np.float32)
        rivals = (votes.labels + 1) % votes.class_count
        return cls(odds, np.ones(votes.domains.max() + 1, np.float32), rivals, odds[rivals, votes.labels])

    def scaled(self, factor: float) -> Self:
        return replace(self, odds=factor * self.odds, rival_odds=factor * self.rival_odds)

    @cached_property
    def class_odds(self) -> Floats:
        """(classes,): the odds of any wrong label."""
        return np.asarray(self.odds.sum(axis=1))

    def likelihoods(self, votes: Votes) -> Floats:
        """(votes, classes): P(the vote's label | class)."""
        factors = self.vote_factors(votes)
        return label_likelihoods(votes.one_hot, factors * self.vote_odds(votes), factors * self.class_odds)

    def log_likelihoods(self, votes: Votes) -> Floats:
        """(objects, classes): log P(the object's labels | class)."""
        return votes.per_object(np.log(self.likelihoods(votes) + 1e-30))

    def vote_odds(self, votes: Votes) -> Floats:
        """(votes, true class): the odds of each vote's label. No vote is evidence for its own mistake."""
        odds = self.odds.T[votes.labels]
        odds[np.arange(len(votes)), self.rivals[votes.numbers]] = self.rival_odds[votes.numbers]
        return np.asarray(odds)

    def vote_factors(self, votes: Votes) -> Floats:
        """(votes, 1): the factor of each vote's domain, and 0 for a reviewed label."""
        return np.asarray(self.domain_factors[votes.domains] * ~votes.reviewed)[:, None]


def estimate_transition(votes: Votes, tally: Tally, closeness: Floats | None) -> Transition:
    """Class-conditional if `closeness` says how alike each two classes look, and else class-independent."""
    classes, weights = votes.class_count, votes.weights * ~votes.reviewed
    if closeness is not None:
        # On a member that is hard to tell, a disagreement may as well be the encoder's fault.
        weights = weights * tally.clarity() ** priors.CLARITY_POWER
    own = (weights * tally.p_wrong).astype(np.float64)
    rate = (own.sum() + priors.PRIOR_WRONG) / (weights.sum() + priors.PRIOR_WRONG + priors.PRIOR_RIGHT)
    cells, uses = (tally.rivals, votes.labels), votes.uses + 0.5
    others = 1 - np.eye(classes)

    # Mistakes land on a label about as often as it is used, until the counts say otherwise. So a label
    # that is hardly used is not collecting many, and a rare class is not doubted for being rare.
    landed = np.bincount(votes.labels, own, classes) + priors.PSEUDO_COUNTS * uses / uses.sum()
    anywhere = others * landed / (landed.sum() - landed)[:, None]
    pattern = 0.0
    if closeness is None:
        odds = rate / (1 - rate) * anywhere
        rival_odds = odds[cells] * (1 - own / landed[votes.labels])
    else:
        counts = np.zeros((classes, classes))
        np.add.at(counts, cells, own)
        pattern = _pattern(counts, own)
        # Beside a pattern, mistakes between look-alike classes are more likely the encoder's.
        prior = pattern * anywhere + (1 - pattern) * _by_closeness(counts, closeness, uses)
        wrong, right = counts.sum(axis=1), np.bincount(votes.labels, weights - own, classes)
        rest, rest_of_row = np.maximum(counts[cells] - own, 0), np.maximum(wrong[tally.rivals] - own, 0)

        def left_out(strength: float) -> Doubles:
            return np.asarray((rest + strength * prior[cells]) / (rest_of_row + strength))

        strength = max(priors.STRENGTHS, key=lambda one: float(own @ np.log(left_out(one) + 1e-30)))
        pseudo_wrong, right = priors.PSEUDO_COUNTS * rate, right + priors.PSEUDO_COUNTS * (1 - rate)
        odds = ((wrong + pseudo_wrong) / right / (wrong + strength))[:, None] * (counts + strength * prior)
        rival_odds = (rest_of_row + pseudo_wrong) / right[tally.rivals] * left_out(strength)

    wrong, counted = np.bincount(votes.domains, own), np.bincount(votes.domains, weights)
    rates = (wrong + priors.PSEUDO_COUNTS * rate) / (counted + priors.PSEUDO_COUNTS)
    factors = rates / (1 - rates) * (1 - rate) / rate
    return Transition(
        odds.astype(np.float32),
        factors.astype(np.float32),
        tally.rivals.copy(),
        rival_odds.astype(np.float32),
        pattern,
    )


def _pattern(counts: Doubles, own: Doubles) -> float:
    """From the chance that two mistakes on a class have the same label, less that of the reverse one."""
    same = np.vdot(counts, counts) - np.vdot(counts, counts.T) - own @ own
    pairs = (counts.sum(axis=1) ** 2).sum() - own @ own
    return float(np.interp(same / (pairs + 1), priors.PATTERN_RANGE, [0, 1]))


def _by_closeness(counts: Doubles, closeness: Floats, uses: Floats) -> Doubles:
    """Where each class's mistakes would go if it behaved like all classes together.

    A rare class shows no pattern of its own. But the counts of all classes show how often one is mistaken
    for its nearest class, its second or third nearest, and so on in bands that double, and how much a
    label's use draws mistakes.
    """
    others = 1 - np.eye(len(counts))
    ranks = np.argsort(np.argsort(np.where(others, -closeness, np.inf), axis=1), axis=1)
    bands = np.log2(ranks + 1).astype(np.int64)
    wrong, seen = counts.sum(axis=1, keepdims=True), np.bincount(bands.ravel(), counts.ravel())

    def fitted(shares: Doubles) -> Doubles:
        for _ in range(4):  # iterative proportional fitting
            shares = shares / shares.sum(axis=1, keepdims=True)
            shares *= ((seen + 1) / (np.bincount(bands.ravel(), (wrong * shares).ravel()) + 1))[bands]
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    fits = (fitted(others * uses**power) for power in priors.POPULARITIES)
    return max(fits, key=lambda shares: float(np.vdot(counts, np.log(shares + 1e-30))))
