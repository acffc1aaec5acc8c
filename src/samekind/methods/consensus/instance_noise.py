"""People's mistakes: how many there are, though most of them pass for the encoder's own.

Two accounts of the held-out labels are compared. In both, a label is wrong with one probability ρ and the
class probabilities are π = softmax(s · logits), with ρ and s integrated out on a grid:

    random:       P(y | k) = ρ / (classes − 1)
    look-alike:   P(y | k) = ρ · π[y]^τ / Σ_{j ≠ k} π[j]^τ           (after Xia et al., NeurIPS 2020)

The look-alike ρ is the rate on the clear items, where a disagreement with the encoder must be the label's
fault. People err more on the others, but there the labels cannot show whose fault it is. With D the share of
labels that disagree with the encoder, they are taken to cause the same part of the rest as of the whole:

    rate = ρ + (D − ρ) · ρ / D

Whoever makes no plain mistakes is not presumed to make subtle ones, so the rate is capped at a multiple of
the random account's ρ. That is what keeps a clean collection of look-alike classes from being flagged.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import brentq
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_softmax, logsumexp

from samekind.arrays import Bools, Doubles, Floats, Ints, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.em import CrossFittedEM
from samekind.methods.statistics import margins

_SHARPNESSES = 2 ** np.linspace(-0.8, 1.2, 11)
_RATES = expit(np.linspace(-8, 3, 67))
_LOG_PRIOR = log_softmax(np.log(_RATES * (1 - _RATES)) / 2)
"""Jeffreys', on that grid."""


class _Account(NamedTuple):
    rate: float
    sharpness: float
    log_evidence: Doubles
    """(labels,). All three are posterior means."""


@dataclass(frozen=True)
class InstanceNoise:
    p_lookalike: float
    """The probability that mistakes follow the looks of the item."""
    rate: float
    """The share of wrong labels if they do."""
    most: float
    """The most that the share can be in any case."""
    sharpness: float
    disagreement: float

    @classmethod
    def fit(cls, em: CrossFittedEM, alike: Bools) -> Self:
        """`alike` marks the classes that cannot be told apart, as in `NoiseModel`."""
        logits, labels = _merged(*em.stacking.open_votes(), alike)
        if len(labels) == 0 or logits.shape[1] < 2:
            return cls(p_lookalike=0, rate=0, most=1, sharpness=1, disagreement=1e-6)
        one_hot = labels[:, None] == np.arange(logits.shape[1])
        tilted = softmax(np.float32(priors.TILT) * logits)
        own = tilted[one_hot][:, None]
        by_looks = ~one_hot * own / np.maximum(tilted.sum(axis=1, keepdims=True) - tilted, own)
        random, lookalike = _accounts(logits, one_hot, [~one_hot / np.float32(logits.shape[1] - 1), by_looks])

        # On unclear items the look-alike account also gains by covering for the encoder, so they count half.
        leads = margins(logits)
        gain = (lookalike.log_evidence - random.log_evidence) @ np.where(leads >= np.median(leads), 1, 0.5)
        p_lookalike = float(expit(priors.EVIDENCE_SLOPE * (gain - priors.LEAST_EVIDENCE)))
        p_lookalike *= (1 - em.transition.pattern) * _rises(
            ~alike[em.tally.predicted, em.votes.labels], em.tally.margins
        )
        disagreement = max(float(np.mean(logits.argmax(axis=1) != labels)), lookalike.rate)
        return cls(
            p_lookalike=p_lookalike,
            rate=lookalike.rate + (disagreement - lookalike.rate) * lookalike.rate / disagreement,
            most=priors.MOST_HIDDEN * random.rate,
            sharpness=lookalike.sharpness,
            disagreement=disagreement,
        )

    def coefficients(self, u: Doubles, v: Doubles) -> Doubles:
        """(a, b, c) of `NoiseModel`, from the votes' log odds. c brings the mean of p_wrong to the rate."""
        if len(u) == 0:
            return np.array([1.0, 0.0, 0.0])
        by_transition = float(expit(u).mean())
        rate = min(by_transition + self.p_lookalike * (self.rate - by_transition), self.most)
        # Even clean labels keep a graded doubt, which gives spot checks something to recalibrate.
        least = priors.LEAST_BLAME * self.disagreement
        p_random = (1 - self.p_lookalike) * min(rate / least, 1)
        rate = np.clip(rate, least, 1 - 1e-9)
        # The larger the labels' part in the disagreement, the more a disagreement says about its label.
        slope = np.interp(rate / self.disagreement, [0, 1], [priors.LEAST_SLOPE, 1]) * max(self.sharpness, 1)
        b = (1 - p_random) * slope / 2
        a = p_random + b
        c = brentq(lambda c: expit(a * u + b * v + c).mean() - rate, -200, 200, xtol=1e-3)
        return np.array([a, b, c])

    def calibration_spread(self, rate: float) -> float:
        """How far the log odds may be off. It grows with the disagreement that is put down to the encoder."""
        unexplained = np.log(max(self.disagreement / max(rate, 1e-9), 1))
        by_kind = self.p_lookalike * priors.LOOKALIKE_SPREAD + (1 - self.p_lookalike) * priors.RANDOM_SPREAD
        return float(by_kind + priors.SPREAD_GROWTH * unexplained)


def _merged(logits: Floats, labels: Ints, alike: Bools) -> tuple[Floats, Ints]:
    """The logits and the labels, with classes that cannot be told apart made one."""
    groups = connected_components(alike, directed=False)[1]
    order = np.argsort(groups, kind="stable")
    starts = np.searchsorted(groups[order], np.unique(groups))
    return np.logaddexp.reduceat(logits[:, order], starts, axis=1), groups[labels]


def _rises(disagrees: Bools, leads: Floats) -> float:
    """1, falling to 0 as the labels show that the clearest sixth disagree as often as the next third.

    Mistakes that go to look-alike classes, but on any item alike, need nothing added for the unclear items.
    """
    clarity = leads.argsort().argsort() / len(leads)
    groups = [disagrees[clarity >= 5 / 6], disagrees[(clarity >= 1 / 2) & (clarity < 5 / 6)]]
    counts = np.array([[group.sum(), (~group).sum()] for group in groups]) + 0.5
    clearest, later = np.log(counts[:, 0] / counts[:, 1])
    most = later - clearest + 2 * np.sqrt((1 / counts).sum())
    return float(np.interp(most, priors.RISE_RANGE, [0, 1]))


def _accounts(logits: Floats, one_hot: Bools, destinations: list[Floats]) -> list[_Account]:
    """Each of `destinations` is (labels, classes): the chance of that label, if that class is mistaken."""
    right = np.empty((len(_SHARPNESSES), 1, len(logits)), np.float32)
    wrong = np.empty((len(destinations), *right.shape), np.float32)
    for row, sharpness in enumerate(_SHARPNESSES.astype(np.float32)):
        pred_probs = softmax(sharpness * logits)
        right[row] = pred_probs[one_hot]
        wrong[:, row, 0] = [np.einsum("ij,ij->i", pred_probs, table) for table in destinations]
    accounts, rates = [], _RATES[:, None].astype(np.float32)
    for one in wrong:
        log_evidence = np.log((1 - rates) * right + rates * one)
        totals = log_evidence.sum(axis=2, dtype=np.float64) + _LOG_PRIOR
        posterior = np.exp(totals - logsumexp(totals))
        accounts.append(
            _Account(
                rate=float(posterior.sum(axis=0) @ _RATES),
                sharpness=float(posterior.sum(axis=1) @ _SHARPNESSES),
                log_evidence=np.tensordot(posterior, log_evidence, axes=2),
            )
        )
    return accounts
