"""Row-wise operations that run on the arrays of any library that follows the Python array API standard.

A space's formulas are written with these, so that the same code runs in numpy for a library, and is traced in
torch for the ONNX export. Importing this loads no torch.
"""

from typing import Any, TypeAlias

import numpy as np
from array_api_compat import array_namespace

Array: TypeAlias = Any
"""A numpy array, a torch tensor, or an array of another library that follows the standard."""


def namespace(array: Array) -> Any:
    """The module of standard functions for this array's library, by convention named `xp`."""
    # numpy 2 follows the standard itself, and the wrappers would only slow a query down.
    return np if isinstance(array, np.ndarray) else array_namespace(array)


def unit(rows: Array) -> Array:
    """The rows scaled to length 1, in float32. A row of zeros stays zero."""
    xp = namespace(rows)
    lengths = xp.linalg.vector_norm(rows, axis=-1, keepdims=True)
    return xp.astype(rows / xp.clip(lengths, 1e-12, None), xp.float32, copy=False)


def softmax(logits: Array) -> Array:
    """The softmax of each row, in float32."""
    xp = namespace(logits)
    # Products of smaller probabilities would be subnormal floats, which are many times slower.
    weights = xp.exp(xp.clip(logits - xp.max(logits, axis=-1, keepdims=True), -30.0, None))
    return xp.astype(weights / xp.sum(weights, axis=-1, keepdims=True), xp.float32, copy=False)


def relu(values: Array) -> Array:
    return namespace(values).clip(values, 0.0, None)


def sigmoid(values: Array) -> Array:
    return 1 / (1 + namespace(values).exp(-values))


def exp_in_place(values: Array) -> Array:
    """The exponential of the values. A numpy array is overwritten with it, which halves the memory needed."""
    return np.exp(values, out=values) if isinstance(values, np.ndarray) else namespace(values).exp(values)


def linear(rows: Array, weight: Array, bias: Array | None = None) -> Array:
    """rows @ weight + bias, in the rows' library. The weight and the bias may be numpy arrays."""
    xp = namespace(rows)
    products = rows @ xp.asarray(weight)
    return products if bias is None else products + xp.asarray(bias)
