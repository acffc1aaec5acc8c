"""How well an audit finds the labels that are known to be wrong."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from samekind.arrays import Bools
from samekind.evaluation.retrieval import average_precision


@dataclass(frozen=True)
class AuditScores:
    """An audit's scores, each from 0 to 1."""

    wrong: float
    """The share of the labels that are wrong."""
    flagged: float
    """The share of the labels that are flagged."""
    average_precision: float | None
    """The average precision of the ranking by `p_wrong`, or None if no label is wrong."""
    f1: float | None
    """The F1 of the flags, or None if no label is wrong."""


def score_audit(wrong: Bools, p_wrong: ArrayLike, flagged: Bools) -> AuditScores:
    """Score an audit against a mask of the wrong labels. Items of equal `p_wrong` rank in a random order.

    >>> p_wrong = np.array([0.9, 0.6, 0.4, 0.1])
    >>> scores = score_audit(np.array([True, False, True, False]), p_wrong, flagged=p_wrong > 0.5)
    >>> round(scores.average_precision, 3), scores.f1
    (0.833, 0.5)
    """
    shares = float(wrong.mean()), float(flagged.mean())
    if not wrong.any():
        return AuditScores(*shares, None, None)
    order = np.lexsort((np.random.default_rng(0).random(len(wrong)), -np.asarray(p_wrong)))
    f1 = 2 * (wrong & flagged).sum() / (wrong.sum() + flagged.sum())
    return AuditScores(*shares, float(average_precision(wrong[order])), float(f1))
