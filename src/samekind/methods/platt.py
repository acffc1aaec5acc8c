"""Platt scaling of a classifier's margin, which gives the probability that its likeliest class is right.

With m the gap between an item's two largest logits,

    confidence = sigmoid(slope · m + intercept)

The two coefficients are fitted to leave-one-out logits. True classes are unknown, so each item's target is
the posterior probability of the class that it was given by those logits. One temperature on all logits is not
enough: among a hundred classes, even the best one leaves a calibration error of 7 to 9 points.

Reference: Platt (1999), "Probabilistic outputs for support vector machines".
"""

import numpy as np
import scipy
from scipy.special import expit

from samekind.arrays import Doubles, Floats
from samekind.methods.statistics import margins

NO_SCALING = np.empty(0, dtype=np.float32)
"""The coefficients of a classifier whose own probabilities have been calibrated in another way."""

_PRIOR = np.array([1.0, 0.0])
"""The coefficients without evidence. They leave the softmax of two classes as it is."""

_BOUNDS = [(0, None), (None, 0)]
"""Confidence cannot fall as the margin grows, and of two tied classes one is right at most half the time."""


def fit_platt(logits: Floats, posterior: Floats) -> Floats:
    """The slope and the intercept with the least cross-entropy. Both tables are (items, classes)."""
    design = np.column_stack([margins(logits), np.ones(len(logits))])
    p_right = posterior[np.arange(len(logits)), logits.argmax(axis=1)]

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        log_odds, moved = design @ coefficients, coefficients - _PRIOR
        cross_entropy = np.logaddexp(0, log_odds).sum() - p_right @ log_odds
        return cross_entropy + moved @ moved / 2, (expit(log_odds) - p_right) @ design + moved

    return np.asarray(scipy.optimize.minimize(loss, _PRIOR, jac=True, bounds=_BOUNDS).x, dtype=np.float32)


def platt_confidence(probabilities: Floats, coefficients: Floats) -> Doubles:
    """The probability that each row's likeliest class is right. It is never below that of a guess.

    `probabilities` is (items, classes), and `coefficients` is (items, 2).
    """
    logits = np.log(probabilities + np.finfo(np.float32).tiny, dtype=np.float64)
    slopes, intercepts = coefficients.T
    return np.asarray(np.maximum(expit(slopes * margins(logits) + intercepts), 1 / probabilities.shape[1]))
