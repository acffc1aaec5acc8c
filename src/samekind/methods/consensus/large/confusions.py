"""How labels go wrong, from counts over all the objects.

Among a thousand classes most pairs are never confused, and a rare class shows no pattern of its own. So each
class's counts are shrunk toward what all classes do: how often they are mistaken for their nearest class,
their second nearest, and so on.
"""

import numpy as np
from scipy.special import gammaln

from samekind.arrays import Doubles, Floats, Ints
from samekind.methods.consensus.mistakes import LABEL_STRENGTH, Mistakes, carelessness, rate_of_mistakes
from samekind.methods.consensus.votes import Votes

_RATE_STRENGTH = 30.0
_STRENGTHS = (1.0, 3.0, 10.0, 30.0, 100.0, 1000.0)
_MOST_ODDS = 0.8
"""A class is given its own label more often than any other."""

_POPULARITIES = (0.0, 0.5, 1.0)
"""Powers of a label's use, to which the mistakes that land on it may be in proportion."""


class Confusions:
    def __init__(self, votes: Votes) -> None:
        self._uses = np.bincount(votes.labels, votes.weights, votes.class_count) + 0.5
        self._counts = np.zeros((votes.class_count, votes.class_count), order="F")
        self._by_domain = np.zeros((2, votes.domains.max() + 1))

    def count(self, votes: Votes, beliefs: Floats, clarity: Floats) -> None:
        """Add a block's votes, mostly the clear ones: on the others, a disagreement may be the encoder's."""
        weights = votes.weights * ~votes.reviewed * clarity[votes.objects]
        used = np.unique(votes.labels)
        self._counts.T[used] += votes.by_label(weights)[used] @ beliefs
        wrong = weights * (1 - beliefs[votes.objects, votes.labels])
        self._by_domain += [np.bincount(votes.domains, w, self._by_domain.shape[1]) for w in (wrong, weights)]

    def settle(self, closeness: Floats | None) -> None:
        """From the counts to the odds.

        `closeness` says how alike each two classes look. Without it, mistakes do not depend on the class.
        """
        others = 1 - np.eye(len(self._counts))
        mistaken, right = self._counts * others, self._counts.diagonal()[:, None]
        rate = rate_of_mistakes(mistaken.sum(), self._counts.sum())
        if closeness is None:
            landed = others * (mistaken.sum(axis=0) + LABEL_STRENGTH * self._uses / self._uses.sum())
            odds = rate / (1 - rate) * landed / landed.sum(axis=1, keepdims=True)
        else:
            wrong = mistaken.sum(axis=1, keepdims=True)
            ranks = np.argsort(np.argsort(np.where(others, -closeness, np.inf), axis=1), axis=1)
            bands = np.log2(ranks + 1).astype(np.int64)
            priors = [_by_band(mistaken, bands, others * self._uses**power) for power in _POPULARITIES]
            prior = max(priors, key=lambda one: float(np.vdot(mistaken, np.log(one + 1e-30))))
            strength = max(_STRENGTHS, key=lambda one: _log_evidence(mistaken, one * prior + 1e-30))
            class_odds = (wrong + _RATE_STRENGTH * rate) / (right + _RATE_STRENGTH * (1 - rate))
            odds = class_odds * (mistaken + strength * prior) / (wrong + strength)
        self.odds = np.minimum(odds, _MOST_ODDS).astype(np.float32)
        self._carelessness = carelessness(self._by_domain[0], self._by_domain[1], rate)

    def mistakes(self, votes: Votes) -> Mistakes:
        factors = self._carelessness[votes.domains] * ~votes.reviewed
        return Mistakes(self.odds, self.odds.T[votes.labels], factors[:, None])


def _by_band(mistaken: Doubles, bands: Ints, shares: Doubles) -> Doubles:
    """Where each class's mistakes go, if that depends only on `shares` and on a factor for each band."""
    wrong, seen = mistaken.sum(axis=1, keepdims=True), np.bincount(bands.ravel(), mistaken.ravel())
    for _ in range(4):
        shares = shares / shares.sum(axis=1, keepdims=True)
        shares *= ((seen + 1) / (np.bincount(bands.ravel(), (wrong * shares).ravel()) + 1))[bands]
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _log_evidence(counts: Doubles, imagined: Doubles) -> float:
    """Of each row of counts, under a Dirichlet prior. Counts of less than a whole mistake are left out."""
    counts = np.round(counts)
    seen, totals = counts > 0, imagined.sum(axis=1)
    by_cell = gammaln(counts[seen] + imagined[seen]) - gammaln(imagined[seen])
    return float(by_cell.sum() - (gammaln(counts.sum(axis=1) + totals) - gammaln(totals)).sum())
