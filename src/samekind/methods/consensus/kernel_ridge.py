"""Nyström kernel ridge regression (Williams and Seeger, 2001), with leave-one-out scores in closed form.

Let k be the RBF kernel between an item and the landmarks, k̄ its mean over an object's items, K the kernel
among the landmarks, t an object's targets, and λ = RIDGE. Then

    G = λK + Σ_items k kᵀ / (the number of items of the item's object)
    W = G⁻¹ Σ_objects k̄ tᵀ                           the coefficients
    h = k̄ᵀG⁻¹k̄                                       an object's leverage
    leave-one-out score = (k̄ᵀW − h·t) / (1 − h)

So each object counts once, and the cost is linear in the items.
"""

import numpy as np
from scipy import linalg

from samekind.arrays import Doubles, Floats, Ints, blocks, by_blocks
from samekind.methods.consensus import priors
from samekind.methods.spaces.kernel import rbf_kernel
from samekind.methods.statistics import averaging, group_sizes

_JITTER = 1e-3
"""This is added to the diagonal of K, so that identical landmarks leave G positive definite."""

_ROUNDING = 1e-6
"""A bound on the rounding of a float32 product, which could make G indefinite for points on a line."""

_MOST_LEVERAGE = 0.99

_MOST_KEPT_CELLS = 64_000_000
"""A larger kernel matrix is not kept. Its rows are computed again whenever they are needed."""


class KernelRidge:
    """The part of the regression that does not depend on the targets.

    `points` holds the items, at unit length, and `objects` numbers their objects from 0 without gaps.
    """

    def __init__(self, points: Floats, objects: Ints, landmarks: Floats) -> None:
        self.landmarks = landmarks
        self.averaging = averaging(objects)
        self._points = points
        self._cholesky = linalg.cholesky(_gram(points, objects, landmarks), lower=True, overwrite_a=True)
        everything = np.arange(objects.max() + 1)
        self._kept: Floats | None = None
        if len(everything) * len(landmarks) <= _MOST_KEPT_CELLS:
            self._kept = by_blocks(len(everything), len(landmarks), lambda b: self.rows(everything[b]))
        cholesky = self._cholesky.astype(np.float32)
        self._leverages = np.empty(len(everything), np.float32)
        for block in blocks(len(everything), len(landmarks)):
            rows = self.rows(everything[block]).T
            rows = linalg.solve_triangular(cholesky, rows, lower=True, overwrite_b=True, check_finite=False)
            self._leverages[block] = np.minimum(np.einsum("ij,ij->j", rows, rows), _MOST_LEVERAGE)

    def rows(self, objects: Ints) -> Floats:
        """(objects, landmarks): the mean kernel row k̄ of each of these objects."""
        if self._kept is not None:
            return self._kept[objects]
        members = self.averaging[objects]
        items = members.indices
        if len(items) == len(objects):
            return rbf_kernel(self._points[items], self.landmarks)
        means = averaging(np.repeat(np.arange(len(objects)), np.diff(members.indptr))).tocsc()
        rows = np.zeros((len(objects), len(self.landmarks)), np.float32)
        for block in blocks(len(items), len(self.landmarks)):
            rows += means[:, block] @ rbf_kernel(self._points[items[block]], self.landmarks)
        return rows

    def solve(self, moments: Floats | Doubles) -> Floats:
        """The coefficients W for `moments` = Σ k̄ tᵀ. Both are (landmarks, columns)."""
        return np.asarray(linalg.cho_solve((self._cholesky, True), moments, check_finite=False), np.float32)

    def sums_of_squares(self, coefficients: Floats) -> Doubles:
        """(columns,): the diagonal of WᵀGW, the squared predictions of all items plus the penalty."""
        return np.asarray(np.square(self._cholesky.T @ coefficients).sum(axis=0))

    def leave_one_out(self, objects: Ints, predictions: Floats, targets: Floats) -> Floats:
        """What each object's prediction k̄ᵀW would have been, had W been fitted without that object."""
        leverages = self._leverages[objects, None]
        return np.asarray((predictions - leverages * targets) / (1 - leverages))


def _gram(points: Floats, objects: Ints, landmarks: Floats) -> Doubles:
    """The matrix G, in double precision, since the Gram matrix of a smooth kernel is nearly singular.

    Each block's rows are centred first. That makes them small enough to be multiplied in single precision,
    and the terms of their mean are then added in double precision.
    """
    gram = priors.RIDGE * (rbf_kernel(landmarks, landmarks) + _JITTER * np.eye(len(landmarks)))
    weights = (1 / group_sizes(objects)).astype(np.float32)
    for block in blocks(len(points), len(landmarks)):
        rows = rbf_kernel(points[block], landmarks)
        total = weights[block].sum(dtype=np.float64)
        mean = weights[block] @ rows / np.float32(total)
        rows -= mean
        rounding = weights[block] @ rows / total
        rows *= np.sqrt(weights[block, None])
        products = rows.T @ rows
        gram += products
        gram[np.diag_indices_from(gram)] += _ROUNDING * np.linalg.norm(products)
        gram += total * (np.outer(mean + rounding, mean + rounding) - np.outer(rounding, rounding))
    return np.asarray(gram)
