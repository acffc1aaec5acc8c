"""Small pieces of statistics that the methods and their spaces share."""

import numpy as np
from scipy import linalg, sparse

from samekind.arrays import Doubles, Floats, Ints

_STANDARD_ERRORS = 2.0


def group_sizes(groups: Ints) -> Ints:
    """The size of each row's group, where groups are numbered from 0."""
    return np.bincount(groups)[groups]


def averaging(objects: Ints) -> sparse.csr_array:
    """The (objects, items) matrix that takes the mean of each object's items."""
    shares = (1 / group_sizes(objects)).astype(np.float32)
    return sparse.csr_array((shares, (objects, np.arange(len(objects)))))


def principal_axes(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """PCA: the sums of squares along at most `count` leading axes, largest last, and the axes as columns."""
    filled = centred.any(axis=0)
    used = centred if filled.all() else centred[:, filled]
    if 2 * max(len(used), count) < used.shape[1]:
        # The SVD of a few wide rows is quicker than the eigenvectors of their scatter matrix.
        padded = np.pad(used, ((0, max(count - len(used), 0)), (0, 0)))
        _, lengths, directions = linalg.svd(padded, full_matrices=False)
        squares, directions = lengths[::-1] ** 2, directions[::-1].T
    else:
        squares, directions = linalg.eigh(used.T @ used, driver="evd")
    first = max(len(squares) - count, 0)
    axes = np.zeros((centred.shape[1], len(squares) - first), dtype=np.float32)
    axes[filled] = directions[:, first:]
    return np.maximum(squares[first:], 0), axes


def principal_projection(centred: Floats, count: int, whitening: float) -> Floats:
    """The leading principal axes, each divided by its variance to the power `whitening`."""
    variances, axes = principal_axes(centred, count)
    if not len(variances):  # all rows are zero
        return axes
    return np.asarray(axes * (variances / variances.mean() + 0.01) ** -whitening, dtype=np.float32)


def clearly_better(scores: Floats, others: Floats) -> bool:
    """Whether `scores` exceed `others`, on the same cases, by two standard errors in a paired test."""
    gains = scores - others
    return bool(gains.sum() > _STANDARD_ERRORS * np.linalg.norm(gains))


def margins(logits: Floats) -> Floats:
    """The difference between each row's largest entry and its second largest."""
    runner_up, best = np.partition(logits, -2, axis=1)[:, -2:].T
    return np.asarray(best - runner_up)


def ranks_in_groups(groups: Ints, values: Floats | Doubles) -> Ints:
    """Each row's rank by `values`, from 0, among the rows of its group."""
    sizes = np.bincount(groups)
    return np.asarray(np.argsort(np.lexsort((values, groups))) - (sizes.cumsum() - sizes)[groups])
