"""UCCH (Hu et al., TPAMI 2022): unsupervised hashing that contrasts each view with a memory of keys."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import normalize

from samekind.methods.baselines.cross_modal.hashing import Hashing, HashObjective, signs
from samekind.methods.baselines.cross_modal.training import LEARNS_FROM_PAIRS, Batch, Context, Objective
from samekind.methods.capabilities import Capabilities
from samekind.methods.settings import Share
from samekind.methods.tensors import sum_by_group

# The values are those of the authors' code.
_NEGATIVES = 4096
_MOMENTUM = 0.4
_TEMPERATURE = 0.9
_MARGIN = 0.2


def ranking_loss(first: Tensor, second: Tensor, shift: float) -> Tensor:
    """UCCH's L_r, for two views' unit codes, object by object. Pairs that are far apart count for less."""

    def one_way(scores: Tensor) -> Tensor:
        matched = scores.diagonal()
        shifted = scores - shift * (scores < matched[:, None] - _MARGIN)
        return (shifted.logsumexp(dim=1) - matched + _MARGIN).mean()

    return one_way(first @ second.T) + one_way(second @ first.T)


class Contrast(HashObjective):
    """UCCH's objective α·L_c + (1 − α)·L_r, with a memory that holds a key for each object."""

    memory: Tensor
    is_filled: Tensor

    def __init__(self, context: Context, bits: int, alpha: float, shift: float) -> None:
        super().__init__(context, bits)
        self._alpha, self._shift = alpha, shift
        self.register_buffer("memory", normalize(torch.randn(int(context.given.objects.max()) + 1, bits)))
        self.register_buffer("is_filled", torch.tensor(False))

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        codes = normalize(self.codes(batch.features))
        objects, places = batch.objects.unique(return_inverse=True)
        fresh = normalize(sum_by_group(codes.detach(), places, len(objects)))
        if not self.is_filled:
            self.memory[objects] = fresh
        count = len(self.memory)
        drawn = torch.randperm(count) if count <= _NEGATIVES else torch.randint(count, (_NEGATIVES,))
        others = drawn.to(objects.device) if self.is_filled else objects
        scaled = codes / (_TEMPERATURE * self.bits**0.5)
        own = (scaled * signs(self.memory[batch.objects])).sum(dim=1)
        negatives = (scaled @ signs(self.memory[others]).T).masked_fill(
            batch.objects[:, None] == others, -torch.inf
        )
        contrast: Tensor = (torch.column_stack([own, negatives]).logsumexp(dim=1) - own) @ batch.view_weights
        self.memory[objects] = normalize(torch.lerp(fresh, self.memory[objects], _MOMENTUM))
        ranking = batch.over_pairs(
            lambda first, second: ranking_loss(codes[first], codes[second], self._shift)
        )
        return self._alpha * contrast + (1 - self._alpha) * ranking

    def after_epoch(self, features: Tensor) -> None:
        self.is_filled.fill_(True)


@dataclass(frozen=True)
class UCCH(Hashing):
    """Unsupervised contrastive cross-modal hashing (Hu et al., TPAMI 2022)."""

    learning_rate: float = 3e-3
    bits: int = 128
    batch_size: int = 256
    alpha: Share = 0.7
    """The contrastive loss's share α of the objective."""
    shift: Share = 0.1
    """The amount ξ by which the ranking loss lowers the scores of pairs that are far apart."""

    CAPABILITIES: ClassVar[Capabilities] = LEARNS_FROM_PAIRS

    def objective(self, context: Context) -> Objective:
        return Contrast(context, self.bits, self.alpha, self.shift)
