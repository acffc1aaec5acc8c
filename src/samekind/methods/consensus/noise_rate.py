"""The estimate of the noise rate, under a model of instance-dependent label noise.

The transition matrix implies a rate of its own. But people err on hard items, toward the classes that those
resemble, and a transition matrix mistakes most such errors for errors of the encoder.
`InstanceNoise.noise_rate` combines the matrix's rate with the one that is estimated here, in three steps.
The scorers are the stacked classifiers of `scorers.py`, and a vote is one label of one object.

1. Three hypotheses are fitted to the held-out labels. In each, π = softmax(s · logits) holds an item's class
   probabilities, a label is wrong with probability ρ, and the true class k gets the wrong label y with

       P(y | k) = ρ · π[y]^τ / Σ_{j ≠ k} π[j]^τ

   The exponent τ is 0 for uniform noise, INSTANCE_EXPONENT for strong dependence on the instance, and half
   of that for weak dependence. The rate ρ and the logit scale s are integrated out on a grid.

2. Under strong dependence, ρ is about the rate on the items with a large margin, and is extrapolated to all
   items. With D the share of labels that disagree with the scorers, and q = EXTRAPOLATION_POWER:

       x = (ρ − (D − ρ)³) / D
       rate = D · (1 − (1 − x)^q)

   The rule is empirical. The encoder errs on D − ρ of all items, and on about the cube of that where the
   margin is large. q falls to 1 if labels disagree no more often where the margin is smaller.

3. The rate is capped by the rules in `_rate_cap`, so that clean labels of similar classes are not flagged.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import scipy
from scipy.special import expit, log_softmax, logsumexp

from samekind.arrays import Bools, Doubles, Floats, Ints, one_hot, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.em import CrossFittedEM
from samekind.methods.consensus.stacking import Stacking
from samekind.methods.statistics import margins

_LOGIT_SCALES = 2 ** np.linspace(-0.8, 1.2, 31)
"""The grid of s."""
_RATES = expit(np.linspace(-8, 3, 111))
"""The grid of ρ."""
_LOG_PRIOR = log_softmax(np.log(_RATES * (1 - _RATES)) / 2 - _RATES / priors.RATE_PRIOR_SCALE)
"""The prior of ρ is Jeffreys' times an exponential, so that a few labels cannot support a high rate."""


class _Hypothesis(NamedTuple):
    """A summary of the posterior over ρ and s, for one value of τ."""

    rate: float
    """The posterior mean of ρ."""
    logit_scale: float
    """The posterior mean of s."""
    log_likelihoods: Doubles
    """(labels,): the posterior mean of each label's log likelihood."""
    lowest_rate: float
    """The first decile of ρ."""


@dataclass(frozen=True)
class InstanceNoise:
    """What the held-out labels say about instance-dependent noise."""

    probability: float
    """The probability that the noise is instance-dependent."""
    rate: float
    """The share of wrong labels if it is."""
    cap: float
    """An upper bound on the share of wrong labels, whatever the kind of noise."""
    logit_scale: float
    """s, the factor on the logits that fits best if the noise is instance-dependent."""
    disagreement: float
    """D, the share of labels that disagree with the scorers."""
    p_extrapolated: float
    """The probability that the noise is instance-dependent and that its rate was extrapolated."""

    @classmethod
    def fit(cls, em: CrossFittedEM, alike: Bools) -> Self:
        """Fit the model to EM's held-out labels. `alike` marks the indistinguishable classes."""
        logits, labels = _unreviewed_votes(em.stacking, alike)
        if len(labels) == 0 or logits.shape[1] < 2:
            return cls(probability=0, rate=0, cap=1, logit_scale=1, disagreement=1e-6, p_extrapolated=0)
        uniform, weak, strong = _fit_hypotheses(logits, labels)
        margin = margins(logits)
        log_odds = _log_odds_against_uniform(uniform, weak, strong, margin)
        shares = np.exp(log_softmax(log_odds))
        probability = float(expit(logsumexp(log_odds))) * (1 - em.transition.asymmetry)

        disagrees = logits.argmax(axis=1) != labels
        disagreement = max(float(disagrees.mean()), strong.rate)
        rise = _disagreement_rise(~alike[em.vote_stats.predicted, em.votes.labels], em.vote_stats.margins)
        x = max(strong.rate - (disagreement - strong.rate) ** 3, 0) / disagreement
        extrapolated = disagreement * (1 - (1 - x) ** (1 + rise * (priors.EXTRAPOLATION_POWER - 1)))
        return cls(
            probability=probability,
            rate=float(shares @ [weak.rate, extrapolated]),
            cap=_rate_cap(em, uniform, probability, disagrees[margin >= np.quantile(margin, 0.9)]),
            logit_scale=float(shares @ [weak.logit_scale, strong.logit_scale]),
            disagreement=disagreement,
            p_extrapolated=probability * float(shares[1]) * rise,
        )

    def noise_rate(self, u: Doubles) -> float:
        """The estimated share of wrong labels. `u` holds their log odds under the transition matrix alone."""
        by_transition = float(expit(u).mean())
        return min(by_transition + self.probability * (self.rate - by_transition), self.cap)

    def coefficients(self, u: Doubles, v: Doubles) -> Doubles:
        """The (a, b, c) of `NoiseModel`, for which the mean of p_wrong over these votes is the noise rate.

        `u` and `v` are the log odds that a label is wrong, after and before the label itself is seen.
        (a, b) is (1, 0) for noise that the transition matrix describes, and (slope, slope) / 2 for
        instance-dependent noise. The slope grows with the share of the disagreement that is due to the
        labels. The rate has a floor, so that even clean labels have a graded p_wrong to be recalibrated.
        """
        if len(u) == 0:
            return np.array([1.0, 0.0, 0.0])
        rate = self.noise_rate(u)
        floor = priors.LEAST_ERROR_SHARE * self.disagreement
        p_transition = (1 - self.probability) * min(rate / floor, 1)
        rate = np.clip(rate, floor, 1 - 1e-9)
        slope = np.interp(rate / self.disagreement, [0, 1], [priors.LEAST_SLOPE, 1]) * max(
            self.logit_scale, 1
        )
        b = (1 - p_transition) * slope / 2
        a = p_transition + b
        c = scipy.optimize.brentq(lambda c: expit(a * u + b * v + c).mean() - rate, -200, 200, xtol=1e-3)
        return np.array([a, b, c])

    def calibration_spread(self, rate: float) -> float:
        """How far the log odds of p_wrong may be off. It grows with the ratio of disagreement to `rate`."""
        unexplained = np.log(max(self.disagreement / max(rate, 1e-9), 1))
        base = np.interp(self.p_extrapolated, [0, 1], [priors.BASE_SPREAD, priors.EXTRAPOLATED_SPREAD])
        return float(base + priors.SPREAD_GROWTH * unexplained)


def _unreviewed_votes(stacking: Stacking, alike: Bools) -> tuple[Floats, Ints]:
    """The logits and labels of the held-out votes that may be wrong. Indistinguishable classes are merged."""
    votes = stacking.votes
    groups = scipy.sparse.csgraph.connected_components(alike, directed=False)[1]
    order = np.argsort(groups, kind="stable")
    starts = np.searchsorted(groups[order], np.unique(groups))
    logits = stacking.logits[votes.objects[~votes.reviewed]]
    return np.logaddexp.reduceat(logits[:, order], starts, axis=1), groups[votes.labels[~votes.reviewed]]


def _fit_hypotheses(logits: Floats, labels: Ints) -> list[_Hypothesis]:
    """The fits under uniform noise, weak dependence and strong dependence, in that order."""
    is_label = one_hot(labels, logits.shape[1]) > 0
    exponents = (0, priors.INSTANCE_EXPONENT / 2, priors.INSTANCE_EXPONENT)
    flips = [_flip_probabilities(logits, is_label, exponent) for exponent in exponents]
    if_right = np.empty((len(_LOGIT_SCALES), len(logits)), np.float32)
    if_wrong = np.empty((len(exponents), *if_right.shape), np.float32)
    for row, scale in enumerate(_LOGIT_SCALES.astype(np.float32)):
        pred_probs = softmax(scale * logits)
        if_right[row] = pred_probs[is_label]
        if_wrong[:, row] = [np.einsum("ij,ij->i", pred_probs, table) for table in flips]
    return [_integrate(if_right, table) for table in if_wrong]


def _flip_probabilities(logits: Floats, is_label: Bools, exponent: float) -> Floats:
    """(labels, classes): P(y | k) / ρ for the given label y and each other class k, and 0 for k = y."""
    powers = softmax(np.float32(exponent) * logits)
    of_label = powers[is_label][:, None]
    return np.asarray(~is_label * of_label / np.maximum(powers.sum(axis=1, keepdims=True) - powers, of_label))


def _integrate(if_right: Floats, if_wrong: Floats) -> _Hypothesis:
    """The posterior over the grid of s and ρ.

    The arguments are (scales, labels): each label's probability if it is right, and if it is wrong.
    """
    rates = _RATES[:, None].astype(np.float32)

    def log_likelihoods(row: int) -> Floats:
        return np.asarray(np.log((1 - rates) * if_right[row] + rates * if_wrong[row]))

    totals = np.array([log_likelihoods(row).sum(axis=1, dtype=np.float64) for row in range(len(if_right))])
    posterior = np.exp(totals + _LOG_PRIOR - logsumexp(totals + _LOG_PRIOR))
    likely = np.flatnonzero(posterior.sum(axis=1) > 1e-6).tolist()
    return _Hypothesis(
        rate=float(posterior.sum(axis=0) @ _RATES),
        logit_scale=float(posterior.sum(axis=1) @ _LOGIT_SCALES),
        log_likelihoods=np.sum([posterior[row] @ log_likelihoods(row) for row in likely], axis=0),
        lowest_rate=float(np.interp(0.1, posterior.sum(axis=0).cumsum(), _RATES)),
    )


def _log_odds_against_uniform(
    uniform: _Hypothesis, weak: _Hypothesis, strong: _Hypothesis, margin: Floats
) -> Doubles:
    """The log odds of weak dependence and of strong dependence, each against uniform noise.

    Items with a margin below the median count half, since there τ > 0 also fits the encoder's own errors.
    """
    weights = np.where(margin >= np.median(margin), 1, 0.5)
    gains = (np.array([weak.log_likelihoods, strong.log_likelihoods]) - uniform.log_likelihoods) @ weights
    return np.asarray(priors.EVIDENCE_SLOPE * (gains - [priors.WEAK_THRESHOLD, priors.STRONG_THRESHOLD]))


def _disagreement_rise(disagrees: Bools, margin: Floats) -> float:
    """How far the rate is extrapolated, from 0 to 1, by whether disagreement rises as the margin falls.

    The sixth of the votes with the largest margins is compared with the next third. The result is 0 only if
    the log odds ratio of disagreement is still small with two standard errors added.
    """
    quantiles = margin.argsort().argsort() / len(margin)
    groups = [disagrees[quantiles >= 5 / 6], disagrees[(quantiles >= 1 / 2) & (quantiles < 5 / 6)]]
    counts = np.array([[group.sum(), (~group).sum()] for group in groups]) + 0.5
    top_sixth, next_third = np.log(counts[:, 0] / counts[:, 1])
    upper_bound = next_third - top_sixth + 2 * np.sqrt((1 / counts).sum())
    return float(np.interp(upper_bound, priors.RISE_RANGE, [0, 1]))


def _rate_cap(em: CrossFittedEM, uniform: _Hypothesis, p_instance: float, top_disagrees: Bools) -> float:
    """An upper bound on the noise rate. `top_disagrees` covers the tenth of votes with the largest margins.

    1. Labels without obvious errors are presumed to have few subtle ones. So the cap is a multiple of the
       lowest plausible rate of uniform noise.
    2. The cap is at least the disagreement on the top tenth. Among many classes, all errors may go to similar
       classes, and then they show only there.
    3. If uniform noise explains more than half of that disagreement, whatever a full transition matrix adds
       is the encoder's confusion. Then the cap is at most the uniform rate, plus the probability that the
       noise is instance-dependent or asymmetric.
    """
    top_disagreement = float(top_disagrees.mean())
    cap = max(priors.CAP_FACTOR * uniform.lowest_rate, top_disagreement)
    if em.conditional and 2 * uniform.rate > top_disagreement:
        return min(cap, uniform.rate + max(p_instance, em.transition.asymmetry))
    return cap
