"""What a loaded model offers, whichever library it came from."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from PIL.Image import Image
from torch import Tensor, nn
from torch.nn import functional

from samekind.encoders.preprocessing import Preprocessing

DETAIL_BLOCK = -3
"""The last blocks of an image-text transformer drop what captions do not mention; this one still has it."""


@dataclass(frozen=True)
class Network:
    tower: nn.Module
    """Holds all the weights that `encode_image` uses."""
    preprocessing: Preprocessing | None
    """`prepare` as data, if it is of the usual sort."""
    prepare: Callable[[Image], Tensor]
    """The preprocessing that the weights were published with."""
    encode_image: Callable[[Tensor], Tensor]
    """(batch, 3, height, width) -> (batch, features). The columns shared with `encode_text` come first."""
    encode_text: Callable[[list[str]], Tensor] | None = None
    """The text tower."""


def with_detail(embedding: Tensor, patches: Tensor) -> Tensor:
    """Join the image-text embedding and the mean patch of DETAIL_BLOCK, each at unit length.

    Shapes: (batch, a), (batch, patches, b) -> (batch, a + b).
    """
    # Without the norm, a few patches of huge magnitude would be the whole mean.
    detail = functional.layer_norm(patches, patches.shape[-1:]).mean(dim=1)
    return torch.cat([functional.normalize(embedding), functional.normalize(detail)], dim=1)
