"""The decision rule of every method: from class probabilities to flags and suggested labels.

With y an item's given label, p_wrong = 1 − beliefs[y]. A label is flagged if its p_wrong exceeds the
threshold that maximises the expected F1 of the flags.
"""

from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints, blocks
from samekind.methods.samples import ABSENT

LOWEST_THRESHOLD = 1 / 3
"""No label is flagged that is twice as likely right as wrong."""


class Verdicts(NamedTuple):
    """The verdict on each item's label. Every field has one entry for each item.

    >>> beliefs = np.array([[0.9, 0.1], [0.2, 0.8], [0.3, 0.7]], np.float32)
    >>> verdicts = Verdicts.of(beliefs, labels=np.array([0, 0, ABSENT]))
    >>> verdicts.flagged.tolist(), verdicts.suggested.tolist()
    ([False, True, False], [0, 1, 1])
    """

    p_wrong: Doubles
    """The probability that the given label is wrong, and 0 for an unlabelled item."""
    flagged: Bools
    suggested: Ints
    """The given label or, if that is flagged or ABSENT, the likeliest other class."""
    alternatives: Ints
    """The likeliest class other than the given label. It is ABSENT if all others have probability 0."""

    @classmethod
    def of(cls, beliefs: Floats, labels: Ints, threshold: float | None = None) -> "Verdicts":
        """The verdicts that follow from these beliefs. `threshold` is `flag_threshold` by default."""
        p_other, likeliest = np.zeros(len(labels)), np.full(len(labels), ABSENT)
        if class_count := beliefs.shape[1]:
            for block in blocks(len(labels), class_count):
                others = beliefs[block] * (labels[block, None] != np.arange(class_count))
                totals = beliefs[block].sum(axis=1, dtype=np.float64)
                # Summing the other classes keeps small probabilities that 1 - belief would round to zero.
                p_other[block] = others.sum(axis=1, dtype=np.float64) / totals
                likeliest[block] = others.argmax(axis=1)
        p_wrong = np.where(labels != ABSENT, p_other, 0)
        flagged = p_wrong > (flag_threshold(p_wrong) if threshold is None else threshold)
        suggested = np.where(flagged | (labels == ABSENT), likeliest, labels)
        return cls(p_wrong, flagged, suggested, np.where(p_other > 0, likeliest, ABSENT))


def flag_threshold(p_wrong: Doubles) -> float:
    """The threshold on `p_wrong` that maximises the expected F1 of the flags. It lies from 1/3 to 1/2.

    Flagging the n largest has the expected F1 = 2 · (their sum) / (n + Σ p_wrong), and the best threshold is
    half of the best F1 (Lipton, Elkan and Narayanaswamy, 2014).

    >>> flag_threshold(np.array([1.0, 1.0, 0.0]))
    0.5
    """
    largest = np.sort(p_wrong[p_wrong > LOWEST_THRESHOLD])[::-1]
    half_f1 = largest.cumsum() / (np.arange(1, len(largest) + 1) + p_wrong.sum())
    return float(half_f1.max(initial=LOWEST_THRESHOLD))
