"""A vector times a large matrix of bytes, at which onnxruntime is six times as fast as numpy."""

from functools import cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from samekind.encoders.onnx.sessions import session_of

_PRODUCT = bytes.fromhex(
    "080a3a680a1a0a01780a0177120179220d4d61744d756c496e74656765723a00120770726f647563745a140a0178120f0a0d"
    "080212090a0208010a0312016b5a150a017712100a0e0803120a0a0312016b0a0312016e62140a0179120f0a0d080612090a"
    "0208010a0312016e42040a001015"
)
"""A model that multiplies `x`, a row of unsigned bytes, by `w`, a matrix of signed ones.

It is kept serialised, because importing onnx would add half a second to a query. Its text is in the tests.
"""


def weighted_sums(weights: NDArray[np.uint8], rows: NDArray[np.int8]) -> NDArray[np.int32]:
    """`weights @ rows`. No weight may be above 127, since a CPU without VNNI sums two products in 16 bits.

    >>> weighted_sums(np.uint8([127, 1]), np.int8([[1, 2, 3], [10, 0, -10]])).tolist()
    [137, 254, 371]
    """
    ((sums,),) = _session().run(None, {"x": weights[None], "w": rows})
    return np.asarray(sums)


@cache
def _session() -> onnxruntime.InferenceSession:
    return session_of(_PRODUCT, threads=1)  # the memory's speed is the limit
