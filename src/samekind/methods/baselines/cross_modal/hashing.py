"""What the hashing methods share. Each ranks the signs of its codes by Hamming distance."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from samekind.methods.baselines.cross_modal.training import Batch, CrossModal, Objective, Scene
from samekind.methods.spaces import ViewMaps

AUTHORS_BATCH = 128
"""The items of the other view that an anchor meets in AGAH's and DADH's own code."""


@dataclass(frozen=True)
class Hashing(CrossModal):
    bits: int = 64

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(1, 1024, "bits")


class Coding(Objective):
    def __init__(self, scene: Scene, bits: int) -> None:
        super().__init__()
        self._given, self.bits = scene.given, bits
        self.layer = nn.Linear(scene.width, bits)
        # A unit vector's entries are small. So scaled, they give the layer the usual size of steps.
        self._gain = scene.width**0.5

    def codes(self, features: Tensor) -> Tensor:
        """h, from -1 to 1."""
        return torch.tanh(self.layer(self._gain * features))

    def maps(self, features: Tensor) -> ViewMaps:
        weights, biases = (
            (self._gain * self.layer.weight.T).numpy(force=True),
            self.layer.bias.numpy(force=True),
        )
        return ViewMaps(weights[None], biases[None].copy(), np.ones(1, dtype=bool))


def signs(values: Tensor) -> Tensor:
    """±1, and never 0."""
    return torch.where(values < 0, -1.0, 1.0)


def triplet_sums(codes: Tensor, batch: Batch, margin: float) -> Tensor:
    """For each anchor, Σ max(d(a, p) − d(a, n) + margin, 0) over the other views' items, by cosine distance.

    Sorting counts the active triplets, so no B³ table is held.
    """
    distances = 1 - normalize(codes) @ normalize(codes).T
    across, agree = _across_views(batch), batch.labels[:, None] == batch.labels
    reach = (distances.detach() + margin).masked_fill(~(across & agree), -torch.inf)
    rivals = distances.detach().masked_fill(~across | agree, torch.inf)
    as_positive = torch.searchsorted(rivals.sort(dim=1).values, reach)
    as_negative = len(codes) - torch.searchsorted(reach.sort(dim=1).values, rivals, right=True)
    return (as_positive * (distances + margin) - as_negative * distances).sum(dim=1)


def triplet_weights(batch: Batch) -> Tensor:
    """For each anchor, the factor that brings its sum of triplets to the size that it has for the authors.

    That sum grows with the square of the batch, and an item's other terms do not. Without the factor, the
    pull to ±1 wins in a small batch, and locks each bit at the sign that most items began with.
    """
    return (AUTHORS_BATCH / _across_views(batch).sum(dim=1).clamp(min=1)).square()


def _across_views(batch: Batch) -> Tensor:
    """(items, items): whether two are of different views. With one view, its own other items serve."""
    sides = batch.domains if batch.domains.unique().numel() > 1 else batch.rows
    return sides[:, None] != sides
