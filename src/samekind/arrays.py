"""The array types and the row-wise operations that every stage needs."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from array_api_compat import array_namespace
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array: TypeAlias = Any
"""A numpy array, a torch tensor, or an array of another library that follows the array API standard."""

CELLS_PER_BLOCK = 8_000_000  # 32 MB of float32


def namespace(array: Array) -> Any:
    """The module of standard functions for this array's library, by convention named `xp`."""
    # numpy 2 follows the standard itself, and the wrappers would only slow a query down.
    return np if isinstance(array, np.ndarray) else array_namespace(array)


def unit(rows: Array) -> Floats:
    """Scale each row to length 1, in float32 and in the rows' own library. A row of zeros stays zero.

    >>> unit(np.float32([[0, 2], [0, 0]])).tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    xp = namespace(rows)
    lengths = xp.linalg.vector_norm(rows, axis=-1, keepdims=True)
    scaled: Floats = xp.astype(rows / xp.clip(lengths, 1e-12, None), xp.float32, copy=False)
    return scaled


def normalised(weights: Floats) -> Floats:
    """Scale each row of non-negative weights to sum to 1. A row of zeros becomes uniform."""
    lifted = weights + np.float32(1e-30)
    return np.asarray(lifted / lifted.sum(axis=-1, keepdims=True), dtype=np.float32)


def softmax(logits: Array) -> Floats:
    """The softmax of each row, with each logit raised to at least the row's largest minus 30."""
    xp = namespace(logits)
    # Products of smaller probabilities would be subnormal floats, which are many times slower.
    weights = xp.exp(xp.clip(logits - xp.max(logits, axis=-1, keepdims=True), -30.0, None))
    probabilities: Floats = xp.astype(
        weights / xp.sum(weights, axis=-1, keepdims=True), xp.float32, copy=False
    )
    return probabilities


def one_hot(numbers: Ints, count: int) -> Floats:
    """Turn class numbers into rows with a single 1. A negative number gives a row of zeros.

    >>> one_hot(np.array([1, -1]), 2).tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    return np.asarray(numbers[:, None] == np.arange(count), dtype=np.float32)


def widened(rows: Floats, width: int) -> Floats:
    """Pad the rows with columns of zeros, if they have fewer than `width` columns."""
    return rows if rows.shape[1] >= width else np.pad(rows, ((0, 0), (0, width - rows.shape[1])))


def spans(widths: Ints) -> list[slice]:
    """The columns of each of some consecutive blocks."""
    return [slice(start, end) for start, end in pairwise([0, *widths.cumsum().tolist()])]


def by_blocks(rows: int, columns: int, compute: Callable[[slice], Floats]) -> Floats:
    """Stack the results of `compute` on each slice of `blocks(rows, columns)`.

    `columns` is the width of the temporary arrays that `compute` makes, which decides how long a slice is.
    """
    result = np.empty((rows, compute(slice(0, 0)).shape[1]), dtype=np.float32)
    for block in blocks(rows, columns):
        result[block] = compute(block)
    return result


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Split `rows` rows into slices of at most CELLS_PER_BLOCK cells, so no step holds an N x N matrix.

    >>> list(blocks(rows=5, columns=CELLS_PER_BLOCK // 3))
    [slice(0, 3, None), slice(3, 5, None)]
    """
    step = max(1, CELLS_PER_BLOCK // max(columns, 1))
    for start in range(0, rows, step):
        yield slice(start, min(start + step, rows))
