"""From beliefs to verdicts on labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, Ints, blocks
from samekind.methods.samples import ABSENT

LOWEST_THRESHOLD = 1 / 3
"""No label is flagged that is twice as likely right as wrong."""


class Verdicts(NamedTuple):
    p_wrong: NDArray[np.float64]
    flagged: Bools
    suggested: Ints
    """The given label unless it is flagged or ABSENT; then the likeliest other class."""
    alternatives: Ints
    """The likeliest class other than the given label, flagged or not. ABSENT if none has any belief."""

    @classmethod
    def of(cls, beliefs: Floats, labels: Ints, threshold: float | None = None) -> "Verdicts":
        """Labels are flagged above `threshold`, which is by default the one that suits these labels."""
        doubts, likeliest = np.zeros(len(labels)), np.full(len(labels), ABSENT)
        for block in blocks(*beliefs.shape) if beliefs.shape[1] else ():
            others = beliefs[block] * (labels[block, None] != np.arange(beliefs.shape[1]))
            # Summing the other classes keeps the small doubts that 1 - belief would round to zero.
            doubts[block] = others.sum(axis=1, dtype=np.float64) / beliefs[block].sum(
                axis=1, dtype=np.float64
            )
            likeliest[block] = others.argmax(axis=1)
        p_wrong = np.where(labels != ABSENT, doubts, 0)
        flagged = p_wrong > (flag_threshold(p_wrong) if threshold is None else threshold)
        suggested = np.where(flagged | (labels == ABSENT), likeliest, labels)
        return cls(p_wrong, flagged, suggested, np.where(doubts > 0, likeliest, ABSENT))


def flag_threshold(p_wrong: NDArray[np.float64]) -> float:
    """The doubt above which flags have the highest expected F1, from a third to a half.

    That is half of the F1 that they reach (Lipton, Elkan and Narayanaswamy, 2014). Where mistakes are
    plain it is about a half. Where they are hard to find, a half would leave most of them unflagged.
    """
    doubts = np.sort(p_wrong[p_wrong > LOWEST_THRESHOLD])[::-1]
    halves = doubts.cumsum() / (np.arange(1, len(doubts) + 1) + p_wrong.sum())
    return float(halves.max(initial=LOWEST_THRESHOLD))
