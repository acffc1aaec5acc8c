"""The interface of a loaded model, whichever library it came from."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from PIL.Image import Image
from torch import Tensor, nn
from torch.nn import functional

from samekind.encoders.preprocessing import Preprocessing

DETAIL_BLOCK = -3
"""The last blocks of an image-text transformer drop what captions do not mention. This one still has it."""


@dataclass(frozen=True)
class Network:
    """A pretrained model in PyTorch, with its preprocessing."""

    tower: nn.Module
    """The image tower holds all the weights that `encode_image` uses."""
    preprocessing: Preprocessing | None
    """This describes `prepare` as data. It is None unless that is a resize and a central crop."""
    prepare: Callable[[Image], Tensor]
    """This applies the preprocessing that the weights were published with."""
    encode_image: Callable[[Tensor], Tensor]
    """This maps (batch, 3, height, width) to (batch, features). The image-text embedding comes first."""
    encode_text: Callable[[list[str]], Tensor] | None = None
    """This maps phrases to (batch, embedding). It is None if the model has no text tower."""


def with_detail(embedding: Tensor, patches: Tensor) -> Tensor:
    """Join the image-text embedding and the mean patch of DETAIL_BLOCK, each at unit length.

    Shapes: (batch, a), (batch, patches, b) -> (batch, a + b).
    """
    # Without the norm, a few patches of huge magnitude would be the whole mean.
    detail = functional.layer_norm(patches, patches.shape[-1:]).mean(dim=1)
    return torch.cat([functional.normalize(embedding), functional.normalize(detail)], dim=1)
