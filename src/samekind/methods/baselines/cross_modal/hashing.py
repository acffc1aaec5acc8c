"""What the hashing methods share. Each ranks the signs of its codes by Hamming distance."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import torch
from torch import Tensor, nn

from samekind.methods.baselines.cross_modal.training import Context, CrossModal, Objective
from samekind.methods.settings import Range
from samekind.methods.spaces import ViewMaps


@dataclass(frozen=True)
class Hashing(CrossModal):
    """The base of the hashing methods."""

    bits: Annotated[int, Range(at_least=1, at_most=1024)] = 64
    """The length of a code."""


class HashObjective(Objective):
    """An objective with a hash layer, from unit features to codes."""

    def __init__(self, context: Context, bits: int) -> None:
        super().__init__()
        self._given, self.bits = context.given, bits
        self.layer = nn.Linear(context.width, bits)
        # A unit vector's entries are small. So scaled, they give the layer the usual size of steps.
        self._gain = context.width**0.5

    def codes(self, features: Tensor) -> Tensor:
        """The relaxed codes h, whose entries run from -1 to 1."""
        return torch.tanh(self.layer(self._gain * features))

    def maps(self, features: Tensor) -> ViewMaps:
        weights = (self._gain * self.layer.weight.T).numpy(force=True)
        biases = self.layer.bias.numpy(force=True)
        return ViewMaps(weights[None], biases[None].copy(), np.ones(1, dtype=bool))


def signs(values: Tensor) -> Tensor:
    """The signs of the values as ±1, where 0 counts as positive."""
    return torch.where(values < 0, -1.0, 1.0)
