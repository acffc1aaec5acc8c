"""Converts a loaded model to an ONNX graph from the bytes of resized, cropped pictures to features."""

import json
from dataclasses import asdict

import numpy as np
import torch
from onnx import ModelProto, helper
from PIL import Image

from samekind.encoders.families.network import Network
from samekind.encoders.onnx.exporting import export_module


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
    model = export_module(module, example, "pixels", "vector" if head else "features")
    helper.set_model_props(model, {"framing": json.dumps(asdict(network.preprocessing))})
    return model


def probes() -> list[Image.Image]:
    """Two pictures on which a conversion is checked. Neither is square, so the crop is checked too."""
    noise = np.random.default_rng(0).integers(256, size=(6, 9, 3), dtype=np.uint8)
    fractal = Image.effect_mandelbrot((300, 420), (-2, -1.5, 1, 1.5), 40).convert("RGB")
    return [Image.fromarray(noise).resize((450, 300)), fractal]
