"""Converts a loaded model to an ONNX graph from the bytes of resized, cropped pictures to features."""

import json
import warnings
from dataclasses import asdict

import numpy as np
import torch
from onnx import ModelProto, helper
from PIL import Image

from samekind.encoders.families.network import Network
from samekind.encoders.quiet import without_logged_warnings

OPSET = 21


class _FromBytes(torch.nn.Module):
    """Normalises (batch, height, width, 3) bytes, and runs the image tower and then a head on them."""

    def __init__(self, network: Network, head: torch.nn.Module) -> None:
        super().__init__()
        assert network.preprocessing is not None
        # These attributes name the tensors in an exported model.
        self.tower = network.tower  # registers the weights that `encode_image` uses
        self._encode_image = network.encode_image
        self.then = head
        self.mean = 255 * torch.tensor(network.preprocessing.mean)[:, None, None]
        self.deviation = 255 * torch.tensor(network.preprocessing.std)[:, None, None]

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        normalised = (pixels.permute(0, 3, 1, 2).float() - self.mean) / self.deviation
        result: torch.Tensor = self.then(self._encode_image(normalised))
        return result


def to_onnx(network: Network, head: torch.nn.Module | None = None) -> ModelProto:
    """The image tower as a float32 ONNX model, with its `Preprocessing` in the metadata.

    A `head` is appended to the tower, and turns its features into vectors.
    """
    if network.preprocessing is None:
        raise ValueError("its preprocessing is not a resize and a central crop")
    example = torch.from_numpy(np.stack([network.preprocessing.apply(picture) for picture in probes()]))
    module = _FromBytes(network, head or torch.nn.Identity())
    with without_logged_warnings(), warnings.catch_warnings(action="ignore"):  # about each step left out
        program = torch.onnx.export(
            module.eval(),
            (example,),  # with only one picture, the batch size would be taken for fixed
            input_names=["pixels"],
            output_names=["vector" if head else "features"],
            dynamic_shapes=({0: torch.export.Dim("batch")},),
            opset_version=OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model: ModelProto = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # these hold stack traces, with this machine's paths
    helper.set_model_props(model, {"framing": json.dumps(asdict(network.preprocessing))})
    return model


def probes() -> list[Image.Image]:
    """Two pictures on which a conversion is checked. Neither is square, so the crop is checked too."""
    noise = np.random.default_rng(0).integers(256, size=(6, 9, 3), dtype=np.uint8)
    fractal = Image.effect_mandelbrot((300, 420), (-2, -1.5, 1, 1.5), 40).convert("RGB")
    return [Image.fromarray(noise).resize((450, 300)), fractal]
