"""Bayesian Platt scaling of `p_wrong` by people's reviews, and a range for the share of wrong labels.

The fit gives item i a probability p_i that its label is wrong. With σ the logistic function:

    x_i = logit(ε + (1 − 2ε)·p_i)                  ε = CLIP
    P(label i is wrong) = σ(a + b·x_i)
    a ~ Student t(SHIFT_DEGREES, scale s)          s is the method's `calibration_spread`
    log b ~ Normal(0, (SLOPE_SPREAD·s)²)

Reviews that were chosen by p_i, or by lot, need no correction. Those chosen by their outcome do, as when
someone marks only the wrong rows. As in a case-control study, that choice offsets the logit:

    P(review i finds the label wrong) = δ + (1 − 2δ)·σ(a + b·x_i + g·(1 − c_i))          δ = SLIP

The coverage c_i is the share of i's neighbours that were reviewed too, in the spot-check order or in the
order of doubt, whichever gives more. Where nothing was passed over, nothing was chosen. The bias g is
integrated out. It is 0 with probability UNBIASED, +∞ or −∞ with probability ONE_OUTCOME each, and otherwise
log-uniform in size. With probability SPLIT_BIAS, flagged and unflagged items each have a g of their own.

The posterior of (a, b) is computed on a grid, and averaged in log odds:

    p'_i = σ(E[a] + exp(E[log b])·x_i)

Averaging the probabilities instead would pull every p_i toward ½ at the first review, whatever it said.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from samekind.arrays import Bools, Doubles, Ints

DEFAULT_SPREAD = 1.0
"""For a method that does not say how far its log odds may be off."""

SHIFT_DEGREES = 4
"""The heavy tails let a few dozen reviews overrule a method that was too sure of its calibration."""

SLOPE_SPREAD = 0.3
"""The standard deviation of log b, for each unit of the spread."""

CLIP = 0.001
"""No verdict is taken to be surer than this."""

SLIP = 0.005
"""The share of reviews that are mistaken, so that one slip of the hand does not move every verdict."""

UNBIASED = 0.1
"""The prior probability that items were passed over whatever their outcome."""

ONE_OUTCOME = 0.25
"""The prior probability that only wrong labels were marked, and again that only right ones were."""

SPLIT_BIAS = 0.3
"""The prior probability that flagged items were chosen otherwise than the rest, as by marking surprises."""

FEWEST_IN_A_RUN = 10
"""A shorter run of reviews at the head of an order may be luck, and is not taken for full coverage."""

MOST_IN_A_BIN = 100
"""Reviews of like doubt and coverage count as no more than this, since two parameters fit only roughly."""

SAMPLING_FLOOR = 0.1
"""A spot check draws an item with weight sqrt(p(1 − p)) plus this, so that sure verdicts are checked too."""

RANGE_MASS = 0.9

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
"""In log odds."""
_LEAST_GAP = 2.0**-7
_LEAST_SPREAD = 0.01
_SLAB = np.outer([-1, 1], np.geomspace(0.35, 32, 14)).ravel().tolist()
_INFINITE = 1e12
_BIAS_PRIOR = {0.0: UNBIASED, _INFINITE: ONE_OUTCOME, -_INFINITE: ONE_OUTCOME} | dict.fromkeys(
    _SLAB, (1 - UNBIASED - 2 * ONE_OUTCOME) / len(_SLAB)
)


class Evidence(NamedTuple):
    """One row for each review."""

    p_wrong: Doubles
    """As the fit had it."""
    wrong: Bools
    coverage: Doubles
    objects: Ints
    """Reviews that share a number count as one."""


@dataclass(frozen=True)
class Calibration:
    """A distribution over the shift a and the slope b, on a grid.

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
        bins = _ReviewBins.of(evidence)
        logits = self._logits(bins.logits)
        by_bias = np.stack([bins.log_likelihoods(logits, bias) for bias in _BIAS_PRIOR])
        log_prior = np.log(list(_BIAS_PRIOR.values()))
        shared = np.logaddexp.reduce(log_prior[:, None] + by_bias.sum(axis=2))
        split = np.logaddexp.reduce(log_prior[:, None, None] + by_bias).sum(axis=1)
        log_likelihoods = np.logaddexp(np.log1p(-SPLIT_BIAS) + shared, np.log(SPLIT_BIAS) + split)
        log_weights = np.log(self.weights) + log_likelihoods
        weights = np.exp(log_weights - log_weights.max())
        return type(self)(self.shifts, self.slopes, weights / weights.sum(), has_evidence=True)

    def apply(self, p_wrong: Doubles) -> Doubles:
        """The recalibrated probabilities, in the same order of doubt. Without reviews, the very same."""
        if not self.has_evidence:
            return p_wrong
        shift, slope = self.weights @ self.shifts, np.exp(self.weights @ np.log(self.slopes))
        return _sigmoid(shift + slope * _clipped_logits(p_wrong))

    def noise_range(
        self, p_wrong: Doubles, objects: Ints, label_count: int, estimate: float
    ) -> tuple[float, float]:
        """An interval for the share of `label_count` labels that are wrong, widened to hold `estimate`.

        `p_wrong` is the fit's, for those of the labels that are still in question. Labels that share a number
        in `objects` are right or wrong together, which widens the range.
        """
        logits = _clipped_logits(p_wrong)
        bins, sizes, centres = _binned(np.rint(logits / _BIN_WIDTH), logits)
        # The clip is taken out again, or no large collection could be thought free of wrong labels.
        chances = np.clip((_sigmoid(self._logits(centres)) - CLIP) / (1 - 2 * CLIP), 0, 1)
        variances = (chances * (1 - chances)) @ np.bincount(bins, np.bincount(objects)[objects])
        normal = [NormalDist().inv_cdf((point + 0.5) / _NORMAL_POINTS) for point in range(_NORMAL_POINTS)]
        counts = (chances @ sizes)[:, None] + np.outer(np.sqrt(variances), normal)
        tail, weights = (1 - RANGE_MASS) / 2, np.repeat(self.weights, _NORMAL_POINTS)
        ends = np.quantile(counts.ravel(), [tail, 1 - tail], weights=weights, method="inverted_cdf")
        low, high = np.clip(ends.round(), 0, len(p_wrong)) / label_count * _RANGE_STEPS
        return min(math.floor(low) / _RANGE_STEPS, estimate), max(math.ceil(high) / _RANGE_STEPS, estimate)

    def _logits(self, fitted: Doubles) -> Doubles:
        """a + b·x. Shapes: (bins,) -> (grid, bins)."""
        return self.shifts[:, None] + np.outer(self.slopes, fitted)


def spot_check_order(ids: Ints, p_wrong: Doubles) -> Ints:
    """Rows in the order of a weighted draw without replacement. Each item's lot depends on its id alone."""
    # SplitMix64, which gives the same lots on every machine and in every version of NumPy.
    bits = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    lots = (((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) + 0.5) / 2**53
    weights = np.sqrt(np.maximum(p_wrong * (1 - p_wrong), 0)) + SAMPLING_FLOOR
    return np.argsort(-np.log(lots) / weights, kind="stable")


def coverage(reviewed: Bools, *orders: Ints) -> Doubles:
    """For each reviewed row, the share of its neighbours that were reviewed, in the order that gives most.

    People work from the head of an order. The stretch that they worked through is the head in which reviewed
    rows most outnumber the others, and its rows are each other's neighbours. A later row's neighbours are all
    the rows up to it. A row that an order leaves out does not count in it.
    """
    shares = np.zeros(len(reviewed))
    for order in orders:
        if not (in_order := reviewed[order]).any():
            continue
        so_far, places = in_order.cumsum(), np.flatnonzero(in_order)
        worked = (2 * so_far - np.arange(len(order))).argmax() + 1
        ends = np.maximum(places + 1, min(max(worked, FEWEST_IN_A_RUN), len(order)))
        shares[order[places]] = np.maximum(shares[order[places]], so_far[ends - 1] / ends)
    return np.asarray(shares[reviewed])


@dataclass(frozen=True)
class _ReviewBins:
    """Reviews counted by doubt and coverage, so that the cost does not grow with their number."""

    logits: Doubles
    gaps: Doubles
    """1 − coverage."""
    wrong: Doubles
    """(bins, 2): the reviews that found the label wrong, among unflagged items and among flagged ones."""
    right: Doubles

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        logits, gaps = _clipped_logits(evidence.p_wrong), 1 - evidence.coverage
        levels = np.where(gaps > 0, np.rint(np.log2(np.maximum(gaps, _LEAST_GAP))), 1)
        # Complex keys sort by both parts, and rounding up keeps the two sides of p = ½ apart.
        bins, sizes, centres = _binned(np.ceil(logits / _BIN_WIDTH) + 1j * levels, logits)
        weights = 1 / np.bincount(evidence.objects)[evidence.objects]
        weights *= np.minimum(1, MOST_IN_A_BIN / np.bincount(bins, weights))[bins]
        sides = np.column_stack([centres <= 0, centres > 0]).astype(np.float64)
        return cls(
            logits=centres,
            gaps=np.bincount(bins, gaps) / sizes,
            wrong=sides * np.bincount(bins, weights * evidence.wrong)[:, None],
            right=sides * np.bincount(bins, weights * ~evidence.wrong)[:, None],
        )

    def log_likelihoods(self, logits: Doubles, bias: float) -> Doubles:
        """Of the unflagged items' reviews and of the flagged ones'. Shapes: (grid, bins) -> (grid, 2)."""
        found_wrong = SLIP + (1 - 2 * SLIP) * _sigmoid(logits + bias * self.gaps)
        return np.asarray(np.log(found_wrong) @ self.wrong + np.log(1 - found_wrong) @ self.right)


def _binned(keys: np.ndarray, logits: Doubles) -> tuple[Ints, Ints, Doubles]:
    """Each row's bin, and each bin's size and mean logit. Rows with equal keys share a bin."""
    _, bins, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return bins, sizes, np.bincount(bins, logits) / sizes


def _clipped_logits(p_wrong: Doubles) -> Doubles:
    """Squeezed rather than cut off, so that the surest verdicts keep their order."""
    squeezed = CLIP + (1 - 2 * CLIP) * p_wrong
    return np.asarray(np.log(squeezed / (1 - squeezed)))


def _sigmoid(logits: Doubles) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -100, 100))))
