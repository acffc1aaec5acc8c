"""What a network is fed. A method asks for views of rows, and never learns what they hold."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import torch
from torch import Tensor

if TYPE_CHECKING:
    from samekind.training.network import Network


class Inputs(Protocol):
    def __len__(self) -> int: ...

    def plain(self, rows: Tensor) -> object:
        """The items as they are, to judge them by."""
        ...

    def weak(self, rows: Tensor) -> object:
        """The items, mildly and randomly altered, to train on."""
        ...

    def mixed(self, rows: Tensor, mix: "Mix") -> object:
        """The items altered, some of them strongly, and each blended with its partner."""
        ...

    def can_mix(self, rows: Tensor) -> Tensor:
        """A mask. Any other item must be its own partner."""
        ...


class Mix(NamedTuple):
    """Each has an entry for every row of a batch."""

    strong: Tensor
    partners: Tensor
    """Places in the batch."""
    shares: Tensor
    """How much of itself a row keeps."""

    def first(self, count: int) -> "Mix":
        """Of the first rows, which must have no partner past them."""
        return Mix(*(column[:count] for column in self))

    def of(self, own: Tensor, others: Tensor | None = None) -> Tensor:
        """Blend views or targets. `others` are the partners', if they are not among `own`."""
        shares = self.shares.to(own.device).view(-1, *[1] * (own.ndim - 1))
        return shares * own + (1 - shares) * (own[self.partners] if others is None else others)


@dataclass(frozen=True)
class CachedFeatures:
    """An encoder's features. With no pixels left to crop or flip, the weak view drops features.

    The strong view drops half of those that the weak one would keep.
    """

    features: Tensor
    """(N, width)."""
    dropout: float

    def __len__(self) -> int:
        return len(self.features)

    def plain(self, rows: Tensor) -> Tensor:
        return self.features[rows]

    def weak(self, rows: Tensor) -> Tensor:
        return self._thinned(rows, self.dropout)

    def mixed(self, rows: Tensor, mix: Mix) -> Tensor:
        return mix.of(self._thinned(rows, self.dropout + mix.strong[:, None] * (1 - self.dropout) / 2))

    def can_mix(self, rows: Tensor) -> Tensor:
        return torch.ones_like(rows, dtype=torch.bool)

    def _thinned(self, rows: Tensor, dropout: Tensor | float) -> Tensor:
        features = self.features[rows]
        return features * (torch.rand_like(features) >= dropout) / (1 - dropout)


def fixed_features(inputs: Inputs, untrained: "Network", batch_size: int) -> Tensor:
    """For a method that was written for fixed features: the cached ones, or else the untrained network's."""
    if isinstance(inputs, CachedFeatures):
        return inputs.features
    return untrained.predict(inputs, batch_size).features
