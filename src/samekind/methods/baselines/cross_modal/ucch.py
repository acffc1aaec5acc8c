"""Unsupervised contrastive cross-modal hashing: each view must pick its object's binary key from a memory."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import normalize

from samekind.methods.baselines.cross_modal.hashing import Coding, Hashing, signs
from samekind.methods.baselines.cross_modal.training import LEARNS_FROM_PAIRS, Batch, Objective, Scene
from samekind.methods.capabilities import Capabilities

NEGATIVES, MOMENTUM, TEMPERATURE, MARGIN = 4096, 0.4, 0.9, 0.2


def ranking_loss(first: Tensor, second: Tensor, shift: float) -> Tensor:
    """L_r, for two views' unit codes, object by object. Pairs that are far enough apart count for less."""

    def one_way(scores: Tensor) -> Tensor:
        matched = scores.diagonal()
        shifted = scores - shift * (scores < matched[:, None] - MARGIN)
        return (shifted.logsumexp(dim=1) - matched + MARGIN).mean()

    return one_way(first @ second.T) + one_way(second @ first.T)


class Contrast(Coding):
    memory: Tensor
    is_filled: Tensor

    def __init__(self, scene: Scene, bits: int, alpha: float, shift: float) -> None:
        super().__init__(scene, bits)
        self._alpha, self._shift = alpha, shift
        self.register_buffer("memory", normalize(torch.randn(int(scene.given.objects.max()) + 1, bits)))
        self.register_buffer("is_filled", torch.tensor(False))

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        codes = normalize(self.codes(batch.features))
        objects, places = batch.objects.unique(return_inverse=True)
        fresh = normalize(codes.new_zeros(len(objects), self.bits).index_add(0, places, codes.detach()))
        if not self.is_filled:
            self.memory[objects] = fresh
        count = len(self.memory)
        drawn = torch.randperm(count) if count <= NEGATIVES else torch.randint(count, (NEGATIVES,))
        others = drawn.to(objects.device) if self.is_filled else objects
        scaled = codes / (TEMPERATURE * self.bits**0.5)
        own = (scaled * signs(self.memory[batch.objects])).sum(dim=1)
        rivals = (scaled @ signs(self.memory[others]).T).masked_fill(
            batch.objects[:, None] == others, -torch.inf
        )
        contrast: Tensor = (torch.column_stack([own, rivals]).logsumexp(dim=1) - own) @ batch.view_weights
        self.memory[objects] = normalize(torch.lerp(fresh, self.memory[objects], MOMENTUM))
        ranking = batch.over_pairs(
            lambda first, second: ranking_loss(codes[first], codes[second], self._shift)
        )
        return self._alpha * contrast + (1 - self._alpha) * ranking

    def after_epoch(self, features: Tensor) -> None:
        self.is_filled.fill_(True)


@dataclass(frozen=True)
class UCCH(Hashing):
    learning_rate: float = 3e-3
    bits: int = 128
    batch_size: int = 256
    alpha: float = 0.7
    """The contrastive loss's share."""
    shift: float = 0.1
    """ξ."""

    CAPABILITIES: ClassVar[Capabilities] = LEARNS_FROM_PAIRS

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, 1, "alpha", "shift")

    def objective(self, scene: Scene) -> Objective:
        return Contrast(scene, self.bits, self.alpha, self.shift)
