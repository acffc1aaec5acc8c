"""What the hashing methods share. Each ranks the signs of its codes by Hamming distance."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from samekind.methods.baselines.cross_modal.training import Batch, Context, CrossModal, Objective
from samekind.methods.settings import Range
from samekind.methods.spaces import ViewMaps

AUTHORS_BATCH = 128
"""How many items of the other view an anchor is compared with in AGAH's and DADH's own code."""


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


def triplet_sums(codes: Tensor, batch: Batch, margin: float) -> Tensor:
    """For each anchor, Σ max(d(a, p) − d(a, n) + margin, 0) over the other views' items, by cosine distance.

    Sorting counts the active triplets, so no B³ table is held.
    """
    distances = 1 - normalize(codes) @ normalize(codes).T
    across, agree = _across_views(batch), batch.labels[:, None] == batch.labels
    positives = (distances.detach() + margin).masked_fill(~(across & agree), -torch.inf)
    negatives = distances.detach().masked_fill(~across | agree, torch.inf)
    as_positive = torch.searchsorted(negatives.sort(dim=1).values, positives)
    as_negative = len(codes) - torch.searchsorted(positives.sort(dim=1).values, negatives, right=True)
    return (as_positive * (distances + margin) - as_negative * distances).sum(dim=1)


def triplet_weights(batch: Batch) -> Tensor:
    """For each anchor, the factor that brings its sum of triplets to its size in the authors' batches.

    That sum grows with the square of the batch, and an item's other terms do not. Without the factor, the
    quantisation loss wins in a small batch, and locks each bit at the sign that most items began with.
    """
    return (AUTHORS_BATCH / _across_views(batch).sum(dim=1).clamp(min=1)).square()


def _across_views(batch: Batch) -> Tensor:
    """(items, items): whether two are of different views. With one view, its own other items serve."""
    sides = batch.domains if batch.domains.unique().numel() > 1 else batch.rows
    return sides[:, None] != sides
