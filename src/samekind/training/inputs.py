"""What a network is fed. A method asks for views of rows, and never learns what they hold."""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor


class Inputs(Protocol):
    def __len__(self) -> int: ...

    def plain(self, rows: Tensor) -> object:
        """The items as they are, to judge them by."""
        ...

    def weak(self, rows: Tensor) -> object:
        """The items, mildly and randomly altered, to train on."""
        ...


@dataclass(frozen=True)
class CachedFeatures:
    """An encoder's features. With no pixels left to crop or flip, the weak view drops features."""

    features: Tensor
    """(N, width)."""
    dropout: float

    def __len__(self) -> int:
        return len(self.features)

    def plain(self, rows: Tensor) -> Tensor:
        return self.features[rows]

    def weak(self, rows: Tensor) -> Tensor:
        features = self.features[rows]
        kept = torch.rand_like(features) >= self.dropout
        return features * kept / (1 - self.dropout)
