"""A torch module as an ONNX graph."""

import logging
import warnings

import torch
from onnx import ModelProto

OPSET = 21


def exported(module: torch.nn.Module, example: torch.Tensor, takes: str, gives: str) -> ModelProto:
    """For any size of batch. `example` needs two rows or more, or its size is taken for fixed."""
    logging.disable(logging.WARNING)  # the exporter reports each step that it leaves out
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                module.eval(),
                (example,),
                input_names=[takes],
                output_names=[gives],
                dynamic_shapes=({0: torch.export.Dim("batch")},),
                opset_version=OPSET,
                dynamo=True,
                verbose=False,
            )
    finally:
        logging.disable(logging.NOTSET)
    assert program is not None
    model: ModelProto = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with this machine's paths
    return model
