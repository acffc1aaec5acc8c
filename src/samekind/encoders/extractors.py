"""The modules that compute the extra blocks, and the network that joins them to the main model.

They are part of the network, so every runtime and the ONNX export run the same code. Each module takes square
RGB pictures of shape (batch, 3, side, side) from 0 to 1, and returns its blocks, each at unit length.
"""

import math
from dataclasses import replace

import numpy as np
import timm
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from samekind.encoders.blocks import Colours, Extra, Gradients, SelfSupervised
from samekind.encoders.families.network import Network
from samekind.encoders.weights import Weights

_LUMA = (0.299, 0.587, 0.114)  # ITU-R 601
_LEAST_GRADIENT = 1e-4
"""Anything smaller is rounding, which the normalisation would blow up in a blank picture."""
_CONTRAST_FLOOR = 0.3
"""A cell is normalised by its neighbourhood's contrast, and by at least this share of the picture's."""
_COLOUR_SPREAD = 0.25
"""The standard deviation of the Gaussian that weighs the pixels, in picture widths."""


def with_whole_picture(network: Network) -> Network:
    """The network with pictures squeezed to its input size, where it was published with a central crop."""
    if network.preprocessing is None:
        return replace(network, prepare=lambda image: network.prepare(image.resize((min(image.size),) * 2)))
    whole = replace(network.preprocessing, resize=network.preprocessing.crop)
    mean, deviation = torch.tensor(whole.mean), torch.tensor(whole.std)

    def prepare(image: Image.Image) -> Tensor:
        return ((torch.tensor(whole.apply(image)) / 255 - mean) / deviation).permute(2, 0, 1)

    return replace(network, preprocessing=whole, prepare=prepare)


def with_extractors(network: Network, extractors: list[nn.Module]) -> Network:
    """The network with the extractors' blocks after its own features, which are scaled to unit length."""
    assert network.preprocessing is not None
    mean = torch.tensor(network.preprocessing.mean)[:, None, None]
    deviation = torch.tensor(network.preprocessing.std)[:, None, None]

    def encode_image(pixels: Tensor) -> Tensor:
        rgb = pixels * deviation.to(pixels.device) + mean.to(pixels.device)
        own = functional.normalize(network.encode_image(pixels).float())
        return torch.cat([own, *(extractor(rgb) for extractor in extractors)], dim=1)

    return replace(network, tower=nn.ModuleList([network.tower, *extractors]), encode_image=encode_image)


def extractor_of(extra: Extra, side: int) -> nn.Module:
    """The module that computes an extra's blocks from pictures with this many pixels a side."""
    if isinstance(extra, SelfSupervised):
        return _SelfSupervised(extra, side).eval()
    return _Gradients(extra, side) if isinstance(extra, Gradients) else _Colours(extra, side)


class Resize(nn.Module):
    """Pillow's bilinear resize of square pictures, as two matrix products that every runtime has."""

    def __init__(self, side: int, size: int) -> None:
        super().__init__()
        identity = Image.fromarray(np.eye(side, dtype=np.float32))
        self.matrix = nn.Buffer(
            torch.tensor(np.array(identity.resize((side, size), Image.Resampling.BILINEAR)))
        )

    def forward(self, pictures: Tensor) -> Tensor:
        return self.matrix @ pictures @ self.matrix.T


class _SelfSupervised(nn.Module):
    def __init__(self, config: SelfSupervised, side: int) -> None:
        super().__init__()
        folder = Weights(config.name, config.revision, "timm").fetch()
        self.model = timm.create_model(f"local-dir:{folder}", pretrained=True, img_size=config.size)
        self.layers = [*config.middle_layers, -1]
        self.resize = Resize(side, config.size)
        self.mean = nn.Buffer(torch.tensor(self.model.pretrained_cfg["mean"])[:, None, None])
        self.deviation = nn.Buffer(torch.tensor(self.model.pretrained_cfg["std"])[:, None, None])

    def forward(self, rgb: Tensor) -> Tensor:
        pixels = (self.resize(rgb) - self.mean) / self.deviation
        tokens, grids = self.model.forward_intermediates(pixels, indices=self.layers, output_fmt="NCHW")
        *middle, last = [_mean_central_patch(grid.float()) for grid in grids]
        objects = functional.normalize(tokens[:, 0].float()) + last
        parts = torch.stack(middle).sum(dim=0)
        return torch.cat([functional.normalize(objects), functional.normalize(parts)], dim=1)


def _mean_central_patch(grid: Tensor) -> Tensor:
    """The unit mean of the middle third's patches, which have attended to the rest but hold less background.

    Shapes: (batch, width, rows, columns) -> (batch, width).
    """
    margin = grid.shape[2] // 3
    patches = grid[:, :, margin:-margin, margin:-margin].flatten(2).mT
    return functional.normalize(functional.layer_norm(patches, patches.shape[-1:]).mean(dim=1))


class _Gradients(nn.Module):
    def __init__(self, config: Gradients, side: int) -> None:
        super().__init__()
        self.resize = Resize(side, config.size)
        self.pool = Resize(config.size, config.cells)
        self.luma = nn.Buffer(torch.tensor(_LUMA)[:, None, None])
        self.differences = nn.Buffer(torch.gradient(torch.eye(config.size), dim=0)[0])
        self.bin_angle = 2 * math.pi / config.bins
        self.angles = nn.Buffer(self.bin_angle * torch.arange(config.bins)[:, None, None])

    def forward(self, rgb: Tensor) -> Tensor:
        with torch.autocast(rgb.device.type, enabled=False):  # half precision would invent gradients
            grey = self.resize((self.luma * rgb).sum(dim=1, keepdim=True))
            across, down = grey @ self.differences.T, self.differences @ grey
            # A gradient votes for the bins within one bin's angle of it, the more the nearer they are.
            along_bins = across * self.angles.cos() + down * self.angles.sin()
            least = math.cos(self.bin_angle) * (across.square() + down.square()).sqrt() + _LEAST_GRADIENT
            histograms = self.pool(functional.relu(along_bins - least))
            energy = histograms.square().sum(dim=1, keepdim=True)
            nearby = functional.avg_pool2d(energy, 3, stride=1, padding=1, count_include_pad=False)
            floor = _CONTRAST_FLOOR**2 * energy.mean(dim=(2, 3), keepdim=True)
            floor = floor.clamp(min=_LEAST_GRADIENT**2)  # the ONNX exporter would drop so small an addend
            return functional.normalize((histograms / (nearby + floor).sqrt()).sqrt().flatten(1))


class _Colours(nn.Module):
    def __init__(self, config: Colours, side: int) -> None:
        super().__init__()
        self.resize = Resize(side, config.size)
        self.levels = nn.Buffer(torch.arange(config.bins, dtype=torch.float32)[:, None])
        offsets = (torch.arange(config.size) + 0.5) / config.size - 0.5
        window = torch.exp(-offsets.square() / (2 * _COLOUR_SPREAD**2))
        self.window = nn.Buffer(window.outer(window).flatten())

    def forward(self, rgb: Tensor) -> Tensor:
        with torch.autocast(rgb.device.type, enabled=False):
            values = (len(self.levels) - 1) * self.resize(rgb).flatten(2)[:, :, None]
            # Each channel of a pixel is shared between its two nearest levels: (batch, bins, pixels).
            red, green, blue = functional.relu(1 - (values - self.levels).abs()).unbind(dim=1)
            histogram = (red[:, :, None] * green[:, None]).flatten(1, 2) @ (self.window * blue).mT
            return functional.normalize(histogram.flatten(1).sqrt())
