"""Exports a PyTorch module as an ONNX model."""

import warnings

import torch
from onnx import ModelProto

from samekind.encoders.quiet import without_logged_warnings

OPSET = 21


def export_module(
    module: torch.nn.Module, example: torch.Tensor, input_name: str, output_name: str
) -> ModelProto:
    """The module as an ONNX model that takes batches of any size.

    `example` needs two rows or more, or the exporter takes its batch size for fixed.
    """
    with without_logged_warnings(), warnings.catch_warnings(action="ignore"):  # about each step left out
        program = torch.onnx.export(
            module.eval(),
            (example,),
            input_names=[input_name],
            output_names=[output_name],
            dynamic_shapes=({0: torch.export.Dim("batch")},),
            opset_version=OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model: ModelProto = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths
    return model
