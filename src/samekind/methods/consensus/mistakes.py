"""How labels go wrong: how often in each domain and class, and into which other class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.methods.consensus.votes import Votes
from samekind.methods.statistics import clearly_better, ranks_in_groups

PRIOR_WRONG, PRIOR_RIGHT = 0.5, 1.5
"""Imagined labels, which keep the rate of mistakes off 0 and 1."""

# Shrinkage, in imagined labels. The pairs are for a class's rate and its destinations, strongest first.
_STRENGTHS = [(rate, destination) for destination in (30.0, 10.0, 3.0, 1.0) for rate in (1000.0, 30.0)]
_DOMAIN_STRENGTH = 30.0
LABEL_STRENGTH = 30.0


@dataclass(frozen=True)
class Mistakes:
    """The odds of a wrong label against the right one. They are 0 where the two are the same."""

    odds: Floats
    """(true class, given label)."""
    vote_odds: Floats
    """(votes, true class): the column of `odds` for each vote's label, counted without that vote."""
    carelessness: Floats
    """(votes, 1): the factor on the odds in each vote's domain; 0 for a reviewed label."""


def scattered_mistakes(votes: Votes, beliefs: Floats) -> Mistakes:
    """Mistakes that do not depend on the true class. `beliefs` is (votes, classes)."""
    counts = _Counts(votes, beliefs, votes.weights)
    odds = counts.rate / (1 - counts.rate)
    return counts.mistakes(odds * counts.anywhere, odds * counts.vote_anywhere)


def systematic_mistakes(votes: Votes, beliefs: Floats, looks: Floats) -> Mistakes:
    """Mistakes with a rate and a pattern for each class, counted mostly on its clearest members.

    On a member that is hard to tell, a disagreement may as well be the encoder's fault. The counts are shrunk
    toward scattered mistakes until that clearly harms the prediction of the labels from `looks`.
    """
    counts = _Counts(votes, beliefs, votes.weights * clarity(*leaders(looks)))
    rate, own, own_wrong = counts.rate, counts.own, counts.own_wrong
    confusions = own_wrong.T @ votes.given
    wrong = own_wrong.sum(axis=0)
    right = own.sum(axis=0) - wrong
    others_wrong = np.maximum(wrong - own_wrong, 0)
    others_right = np.maximum(right - (own - own_wrong), 0)
    others_confusions = np.maximum(confusions.T[votes.labels] - own_wrong, 0)

    def shrunk(by_rate: float, by_destination: float) -> Mistakes:
        def odds(wrong: Floats, right: Floats, confusions: Floats, anywhere: Floats) -> Floats:
            class_odds = (wrong + by_rate * rate) / (right + by_rate * (1 - rate))
            return np.asarray(
                class_odds * (confusions + by_destination * anywhere) / (wrong + by_destination)
            )

        return counts.mistakes(
            odds(wrong[:, None], right[:, None], confusions, counts.anywhere),
            odds(others_wrong, others_right, others_confusions, counts.vote_anywhere),
        )

    def log_evidence(mistakes: Mistakes) -> Floats:
        table = (votes.given + mistakes.vote_odds) / (1 + mistakes.odds.sum(axis=1))
        return np.asarray(counts.weights * np.log(np.einsum("ij,ij->i", table, looks) + 1e-30))

    evidence = {strengths: log_evidence(shrunk(*strengths)) for strengths in _STRENGTHS}
    best = max(evidence.values(), key=lambda values: float(values.sum()))
    return shrunk(*next(key for key, values in evidence.items() if not clearly_better(best, values)))


class _Counts:
    """What both kinds of mistake count alike."""

    def __init__(self, votes: Votes, beliefs: Floats, weights: Floats) -> None:
        self._votes = votes
        self.weights = weights * ~votes.reviewed
        self.own = beliefs * self.weights[:, None]
        self.own_wrong = self.own * (1 - votes.given)
        self._mistaken = self.own_wrong.sum(axis=1)
        self.rate = rate_of_mistakes(self._mistaken.sum(), self.weights.sum())

        # Mistakes land on a label about as often as it is used, until the counts say otherwise. So a label
        # that is hardly used is not collecting many, and a rare class is not doubted for being rare.
        uses = votes.weights @ votes.given
        landed = self._mistaken @ votes.given + LABEL_STRENGTH * uses / uses.sum()
        elsewhere = np.maximum(landed.sum() - landed, 1e-9)
        self.anywhere = landed / elsewhere[:, None]
        landed_here = np.maximum(landed[votes.labels] - self._mistaken, 1e-9)[:, None]
        self.vote_anywhere = landed_here / np.maximum(elsewhere - self._mistaken[:, None], landed_here)

    def mistakes(self, odds: Floats, vote_odds: Floats) -> Mistakes:
        votes = self._votes
        wrong, counted = (np.bincount(votes.domains, weights) for weights in (self._mistaken, self.weights))
        factors = carelessness(wrong, counted, self.rate)[votes.domains] * ~votes.reviewed
        return Mistakes(
            (odds * (1 - np.eye(len(odds)))).astype(np.float32),
            (vote_odds * (1 - votes.given)).astype(np.float32),
            factors[:, None],
        )


def rate_of_mistakes(wrong: float, counted: float) -> float:
    return (wrong + PRIOR_WRONG) / (counted + PRIOR_WRONG + PRIOR_RIGHT)


def carelessness(wrong: NDArray[Any], counted: NDArray[Any], rate: float) -> Floats:
    """Each domain's odds of a mistake, from its counts, over the odds of all domains together."""
    rates = (wrong + _DOMAIN_STRENGTH * rate) / (counted + _DOMAIN_STRENGTH)
    return np.asarray(rates / (1 - rates) * (1 - rate) / rate, dtype=np.float32)


def leaders(looks: Floats) -> tuple[Ints, Floats]:
    """Each row's likeliest class, and its lead over the runner-up."""
    runner_up, best = np.partition(looks, -2, axis=1)[:, -2:].T
    return looks.argmax(axis=1), -runner_up / best


def clarity(classes: Ints, lead: Floats) -> Floats:
    """From 0 to 1, by each row's rank in `lead` among those that look like its class."""
    shares = (ranks_in_groups(classes, lead) + 0.5) / np.bincount(classes)[classes]
    return np.asarray(shares, dtype=np.float32) ** 3
