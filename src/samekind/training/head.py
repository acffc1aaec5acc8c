"""The head: a small network that stands in for a backbone when features are cached."""

import torch
from torch import Tensor, nn

from samekind.training.mlp import mlp

HIDDEN_WIDTH = 256
FEATURE_WIDTH = 512


class Head(nn.Module):
    """Three linear layers with ReLUs between them, from (items, input_width) to (items, FEATURE_WIDTH).

    Two layers classify as well, but cluster a class's features too loosely to rank by.
    """

    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.first = nn.Linear(input_width, HIDDEN_WIDTH)
        self.second = nn.Linear(HIDDEN_WIDTH, HIDDEN_WIDTH)
        self.third = nn.Linear(HIDDEN_WIDTH, FEATURE_WIDTH)
        # Start, like a pretrained backbone, by passing the unit-length inputs on with their geometry
        # intact. From torch's small default weights the classes are learnt a few at a time, and a
        # short warm-up misses many.
        nn.init.normal_(self.first.weight, std=0.4)
        nn.init.orthogonal_(self.second.weight, gain=2)
        nn.init.orthogonal_(self.third.weight, gain=2)
        for layer in (self.first, self.second, self.third):
            nn.init.zeros_(layer.bias)

    def forward(self, view: Tensor) -> Tensor:
        return mlp(view, [self.first, self.second, self.third], torch.relu)
