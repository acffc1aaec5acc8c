"""Nyström kernel ridge regression (Williams and Seeger, 2001), with leave-one-out scores in closed form.

With k(x) the RBF kernel between x and the landmarks, K that among the landmarks, and t the targets:

    G = λK + Σ_items k kᵀ / (the object's number of items)
    W = G⁻¹ Σ_objects k̄ tᵀ                 k̄ is the mean of k over an object's items
    leave-one-out score = (k̄ᵀW - h t) / (1 - h),  where h = k̄ᵀG⁻¹k̄

So each object counts once, and the cost is linear in the items.
"""

import numpy as np
from scipy import linalg, sparse

from samekind.arrays import Floats, Ints, blocks, by_blocks
from samekind.methods.consensus import priors
from samekind.methods.spaces.kernel import rbf_kernel
from samekind.methods.statistics import averaging

_JITTER = 1e-3
_MOST_LEVERAGE = 0.99
_MOST_KEPT_CELLS = 64_000_000
"""A larger kernel matrix is computed again whenever a block of it is needed."""


class KernelRidge:
    def __init__(self, points: Floats, objects: Ints, landmarks: Floats) -> None:
        """`points` are the items', of unit length. `objects` numbers their objects from 0, without gaps."""
        self.landmarks, self._points, self._pool = landmarks, points, averaging(objects)
        self._factor = linalg.cholesky(_gram(points, objects, landmarks), lower=True, overwrite_a=True)
        everything = np.arange(self._pool.shape[0])
        self._kept: Floats | None = None
        if len(everything) * len(landmarks) <= _MOST_KEPT_CELLS:
            self._kept = by_blocks(len(everything), len(landmarks), lambda b: self.rows(everything[b]))
        factor = self._factor.astype(np.float32)
        self._leverages = np.empty(len(everything), np.float32)
        for block in blocks(len(everything), len(landmarks)):
            rows = self.rows(everything[block]).T
            rows = linalg.solve_triangular(factor, rows, lower=True, overwrite_b=True, check_finite=False)
            self._leverages[block] = np.minimum(np.einsum("ij,ij->j", rows, rows), _MOST_LEVERAGE)

    def rows(self, objects: Ints) -> Floats:
        """k̄ for each of these objects, as (objects, landmarks)."""
        if self._kept is not None:
            return self._kept[objects]
        members = self._pool[objects]
        if members.nnz == len(objects):
            return rbf_kernel(self._points[members.indices], self.landmarks)
        pool = sparse.csc_array(
            sparse.csr_array(
                (members.data, np.arange(members.nnz), members.indptr), (len(objects), members.nnz)
            )
        )
        rows = np.zeros((len(objects), len(self.landmarks)), np.float32)
        for block in blocks(members.nnz, len(self.landmarks)):
            rows += pool[:, block] @ rbf_kernel(self._points[members.indices[block]], self.landmarks)
        return rows

    def solve(self, moments: Floats) -> Floats:
        """W, from Σ k̄ tᵀ. Both are (landmarks, columns)."""
        return np.asarray(linalg.cho_solve((self._factor, True), moments, check_finite=False), np.float32)

    def leave_out(self, objects: Ints, predictions: Floats, targets: Floats) -> Floats:
        """What k̄ᵀW would have been for each of these objects, had W been fitted without it."""
        leverages = self._leverages[objects, None]
        return np.asarray((predictions - leverages * targets) / (1 - leverages))


def _gram(points: Floats, objects: Ints, landmarks: Floats) -> np.ndarray:
    """G, in double precision, since the Gram matrix of a smooth kernel is all but singular."""
    gram = priors.RIDGE * (rbf_kernel(landmarks, landmarks) + _JITTER * np.eye(len(landmarks)))
    weights = (1 / np.bincount(objects)[objects]).astype(np.float32)
    for block in blocks(len(points), len(landmarks)):
        rows, total = rbf_kernel(points[block], landmarks), weights[block].sum(dtype=np.float64)
        # Taken from their mean, the rows are small enough to be multiplied in single precision.
        mean = weights[block] @ rows / np.float32(total)
        rows -= mean
        rest = weights[block] @ rows / total
        rows *= np.sqrt(weights[block, None])
        gram += rows.T @ rows
        gram += total * (np.outer(mean + rest, mean + rest) - np.outer(rest, rest))
    return np.asarray(gram)
