"""People's mistakes: how many there are, though most of them pass for the encoder's own.

Three accounts of the held-out labels are compared. In each, a label is wrong with one probability ρ and the
class probabilities are π = softmax(s · logits), with ρ and s integrated out on a grid:

    P(y | k) = ρ · π[y]^τ / Σ_{j ≠ k} π[j]^τ

The tilt τ is 0 in the random account, TILT in the look-alike one, and half of that in the mixed one.

The look-alike ρ is about the rate on the clear items. With D the share of labels that disagree with the
encoder, the encoder errs on D − ρ of all items, and on the cube of that among the clear ones. People err
more on unclear items, where the labels cannot show whose fault a disagreement is. So if disagreement rises
on less clear items, the rate is extrapolated, by a rule that is empirical:

    x = (ρ − (D − ρ)³) / D
    rate = D · (1 − (1 − x)^EXTRAPOLATION_POWER)

Whoever makes no plain mistakes is not presumed to make subtle ones, so the rate is capped at a multiple of
the random account's ρ, or at the disagreement on the clearest tenth of the items if that is more. That
keeps clean labels of look-alike classes from being flagged.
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

_SHARPNESSES = 2 ** np.linspace(-0.8, 1.2, 31)
_RATES = expit(np.linspace(-8, 3, 111))
_LOG_PRIOR = log_softmax(np.log(_RATES * (1 - _RATES)) / 2 - _RATES / priors.USUAL_RATE)
"""Jeffreys' on that grid, times an exponential, so that a few labels cannot claim a high rate."""


class _Account(NamedTuple):
    rate: float
    sharpness: float
    log_evidence: Doubles
    """(labels,). These three are posterior means."""
    least_rate: float
    """The lowest decile of the rate's posterior."""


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
    p_extrapolated: float
    """The probability that the rate allows for subtle mistakes."""

    @classmethod
    def fit(cls, em: CrossFittedEM, alike: Bools) -> Self:
        """`alike` marks the classes that cannot be told apart, as in `NoiseModel`."""
        logits, labels = _merged(*em.stacking.open_votes(), alike)
        if len(labels) == 0 or logits.shape[1] < 2:
            return cls(p_lookalike=0, rate=0, most=1, sharpness=1, disagreement=1e-6, p_extrapolated=0)
        one_hot = labels[:, None] == np.arange(logits.shape[1])
        random, mixed, lookalike = _accounts(logits, one_hot, [0, priors.TILT / 2, priors.TILT])

        # On unclear items a tilt also gains by covering for the encoder, so they count half.
        leads = margins(logits)
        weights = np.where(leads >= np.median(leads), 1, 0.5)
        gains = (
            np.array([account.log_evidence - random.log_evidence for account in (mixed, lookalike)]) @ weights
        )
        log_odds = priors.EVIDENCE_SLOPE * (gains - [priors.LEAST_MIXED_EVIDENCE, priors.LEAST_EVIDENCE])
        shares = np.exp(log_softmax(log_odds))

        disagrees = logits.argmax(axis=1) != labels
        disagreement = max(float(disagrees.mean()), lookalike.rate)
        plain = max(lookalike.rate - (disagreement - lookalike.rate) ** 3, 0) / disagreement
        rises = _rises(~alike[em.tally.predicted, em.votes.labels], em.tally.margins)
        extrapolated = disagreement * (1 - (1 - plain) ** (1 + rises * (priors.EXTRAPOLATION_POWER - 1)))
        p_lookalike = float(expit(logsumexp(log_odds))) * (1 - em.transition.pattern)
        # Among many classes, mistakes may all go to near ones, and then show on the clearest items alone.
        on_clearest = float(disagrees[leads >= np.quantile(leads, 0.9)].mean())
        most = max(priors.MOST_HIDDEN * random.least_rate, on_clearest)
        if em.conditional and 2 * random.rate > on_clearest:
            # Beside random mistakes with no pattern, what a full matrix adds is the encoder's confusions.
            most = min(most, random.rate + max(p_lookalike, em.transition.pattern))
        return cls(
            p_lookalike=p_lookalike,
            rate=float(shares @ [mixed.rate, extrapolated]),
            most=most,
            sharpness=float(shares @ [mixed.sharpness, lookalike.sharpness]),
            disagreement=disagreement,
            p_extrapolated=p_lookalike * float(shares[1]) * rises,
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
        by_kind = np.interp(self.p_extrapolated, [0, 1], [priors.RANDOM_SPREAD, priors.LOOKALIKE_SPREAD])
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


def _destinations(logits: Floats, one_hot: Bools, tilt: float) -> Floats:
    """(labels, classes): the chance of that label, if that class is mistaken."""
    tilted = softmax(np.float32(tilt) * logits)
    own = tilted[one_hot][:, None]
    return np.asarray(~one_hot * own / np.maximum(tilted.sum(axis=1, keepdims=True) - tilted, own))


def _accounts(logits: Floats, one_hot: Bools, tilts: list[float]) -> list[_Account]:
    destinations = [_destinations(logits, one_hot, tilt) for tilt in tilts]
    right = np.empty((len(_SHARPNESSES), len(logits)), np.float32)
    wrong = np.empty((len(destinations), *right.shape), np.float32)
    for row, sharpness in enumerate(_SHARPNESSES.astype(np.float32)):
        pred_probs = softmax(sharpness * logits)
        right[row] = pred_probs[one_hot]
        wrong[:, row] = [np.einsum("ij,ij->i", pred_probs, table) for table in destinations]
    return [_integrated(right, one) for one in wrong]


def _integrated(right: Floats, wrong: Floats) -> _Account:
    """Both are (sharpnesses, labels): the chance of each label if it is right, and if it is wrong."""
    rates = _RATES[:, None].astype(np.float32)

    def log_evidence(row: int) -> Floats:
        return np.asarray(np.log((1 - rates) * right[row] + rates * wrong[row]))

    totals = np.array([log_evidence(row).sum(axis=1, dtype=np.float64) for row in range(len(right))])
    posterior = np.exp(totals + _LOG_PRIOR - logsumexp(totals + _LOG_PRIOR))
    likely = np.flatnonzero(posterior.sum(axis=1) > 1e-6).tolist()
    return _Account(
        rate=float(posterior.sum(axis=0) @ _RATES),
        sharpness=float(posterior.sum(axis=1) @ _SHARPNESSES),
        log_evidence=np.sum([posterior[row] @ log_evidence(row) for row in likely], axis=0),
        least_rate=float(np.interp(0.1, posterior.sum(axis=0).cumsum(), _RATES)),
    )
