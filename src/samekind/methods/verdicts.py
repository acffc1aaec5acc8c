"""From beliefs to verdicts on labels, also for items that the fit did not see."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, Ints, blocks, normalised, softmax
from samekind.methods.samples import ABSENT
from samekind.methods.statistics import averaging

_IMAGINED_LABELS = 10.0
_LEAST_RATE = 0.05
"""Of mistakes expected among new labels, however clean the fit's were."""

_ROUNDS = 10

FLAG_THRESHOLD = 0.5
"""A label is flagged when it is more likely wrong than right."""


class Verdicts(NamedTuple):
    p_wrong: NDArray[np.float64]
    flagged: Bools
    suggested: Ints
    """The given label unless it is flagged or ABSENT; then the likeliest other class."""
    alternatives: Ints
    """The likeliest class other than the given label, flagged or not. ABSENT if none has any belief."""

    @classmethod
    def of(cls, beliefs: Floats, labels: Ints) -> "Verdicts":
        if beliefs.shape[1] == 0:
            return cls(np.zeros(len(labels)), np.zeros(len(labels), bool), labels, labels)
        parts = [cls._of_block(beliefs[block], labels[block]) for block in blocks(*beliefs.shape)]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def _of_block(cls, beliefs: Floats, labels: Ints) -> "Verdicts":
        others = beliefs * (labels[:, None] != np.arange(beliefs.shape[1]))
        # Summing the other classes keeps the small doubts that 1 - belief would round to zero.
        doubts = others.sum(axis=1, dtype=np.float64) / beliefs.sum(axis=1, dtype=np.float64)
        p_wrong = np.where(labels != ABSENT, doubts, 0)
        flagged, likeliest = p_wrong > FLAG_THRESHOLD, others.argmax(axis=1)
        suggested = np.where(flagged | (labels == ABSENT), likeliest, labels)
        return cls(p_wrong, flagged, suggested, np.where(doubts > 0, likeliest, ABSENT))


def believe_newcomers(looks: Floats, labels: Ints, objects: Ints, filings: Floats) -> Floats:
    """Beliefs from a classifier's probabilities and the items' labels. An object's items pool their looks.

    `filings` is (believed class, given label), and counts the labels judged so far. Mistakes are expected
    where they went before, but at a rate of their own, since new labels may come from other people.
    """
    classes, labelled = len(filings), labels != ABSENT
    looks = softmax(averaging(objects) @ np.log(looks + np.float32(1e-9)))[objects]
    wrong = 1 - np.eye(classes, dtype=np.float32)
    destinations = normalised((filings + _IMAGINED_LABELS / classes) * wrong).T[labels]
    given = labels[:, None] == np.arange(classes)
    rate = expected = max(float((filings * wrong).sum() / (filings.sum() + 1)), _LEAST_RATE)
    for _ in range(_ROUNDS):
        beliefs = normalised(looks * np.where(labelled[:, None], (1 - rate) * given + rate * destinations, 1))
        mistakes = (beliefs * ~given)[labelled].sum()
        rate = (mistakes + _IMAGINED_LABELS * expected) / (labelled.sum() + _IMAGINED_LABELS)
    return beliefs
