"""The fitted model of label noise: a transition matrix, followed by a logistic correction.

It gives the verdicts of the default method, both in the fit and on items that are added later. The fit
estimates the matrix in `consensus/transition.py`, and the noise rate in `consensus/noise_rate.py`.

Let y be an item's label, k its true class, π its class probabilities given the features alone, and
odds[k, y] the odds of the label y against the right label k. Then

    P(y | k) = ([k = y] + odds[k, y]) / (1 + Σ_j odds[k, j])
    posterior[k] ∝ π[k] · P(y | k)
    u = logit(1 − posterior[y])
    v = logit(1 − π[y])
    logit(p_wrong) = a·u + b·v + c

The coefficients (a, b, c) allow for instance-dependent noise, which a transition matrix cannot express.
Without such noise they are (1, 0, 0). In u and v, a class that is indistinguishable from y counts as y.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save
from scipy.special import expit

from samekind.arrays import Bools, Doubles, Floats, Ints, normalised, one_hot, softmax
from samekind.methods.samples import ABSENT
from samekind.methods.statistics import averaging

_PSEUDO_COUNTS = 10.0
"""The weight of the prior, in labels, on where errors go and on the error rate of new labels."""

_LEAST_ODDS = 0.05
"""The prior odds that a new label is wrong are at least this, however clean the fit's labels were."""

_EM_STEPS = 10


@dataclass(frozen=True)
class NoiseModel:
    """The parameters of the model above. A fitted `Model` holds one as `noise`.

    >>> noise = NoiseModel.from_counts(np.array([[90, 10], [10, 90]], np.float32))
    >>> pred_probs = np.array([[0.99, 0.01], [0.99, 0.01]], np.float32)
    >>> noise.judge(pred_probs, labels=np.array([0, 1]), objects=np.arange(2)).argmax(axis=1).tolist()
    [0, 0]
    """

    odds: Floats
    """(true class, label): the odds of that label against the right one, and 0 on the diagonal."""
    alike: Bools
    """(classes, classes): whether two classes are the same or indistinguishable."""
    coefficients: Doubles
    """The coefficients (a, b, c) of the logistic correction."""

    @classmethod
    def from_counts(cls, counts: Floats) -> Self:
        """A model for a fit that kept none, from its items counted by (suggested class, given label)."""
        same = np.eye(len(counts), dtype=bool)
        destinations = normalised((counts + np.float32(_PSEUDO_COUNTS / len(counts))) * ~same)
        odds = counts[~same].sum() / (counts[same].sum() + 1) * destinations
        return cls(odds, same, np.array([1.0, 0.0, 0.0]))

    def save(self, file: Path) -> None:
        """Write the model as a safetensors file, whose keys are part of the library's format."""
        arrays = {"odds": self.odds, "alike": self.alike, "coefficients": self.coefficients}
        file.write_bytes(save({key: np.ascontiguousarray(array) for key, array in arrays.items()}))

    @classmethod
    def load(cls, file: Path) -> Self:
        arrays = load_file(file)
        return cls(arrays["odds"], arrays["alike"], arrays["coefficients"])

    def judge(self, pred_probs: Floats, labels: Ints, objects: Ints) -> Floats:
        """The beliefs about new items, as (items, classes).

        The items of an object share the geometric mean of their `pred_probs`.
        """
        beliefs = softmax(averaging(objects) @ np.log(pred_probs + np.float32(1e-9)))[objects]
        labelled = labels != ABSENT
        pred_probs, labels = beliefs[labelled], labels[labelled]
        posterior = self._posterior_at_own_rate(pred_probs, labels)
        u, v = (log_odds_wrong(table, self.alike[labels]) for table in (posterior, pred_probs))
        beliefs[labelled] = self.corrected(posterior, labels, u, v)
        return beliefs

    def corrected(self, posterior: Floats, labels: Ints, u: Doubles, v: Doubles) -> Floats:
        """The posterior, rescaled so that logit(p_wrong) = a·u + b·v + c. Other classes keep their ratios."""
        a, b, c = self.coefficients
        log_odds = np.clip(a * u + b * v + c, -30, 30)
        others = posterior * ~self.alike[labels]
        has_others = others.any(axis=1)
        beliefs = normalised(others) * (has_others * expit(log_odds)).astype(np.float32)[:, None]
        beliefs[np.arange(len(labels)), labels] = np.where(has_others, expit(-log_odds), 1)
        return np.asarray(beliefs)

    def _posterior_at_own_rate(self, pred_probs: Floats, labels: Ints) -> Floats:
        """The posterior for new labels, with one factor on all odds fitted to these labels by EM.

        New labels may come from other people, so their errors go to the same classes, but at their own rate.
        """
        classes = len(self.odds)
        given = one_hot(labels, classes)
        shortfall = max(_LEAST_ODDS - float(self.odds.sum(axis=1).mean()), 0)
        odds = self.odds + shortfall / (classes - 1) * (1 - np.eye(classes, dtype=np.float32))
        class_odds: Floats = odds.sum(axis=1)
        label_odds: Floats = odds.T[labels]
        prior_odds = float(class_odds.mean())
        factor = 1.0
        for _ in range(_EM_STEPS):
            likelihoods = label_likelihoods(given, factor * label_odds, factor * class_odds)
            posterior = normalised(pred_probs * likelihoods)
            wrong = float((posterior * (1 - given)).sum()) + _PSEUDO_COUNTS * prior_odds / (1 + prior_odds)
            factor = wrong / (len(labels) + _PSEUDO_COUNTS - wrong) / prior_odds
        return posterior


def alike_classes(count: int, pairs: Iterable[tuple[int, int]]) -> Bools:
    """The (classes, classes) mask that is true on the diagonal and for these indistinguishable pairs."""
    alike = np.eye(count, dtype=bool)
    for first, second in pairs:
        alike[first, second] = alike[second, first] = True
    return alike


def label_likelihoods(one_hot_labels: Floats, label_odds: Floats, class_odds: Floats) -> Floats:
    """P(y | k) as (labels, classes), from `label_odds` = odds[k, y] and `class_odds` = Σ_j odds[k, j]."""
    return np.asarray((one_hot_labels + label_odds) / (1 + class_odds))


def log_odds_wrong(probabilities: Floats, is_right: Bools) -> Doubles:
    """Each row's log odds of the classes that `is_right` does not mark. Both are (rows, classes)."""
    wrong, right = (probabilities.sum(axis=1, where=mask, dtype=np.float64) for mask in (~is_right, is_right))
    return np.asarray(np.log((wrong + 1e-15) / (right + 1e-15)))
