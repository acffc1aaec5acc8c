import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from onnx import load_from_string, parser, printer

from samekind.encoders.onnx.byte_products import _PRODUCT, weighted_sums


def test_the_serialised_product_is_this_model():
    model = parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21]>
        product (uint8[1, k] x, int8[k, n] w) => (int32[1, n] y) { y = MatMulInteger(x, w) }
    """)
    assert printer.to_text(load_from_string(_PRODUCT)) == printer.to_text(model)


@given(columns=st.integers(1, 300), seed=st.integers(0, 1000))
def test_the_largest_bytes_are_multiplied_exactly(columns, seed):
    random = np.random.default_rng(seed)
    weights = random.choice(np.uint8([0, 1, 127]), 64)
    rows = random.choice(np.int8([-127, 5, 127]), (64, columns))
    assert weighted_sums(weights, rows).tolist() == (weights.astype(int) @ rows.astype(int)).tolist()
