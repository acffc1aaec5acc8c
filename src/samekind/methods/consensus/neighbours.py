"""What an object's neighbours believe, by a regression that leaves the object itself out."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from samekind.arrays import Floats, Ints, blocks
from samekind.methods.spaces.kernel import nearness
from samekind.methods.statistics import averaging

RIDGE = 0.3
_JITTER = 1e-3


def penalty(landmarks: Floats) -> NDArray[np.float64]:
    """In double precision: the Gram matrix of a smooth kernel is all but singular."""
    return RIDGE * (nearness(landmarks, landmarks) + _JITTER * np.eye(len(landmarks)))


class NeighbourRegression:
    """Kernel ridge regression on beliefs: near objects count most, and each object counts once.

    The Nyström approximation makes the cost linear in the items. Leaving an object out has a closed form, so
    the system is solved once, and each round costs two matrix products.
    """

    def __init__(self, points: Floats, objects: Ints, landmarks: Floats) -> None:
        self._pool = averaging(objects)
        sizes = np.bincount(objects)
        gram = penalty(landmarks)
        rows = np.empty((len(points), len(landmarks)), dtype=np.float32)
        for block in blocks(*rows.shape):
            rows[block] = nearness(points[block], landmarks)
            weighted = rows[block] / np.sqrt(sizes[objects[block], None])
            gram += weighted.T @ weighted
        self._factor = linalg.cholesky(gram, lower=True, overwrite_a=True).astype(np.float32)
        # In these coordinates the hat matrix is a plain dot product.
        self._rows: Floats = linalg.solve_triangular(self._factor, rows.T, lower=True, overwrite_b=True).T

        starts, items = self._pool.indptr, self._pool.indices
        leverages = np.einsum("ij,ij->i", self._rows, self._rows)[items]
        inflation = 1 / (1 - leverages)
        for number in np.flatnonzero(sizes > 1):
            span = slice(starts[number], starts[number + 1])
            inflation[span] = _inflation(self._rows[items[span]])
        self._asking = sparse.csr_array((inflation, items, starts), self._pool.shape)
        self._own_say = self._asking.sum(axis=1)[:, None] - 1

    def scores(self, beliefs: Floats) -> Floats:
        """(objects, classes): the mean prediction for an object's items, had it not been in the fit."""
        return np.asarray(self._asking @ (self._rows @ self._solve(beliefs)) - self._own_say * beliefs)

    def landmark_weights(self, beliefs: Floats) -> Floats:
        """The regression on all objects, as weights on `nearness(points, landmarks)`."""
        return np.asarray(linalg.solve_triangular(self._factor, self._solve(beliefs), lower=True, trans="T"))

    def _solve(self, beliefs: Floats) -> Floats:
        return np.asarray(self._rows.T @ (self._pool.T @ beliefs))


def _inflation(rows: Floats) -> Floats:
    """(m·I - R·Rᵀ)⁻¹·1 for an object's m rows R: the weights that turn its residuals into left-out ones."""
    count, width = rows.shape
    if count <= width:
        return np.asarray(np.linalg.solve(count * np.eye(count) - rows @ rows.T, np.ones(count)))
    # Woodbury's identity, so that a huge object costs no m x m matrix.
    inner = np.linalg.solve(count * np.eye(width) - rows.T @ rows, rows.sum(axis=0))
    return np.asarray((1 + rows @ inner) / count)
