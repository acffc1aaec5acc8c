"""From a loaded model to a graph that takes a framed picture's bytes, and gives its features."""

import json
from dataclasses import asdict

import numpy as np
import torch
from onnx import ModelProto, helper
from PIL import Image

from samekind.encoders.families.network import Network
from samekind.encoders.onnx.exporting import exported


class _FromBytes(torch.nn.Module):
    def __init__(self, network: Network, then: torch.nn.Module) -> None:
        super().__init__()
        assert network.preprocessing is not None
        self.tower, self._encode_image, self.then = network.tower, network.encode_image, then
        self.mean, self.deviation = (
            255 * torch.tensor(values)[:, None, None]
            for values in (network.preprocessing.mean, network.preprocessing.std)
        )

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = self.then(
            self._encode_image((pixels.permute(0, 3, 1, 2).float() - self.mean) / self.deviation)
        )
        return result


def converted(network: Network, then: torch.nn.Module | None = None) -> ModelProto:
    """In float32. Its metadata holds the preprocessing. `then` makes vectors of the features."""
    if network.preprocessing is None:
        raise ValueError("its preprocessing is not a resize and a central crop")
    example = torch.from_numpy(np.stack([network.preprocessing.apply(picture) for picture in probes()]))
    model = exported(
        _FromBytes(network, then or torch.nn.Identity()), example, "pixels", "vector" if then else "features"
    )
    helper.set_model_props(model, {"framing": json.dumps(asdict(network.preprocessing))})
    return model


def probes() -> list[Image.Image]:
    """Pictures on which a conversion is checked. Neither is square, so the preprocessing is checked too."""
    blotches = np.random.default_rng(0).integers(256, size=(6, 9, 3), dtype=np.uint8)
    fractal = Image.effect_mandelbrot((300, 420), (-2, -1.5, 1, 1.5), 40).convert("RGB")
    return [Image.fromarray(blotches).resize((450, 300)), fractal]
