"""A feature extractor with a classifier on top."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from samekind.training.inputs import Inputs


class Outputs(NamedTuple):
    features: Tensor
    """(items, width), of unit length."""
    logits: Tensor
    """(items, classes)."""


class Network(nn.Module):
    """`extractor` is any module that turns a view into (items, width): a head or a whole backbone."""

    def __init__(self, extractor: nn.Module, width: int, class_count: int) -> None:
        super().__init__()
        self.extractor = extractor
        self.classifier = nn.Linear(width, class_count)

    def forward(self, view: Tensor) -> Outputs:
        features = self.extractor(view)
        return Outputs(nn.functional.normalize(features, dim=1), self.classifier(features))

    @torch.no_grad()
    def predict(self, inputs: Inputs, batch_size: int) -> Outputs:
        """The outputs for every item's plain view, in order. Leaves the network in evaluation mode."""
        self.eval()
        batches = [self(inputs.plain(rows)) for rows in torch.arange(len(inputs)).split(batch_size)]
        return Outputs(*(torch.cat(parts) for parts in zip(*batches, strict=True)))
