"""Builds the exported ONNX model, which holds the preprocessing, the image tower and a head."""

import numpy as np
import torch
from onnx import ModelProto, compose, parser

from samekind.encoders.families.network import Network
from samekind.encoders.onnx.converting import OPSET, to_onnx
from samekind.encoders.preprocessing import Preprocessing

_MODES = {"BICUBIC": "cubic", "BILINEAR": "linear"}


def standalone(network: Network, head: torch.nn.Module) -> ModelProto:
    """An ONNX model from a picture of any size to the vector that `head` makes of its features.

    It uses float32 and standard operators only, so that any ONNX runtime gives the same vectors.
    """
    body = to_onnx(network, head)
    assert network.preprocessing is not None
    graph = _preprocessing_graph(network.preprocessing)
    preprocessing = compose.add_prefix(graph, "framing/", rename_inputs=False)
    preprocessing.ir_version = body.ir_version
    return compose.merge_models(preprocessing, body, [("framing/framed", "pixels")])


def _preprocessing_graph(preprocessing: Preprocessing) -> ModelProto:
    """An ONNX model that resizes and crops as `Preprocessing.apply` does, with Pillow's filters."""
    if preprocessing.resampling not in _MODES:
        raise ValueError(f"ONNX has no {preprocessing.resampling} resampling")
    resize = ", ".join(map(str, np.resize(preprocessing.resize, 2)))
    crop = ", ".join(map(str, preprocessing.crop))
    scaled = "Div(stretched, shortest)" if len(preprocessing.resize) == 1 else "Identity(resize)"
    return parser.parse_model(f"""
        <ir_version: 10, opset_import: ["" : {OPSET}]>
        preprocessing (uint8[height, width, 3] image) => (uint8[1, {crop}, 3] framed)
        <int64[2] resize = {{{resize}}}, int64[2] crop = {{{crop}}}, int64[2] sides = {{1, 2}},
         int64[1] first = {{0}}, float half = {{0.5}}, float black = {{0}}, float white = {{255}}>
        {{
            size = Shape<end = 2>(image)
            shortest = ReduceMin(size)
            stretched = Mul(size, resize)
            scaled = {scaled}
            exact = Cast<to = 1>(image)
            batch = Unsqueeze(exact, first)
            planes = Transpose<perm = [0, 3, 1, 2]>(batch)
            resized = Resize<
                mode = "{_MODES[preprocessing.resampling]}", antialias = 1, cubic_coeff_a = -0.5,
                exclude_outside = 1, axes = [2, 3]
            >(planes, "", "", scaled)
            pixels_last = Transpose<perm = [0, 2, 3, 1]>(resized)
            spare = Sub(scaled, crop)
            spare_exactly = Cast<to = 1>(spare)
            margin = Mul(spare_exactly, half)
            whole_margin = Round(margin)
            start = Cast<to = 7>(whole_margin)
            end = Add(start, crop)
            middle = Slice(pixels_last, start, end, sides)
            rounded = Round(middle)
            clipped = Clip(rounded, black, white)
            framed = Cast<to = 2>(clipped)
        }}
    """)
