"""How well an audit finds the labels that are known to be wrong."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from samekind.arrays import Bools
from samekind.evaluation.retrieval import average_precision


@dataclass(frozen=True)
class AuditScores:
    """Shares from 0 to 1. The last two are None where no label is wrong."""

    wrong: float
    flagged: float
    average_precision: float | None
    f1: float | None


def score_audit(wrong: Bools, p_wrong: ArrayLike, flagged: Bools) -> AuditScores:
    """Items of equal `p_wrong` rank in a random order."""
    shares = float(wrong.mean()), float(flagged.mean())
    if not wrong.any():
        return AuditScores(*shares, None, None)
    order = np.lexsort((np.random.default_rng(0).random(len(wrong)), -np.asarray(p_wrong)))
    f1 = 2 * (wrong & flagged).sum() / (wrong.sum() + flagged.sum())
    return AuditScores(*shares, float(average_precision(wrong[order])), float(f1))
