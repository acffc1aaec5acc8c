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


class CosineClassifier(nn.Module):
    """Logits are the cosines to `centres`, (classes, width), over a temperature."""

    def __init__(self, centres: nn.Parameter, temperature: float) -> None:
        super().__init__()
        self.centres = centres
        self.temperature = temperature

    def weights(self) -> Tensor:
        """(classes, width): the linear layer that this is to unit features."""
        return nn.functional.normalize(self.centres) / self.temperature

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.normalize(features) @ self.weights().T


class Network(nn.Module):
    """`extractor` is any module that turns a view into (items, width): a head or a whole backbone.

    `classifier` reads those features before they are normalised, and is linear unless given.
    """

    def __init__(
        self, extractor: nn.Module, width: int, class_count: int, classifier: nn.Module | None = None
    ) -> None:
        super().__init__()
        self.extractor = extractor
        self.width = width
        self.classifier = nn.Linear(width, max(class_count, 1)) if classifier is None else classifier

    def forward(self, view: object) -> Outputs:
        features = self.extractor(view)
        return Outputs(nn.functional.normalize(features, dim=1), self.classifier(features))

    @torch.no_grad()
    def predict(self, inputs: Inputs, batch_size: int) -> Outputs:
        """The outputs for every item's plain view, in order. Leaves the network in evaluation mode."""
        self.eval()
        batches = [self(inputs.plain(rows)) for rows in torch.arange(len(inputs)).split(batch_size)]
        return Outputs(*(torch.cat(parts) for parts in zip(*batches, strict=True)))
