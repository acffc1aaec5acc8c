"""What a fit learnt about how its labels go wrong. It gives the verdicts of the fit and of later items.

With π an item's class probabilities and y its label, Bayes' rule gives the posterior and its log odds:

    P(y | k) = ([k = y] + odds[k, y]) / (1 + Σ odds[k, ·])
    posterior[k] ∝ π[k] · P(y | k)
    u = logit(1 − posterior[y])            v = logit(1 − π[y])

People err on hard items, toward the classes that those resemble, which a transition matrix cannot express.
So the verdict is logit(p_wrong) = a·u + b·v + c, where (a, b, c) is (1, 0, 0) for random mistakes. A class
that cannot be told from y counts as y throughout.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from samekind.arrays import Bools, Doubles, Floats, Ints, normalised, softmax
from samekind.methods.samples import ABSENT
from samekind.methods.statistics import averaging

_PSEUDO_LABELS = 10.0
_LEAST_ODDS = 0.05
"""Of a mistake among new labels, however clean the fit's were."""

_STEPS = 10


@dataclass(frozen=True)
class NoiseModel:
    odds: Floats
    """(true class, label): the odds of that label against the right one, and 0 on the diagonal."""
    alike: Bools
    """(classes, classes): the same class, or two that cannot be told apart."""
    coefficients: Doubles
    """(a, b, c)."""

    @classmethod
    def from_counts(cls, counts: Floats) -> Self:
        """For a fit that kept no model, from its verdicts counted by (suggested class, label)."""
        same = np.eye(len(counts), dtype=bool)
        destinations = normalised((counts + np.float32(_PSEUDO_LABELS / len(counts))) * ~same)
        odds = counts[~same].sum() / (counts[same].sum() + 1) * destinations
        return cls(odds, same, np.array([1.0, 0.0, 0.0]))

    def save(self, file: Path) -> None:
        arrays = {"odds": self.odds, "alike": self.alike, "coefficients": self.coefficients}
        file.write_bytes(save({key: np.ascontiguousarray(array) for key, array in arrays.items()}))

    @classmethod
    def load(cls, file: Path) -> Self:
        arrays = load_file(file)
        return cls(arrays["odds"], arrays["alike"], arrays["coefficients"])

    def judge(self, pred_probs: Floats, labels: Ints, objects: Ints) -> Floats:
        """Beliefs about new items, as (items, classes). An object's items pool their probabilities.

        Mistakes are expected where they went before, but at a rate of their own, since new labels may come
        from other people.
        """
        beliefs = softmax(averaging(objects) @ np.log(pred_probs + np.float32(1e-9)))[objects]
        labelled, classes = labels != ABSENT, len(self.odds)
        pred_probs, labels = beliefs[labelled], labels[labelled]
        one_hot = np.asarray(labels[:, None] == np.arange(classes), dtype=np.float32)
        missing = max(_LEAST_ODDS - float(self.odds.sum(axis=1).mean()), 0)
        odds = self.odds + missing / (classes - 1) * (1 - np.eye(classes, dtype=np.float32))
        class_odds, label_odds = odds.sum(axis=1), odds.T[labels]
        usual, factor = float(class_odds.mean()), 1.0
        for _ in range(_STEPS):
            posterior = normalised(
                pred_probs * label_likelihoods(one_hot, factor * label_odds, factor * class_odds)
            )
            wrong = float((posterior * (1 - one_hot)).sum()) + _PSEUDO_LABELS * usual / (1 + usual)
            factor = wrong / (len(labels) + _PSEUDO_LABELS - wrong) / usual
        log_odds = [log_odds_wrong(table, self.alike[labels]) for table in (posterior, pred_probs)]
        beliefs[labelled] = self.verdicts(posterior, labels, *log_odds)
        return beliefs

    def verdicts(self, posterior: Floats, labels: Ints, u: Doubles, v: Doubles) -> Floats:
        """Beliefs whose p_wrong is the verdict's, and in which the other classes keep their proportions."""
        a, b, c = self.coefficients
        log_odds = np.clip(a * u + b * v + c, -30, 30)
        others = posterior * ~self.alike[labels]
        has_others = others.any(axis=1)
        beliefs = normalised(others) * (has_others / (1 + np.exp(-log_odds))).astype(np.float32)[:, None]
        beliefs[np.arange(len(labels)), labels] = np.where(has_others, 1 / (1 + np.exp(log_odds)), 1)
        return np.asarray(beliefs)


def alike_classes(count: int, pairs: Iterable[tuple[int, int]]) -> Bools:
    """(classes, classes): the same class, or one of these pairs that cannot be told apart."""
    alike = np.eye(count, dtype=bool)
    for first, second in pairs:
        alike[first, second] = alike[second, first] = True
    return alike


def label_likelihoods(one_hot: Floats, label_odds: Floats, class_odds: Floats) -> Floats:
    """P(y | k) as (labels, classes), from odds[k, y] and from Σ odds[k, ·]."""
    return np.asarray((one_hot + label_odds) / (1 + class_odds))


def log_odds_wrong(probabilities: Floats, is_right: Bools) -> Doubles:
    """Each row's log odds of a class that `is_right` does not mark. Both are (rows, classes)."""
    wrong, right = (probabilities.sum(axis=1, where=mask, dtype=np.float64) for mask in (~is_right, is_right))
    return np.asarray(np.log((wrong + 1e-15) / (right + 1e-15)))
