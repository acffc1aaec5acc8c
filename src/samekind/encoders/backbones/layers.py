"""What the 3D backbones share. Their tensors are (batch, elements, ..., channels)."""

from itertools import pairwise

import torch
from torch import Tensor, nn


class Norm(nn.BatchNorm1d):
    """Batch normalisation of the last axis."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.flatten(end_dim=-2)).view_as(input)


def shared_layers(*widths: int, slope: float = 0.0) -> nn.Sequential:
    """The same linear layer, norm and leaky ReLU for every element, once for each step between widths."""
    steps = ((nn.Linear(a, b, bias=False), Norm(b), nn.LeakyReLU(slope)) for a, b in pairwise(widths))
    return nn.Sequential(*(layer for step in steps for layer in step))


def of_neighbours(values: Tensor, neighbours: Tensor) -> Tensor:
    """Shapes: (batch, n, channels), (batch, n, k) -> (batch, n, k, channels)."""
    batch, count, channels = values.shape
    rows = neighbours + count * torch.arange(batch, device=values.device)[:, None, None]
    return values.reshape(-1, channels).index_select(0, rows.flatten()).view(*neighbours.shape, channels)
