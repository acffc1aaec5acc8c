"""Builds the exported ONNX model, which holds the preprocessing, the image tower and a head."""

from collections.abc import Callable

import numpy as np
from onnx import GraphProto, ModelProto, compose, helper, parser

from samekind.arrays import Array
from samekind.encoders.onnx.picture_model import PictureModel
from samekind.encoders.onnx.tracing import IR_VERSION, OPSET, trace
from samekind.encoders.preprocessing import Preprocessing

_MODES = {"BICUBIC": "cubic", "BILINEAR": "linear"}


def standalone(model: PictureModel, head: Callable[[Array], Array]) -> ModelProto:
    """An ONNX model from a picture of any size to the vector that `head` makes of its features.

    `head` follows the array API standard. The result uses float32 and standard operators only, so that any
    ONNX runtime gives the same vectors. It is `model.onnx` itself, extended in place, since
    `compose.merge_models` would copy the weights several times.
    """
    framing = compose.add_prefix(_preprocessing_graph(model.preprocessing), "framing/", rename_inputs=False)
    space = trace(head, model.probe_features, "features", "vector")
    framing.graph.node.append(helper.make_node("Identity", ["framing/framed"], ["pixels"]))
    graph = model.onnx.graph
    for part in (framing.graph, space.graph):
        if shared := _names_made(graph) & _names_made(part):
            raise ValueError(f"its graph has a tensor named {min(shared)} already")
        graph.initializer.extend(part.initializer)
    for place, node in enumerate(framing.graph.node):
        graph.node.insert(place, node)
    graph.node.extend(space.graph.node)
    graph.input[0].CopyFrom(framing.graph.input[0])
    graph.output[0].CopyFrom(space.graph.output[0])
    return model.onnx


def _names_made(graph: GraphProto) -> set[str]:
    """The names of the graph's constants, and of its nodes' outputs."""
    outputs = {name for node in graph.node for name in node.output if name}
    return outputs | {tensor.name for tensor in graph.initializer}


def _preprocessing_graph(preprocessing: Preprocessing) -> ModelProto:
    """An ONNX model that resizes and crops as `Preprocessing.apply` does, with Pillow's filters."""
    if preprocessing.resampling not in _MODES:
        raise ValueError(f"ONNX has no {preprocessing.resampling} resampling")
    resize = ", ".join(map(str, np.resize(preprocessing.resize, 2)))
    crop = ", ".join(map(str, preprocessing.crop))
    scaled = "Div(stretched, shortest)" if len(preprocessing.resize) == 1 else "Identity(resize)"
    # Resize gets all four sizes, since onnxruntime's optimiser breaks one that names its `axes`.
    return parser.parse_model(f"""
        <ir_version: {IR_VERSION}, opset_import: ["" : {OPSET}]>
        preprocessing (uint8[height, width, 3] image) => (uint8[1, {crop}, 3] framed)
        <int64[2] resize = {{{resize}}}, int64[2] crop = {{{crop}}}, int64[2] sides = {{1, 2}},
         int64[2] one_rgb = {{1, 3}},
         int64[1] first = {{0}}, float half = {{0.5}}, float black = {{0}}, float white = {{255}}>
        {{
            size = Shape<end = 2>(image)
            shortest = ReduceMin(size)
            stretched = Mul(size, resize)
            scaled = {scaled}
            exact = Cast<to = 1>(image)
            batch = Unsqueeze(exact, first)
            planes = Transpose<perm = [0, 3, 1, 2]>(batch)
            sizes = Concat<axis = 0>(one_rgb, scaled)
            resized = Resize<
                mode = "{_MODES[preprocessing.resampling]}", antialias = 1, cubic_coeff_a = -0.5,
                exclude_outside = 1
            >(planes, "", "", sizes)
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
