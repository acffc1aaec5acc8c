"""Bayesian Platt scaling of `p_wrong` by people's reviews, and a range for the share of wrong labels.

The fit gives item i a probability p_i that its label is wrong. With σ the logistic function, a the shift
and b the slope:

    x_i = logit(ε + (1 − 2ε)·p_i)                  ε = CLIP
    P(label i is wrong) = σ(a + b·x_i)
    a ~ Student t(SHIFT_DEGREES, scale s)          s is the method's `calibration_spread`
    log b ~ Normal(0, (SLOPE_SPREAD·s)²)

Reviews that were selected by p_i, or at random, need no correction. Those selected by their outcome do, as
when someone marks only the wrong rows. As in a case-control study, a selection bias g offsets the logit:

    P(review i finds the label wrong) = δ + (1 − 2δ)·σ(a + b·x_i + g·(1 − c_i))          δ = REVIEW_ERROR

The coverage c_i is the share of the rows around i that were reviewed too, in the spot-check order or in the
order of p, whichever gives more. Where no row was skipped, c_i = 1 and there is no bias. g is integrated out:
it is 0 with probability UNBIASED, +∞ or −∞ with probability ONE_OUTCOME each, and otherwise log-uniform in
size. With probability SPLIT_BIAS, the items with p above ½ have another g than those below.

The posterior of (a, b) is computed on a grid, and averaged in log odds:

    p'_i = σ(E[a] + exp(E[log b])·x_i)

Averaging the probabilities instead would pull every p_i toward ½ at the first review, whatever it said.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit, ndtri

from samekind.arrays import Bools, Doubles, Ints
from samekind.methods.statistics import group_sizes

DEFAULT_SPREAD = 1.0
"""The scale s for a method that does not state how far its log odds may be off."""

SHIFT_DEGREES = 4
"""The degrees of freedom of a's prior. Heavy tails let a few dozen reviews overrule too small a scale."""

SLOPE_SPREAD = 0.3
"""The standard deviation of log b, for each unit of the spread."""

CLIP = 0.001
"""ε, which keeps every probability at least this far from 0 and 1."""

REVIEW_ERROR = 0.005
"""δ, the share of reviews that are themselves wrong. It keeps one such review from moving every verdict."""

UNBIASED = 0.1
"""The prior probability that items were skipped whatever their outcome."""

ONE_OUTCOME = 0.25
"""The prior probability that only wrong labels were marked, and again that only right ones were."""

SPLIT_BIAS = 0.3
"""The prior probability that flagged items were selected by another rule than the unflagged ones."""

FEWEST_IN_A_RUN = 10
"""A shorter run of reviews at the head of an order may be chance, and does not count as full coverage."""

MOST_IN_A_BIN = 100
"""The reviews in one bin count as no more than this many, since two parameters fit only roughly."""

SAMPLING_FLOOR = 0.1
"""A spot check draws an item with weight sqrt(p(1 − p)) plus this, so that sure verdicts are checked too."""

RANGE_MASS = 0.9
"""The probability that the range holds the true share of wrong labels."""

WIDE_RANGE = 0.05
"""Where the range is wider than this, a spot check is recommended."""

_RANGE_STEPS = 200
"""A range is rounded outward to half a percent, since its ends are no surer than that."""
_SHIFT_POINTS = 101
_LARGEST_SHIFT = 10.0
_SLOPE_POINTS = 21
_SLOPE_DEVIATIONS = 3.5
_NORMAL_POINTS = 40
_BIN_WIDTH = 0.5
"""The width of a bin of x, in log odds."""
_LEAST_GAP = 2.0**-7
_LEAST_SPREAD = 0.01
_FINITE_BIASES = np.outer([-1, 1], np.geomspace(0.35, 32, 14)).ravel().tolist()
_INFINITE = 1e12
_BIAS_PRIOR = {0.0: UNBIASED, _INFINITE: ONE_OUTCOME, -_INFINITE: ONE_OUTCOME}
"""The prior probability of each value of g."""
_BIAS_PRIOR |= dict.fromkeys(_FINITE_BIASES, (1 - UNBIASED - 2 * ONE_OUTCOME) / len(_FINITE_BIASES))


class Evidence(NamedTuple):
    """What the reviews found. Every field has one entry for each review."""

    p_wrong: Doubles
    """The probability that the fit gave for the label's being wrong."""
    wrong: Bools
    """Whether the review found the label wrong."""
    coverage: Doubles
    """c_i, as the function `coverage` computes it."""
    objects: Ints
    """The reviewed item's object. The reviews of one object count as one."""


@dataclass(frozen=True)
class Calibration:
    """A distribution over the shift a and the slope b, on a grid.

    Here the fit gave 50 labels a probability of 0.1 of being wrong, and reviews find 20 of them wrong:

    >>> prior = Calibration.prior(spread=1.0)
    >>> checks = Evidence(np.full(50, 0.1), np.arange(50) < 20, np.ones(50), np.arange(50))
    >>> prior.given(checks).apply(np.array([0.1])).round(1).tolist()
    [0.4]
    """

    shifts: Doubles
    slopes: Doubles
    weights: Doubles
    """The probability of each point of the grid."""
    has_evidence: bool = False

    @classmethod
    def prior(cls, spread: float) -> Self:
        """The distribution before any review, for the scale s = `spread`."""
        spread = max(spread, _LEAST_SPREAD)
        # Steps that grow with the shift resolve a narrow peak, and still reach far into the tails.
        steps = np.linspace(-1, 1, _SHIFT_POINTS) * np.arcsinh(_LARGEST_SHIFT / spread)
        density = (1 + np.sinh(steps) ** 2 / SHIFT_DEGREES) ** (-(SHIFT_DEGREES + 1) / 2)
        deviations = np.linspace(-_SLOPE_DEVIATIONS, _SLOPE_DEVIATIONS, _SLOPE_POINTS)
        weights = np.outer(density * np.cosh(steps), np.exp(-(deviations**2) / 2)).ravel()
        shifts = np.repeat(spread * np.sinh(steps), _SLOPE_POINTS)
        slopes = np.tile(np.exp(SLOPE_SPREAD * spread * deviations), _SHIFT_POINTS)
        return cls(shifts, slopes, weights / weights.sum())

    def given(self, evidence: Evidence) -> Self:
        """The posterior after these reviews."""
        if len(evidence.wrong) == 0:
            return self
        bins = _ReviewBins(evidence)
        logits = self._logits(bins.logits)
        by_bias = np.stack([bins.log_likelihoods(logits, bias) for bias in _BIAS_PRIOR])
        log_prior = np.log(list(_BIAS_PRIOR.values()))
        shared = np.logaddexp.reduce(log_prior[:, None] + by_bias.sum(axis=2))
        split = np.logaddexp.reduce(log_prior[:, None, None] + by_bias).sum(axis=1)
        log_likelihoods = np.logaddexp(np.log1p(-SPLIT_BIAS) + shared, np.log(SPLIT_BIAS) + split)
        log_weights = np.log(self.weights) + log_likelihoods
        weights = np.exp(log_weights - log_weights.max())
        return replace(self, weights=weights / weights.sum(), has_evidence=True)

    def apply(self, p_wrong: Doubles) -> Doubles:
        """The recalibrated probabilities, which keep their order. Without reviews they are unchanged."""
        if not self.has_evidence:
            return p_wrong
        shift, slope = self.weights @ self.shifts, np.exp(self.weights @ np.log(self.slopes))
        return np.asarray(expit(shift + slope * _clipped_logits(p_wrong)))

    def noise_range(
        self, p_wrong: Doubles, objects: Ints, label_count: int, estimate: float
    ) -> tuple[float, float]:
        """An interval for the share of `label_count` labels that are wrong, widened to hold `estimate`.

        `p_wrong` holds the fit's probabilities for the labels that are not reviewed. Labels of one object are
        right or wrong together, which widens the range. At each point of the grid, the number of wrong labels
        is approximated as normal, and the range holds RANGE_MASS of that mixture.
        """
        logits = _clipped_logits(p_wrong)
        bins, sizes, centres = _binned(np.rint(logits / _BIN_WIDTH), logits)
        # The clip is taken out again, or no large collection could be thought free of wrong labels.
        chances = np.clip((expit(self._logits(centres)) - CLIP) / (1 - 2 * CLIP), 0, 1)
        variances = (chances * (1 - chances)) @ np.bincount(bins, group_sizes(objects))
        normal = ndtri((np.arange(_NORMAL_POINTS) + 0.5) / _NORMAL_POINTS)
        counts = (chances @ sizes)[:, None] + np.outer(np.sqrt(variances), normal)
        tail = (1 - RANGE_MASS) / 2
        weights = np.repeat(self.weights, _NORMAL_POINTS)
        ends = np.quantile(counts.ravel(), [tail, 1 - tail], weights=weights, method="inverted_cdf")
        low, high = np.clip(ends.round(), 0, len(p_wrong)) / label_count * _RANGE_STEPS
        return min(math.floor(low) / _RANGE_STEPS, estimate), max(math.ceil(high) / _RANGE_STEPS, estimate)

    def _logits(self, fitted: Doubles) -> Doubles:
        """The logits a + b·x at each point of the grid. Shapes: (bins,) -> (grid, bins)."""
        return self.shifts[:, None] + np.outer(self.slopes, fitted)


def spot_check_order(ids: Ints, p_wrong: Doubles) -> Ints:
    """The rows in the order of a weighted random draw without replacement.

    An item's random number is the SplitMix64 hash of its id. So it does not depend on the other items, the
    machine or the version of NumPy.
    """
    bits = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    uniform = (((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) + 0.5) / 2**53
    weights = np.sqrt(np.maximum(p_wrong * (1 - p_wrong), 0)) + SAMPLING_FLOOR
    return np.argsort(-np.log(uniform) / weights, kind="stable")


def coverage(reviewed: Bools, *orders: Ints) -> Doubles:
    """For each reviewed row, the share of the rows around it that were reviewed, in the best of the orders.

    People review from the head of an order. The prefix that they worked through is taken to be the one in
    which reviewed rows most outnumber the others. A row in that prefix has the prefix's share, and a later
    row has the share among all rows up to it. A row that an order omits does not count in that order.

    >>> order = np.arange(100)
    >>> coverage((order < 10) | (order == 43), order).tolist()[-2:]
    [1.0, 0.25]
    """
    shares = np.zeros(len(reviewed))
    for order in orders:
        if not (in_order := reviewed[order]).any():
            continue
        so_far, places = in_order.cumsum(), np.flatnonzero(in_order)
        prefix = (2 * so_far - np.arange(len(order))).argmax() + 1
        ends = np.maximum(places + 1, min(max(prefix, FEWEST_IN_A_RUN), len(order)))
        shares[order[places]] = np.maximum(shares[order[places]], so_far[ends - 1] / ends)
    return np.asarray(shares[reviewed])


class _ReviewBins:
    """The reviews counted in bins of x and of coverage, so that the cost does not grow with their number."""

    def __init__(self, evidence: Evidence) -> None:
        logits, gaps = _clipped_logits(evidence.p_wrong), 1 - evidence.coverage
        levels = np.where(gaps > 0, np.rint(np.log2(np.maximum(gaps, _LEAST_GAP))), 1)
        # A complex key holds both numbers. Rounding up keeps the two sides of p = ½ in different bins.
        bins, sizes, self.logits = _binned(np.ceil(logits / _BIN_WIDTH) + 1j * levels, logits)
        self._gaps = np.bincount(bins, gaps) / sizes
        weights = 1 / group_sizes(evidence.objects)
        weights *= np.minimum(1, MOST_IN_A_BIN / np.bincount(bins, weights))[bins]
        sides = np.column_stack([self.logits <= 0, self.logits > 0])
        self._wrong = sides * np.bincount(bins, weights * evidence.wrong)[:, None]
        self._right = sides * np.bincount(bins, weights * ~evidence.wrong)[:, None]

    def log_likelihoods(self, logits: Doubles, bias: float) -> Doubles:
        """The log likelihood of the reviews with p up to ½, and of those above, under the selection bias g.

        `logits` holds a + b·x. Shapes: (grid, bins) -> (grid, 2).
        """
        found_wrong = REVIEW_ERROR + (1 - 2 * REVIEW_ERROR) * expit(logits + bias * self._gaps)
        return np.asarray(np.log(found_wrong) @ self._wrong + np.log(1 - found_wrong) @ self._right)


def _binned(keys: np.ndarray, logits: Doubles) -> tuple[Ints, Ints, Doubles]:
    """Each row's bin, and each bin's size and mean logit. Rows with equal keys share a bin."""
    _, bins, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return bins, sizes, np.bincount(bins, logits) / sizes


def _clipped_logits(p_wrong: Doubles) -> Doubles:
    """The logits x. Probabilities are shrunk toward ½, not cut off, so that extreme ones keep their order."""
    return np.asarray(logit(CLIP + (1 - 2 * CLIP) * p_wrong))
