"""DGCPN (Yu et al., AAAI 2021): unsupervised hashing that preserves the fixed features' neighbourhoods."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import mse_loss, normalize

from samekind.methods.baselines.cross_modal.hashing import Hashing, HashObjective, signs
from samekind.methods.baselines.cross_modal.training import LEARNS_FROM_PAIRS, Batch, Context, Objective
from samekind.methods.capabilities import Capabilities
from samekind.methods.settings import Share
from samekind.methods.tensors import sum_by_group

_REFERENCES = 1024
"""The number of objects among which neighbourhoods are taken, so that no N x N matrix is held."""
_DROPPED_SHARE = 0.6
"""The authors' k, as a share of the objects."""
_SCALE = 0.8
"""The authors' s, as a share of the objects."""


def neighbourhoods(points: Tensor, references: Tensor) -> Tensor:
    """DGCPN's P: each object's similarities to the other references, less the lowest, summing to 1."""
    similarity = (1 + points @ points[references].T) / 2
    similarity[references, torch.arange(len(references))] = 0
    least = similarity.kthvalue(max(int(_DROPPED_SHARE * len(references)), 1), dim=1, keepdim=True).values
    return normalize(similarity * (similarity > least), p=1)


def coherence_loss(first: Tensor, second: Tensor, targets: Tensor) -> Tensor:
    """The loss that keeps the cosines of two views' codes close to the `targets` S, and to each other."""
    first, second = normalize(first), normalize(second)
    own, other, across = first @ first.T, second @ second.T, first @ second.T
    off_diagonal = 1 - torch.eye(len(targets), device=targets.device)
    to_targets = sum(
        mse_loss(cosines * off_diagonal, targets * off_diagonal) for cosines in (own, other, across)
    )
    consistent = [(across, own), (across, other), (own, other), (across, across.T)]
    return (across.diagonal() - 1.5).square().mean() + to_targets + sum(mse_loss(*two) for two in consistent)


class Coherence(HashObjective):
    """DGCPN's objective, whose target similarities also count the neighbours that two objects share."""

    steps_per_batch = 3
    """Both views learn in the first step, and then each alone against the other's signs."""

    def __init__(self, context: Context, bits: int, gamma: float) -> None:
        super().__init__(context, bits)
        pooled = sum_by_group(context.fixed_features(), context.given.objects)
        self._gamma, self._points = gamma, normalize(pooled - pooled.mean(dim=0))
        self._neighbourhoods = neighbourhoods(self._points, torch.randperm(len(pooled))[:_REFERENCES])

    def targets(self, objects: Tensor) -> Tensor:
        """The target similarities S = 2·((1 − γ)·D + γ·s·P Pᵀ) − 1, where D holds the direct ones."""
        points, near = self._points[objects], self._neighbourhoods[objects]
        direct, shared = (1 + points @ points.T) / 2, _SCALE * near.shape[1] * near @ near.T
        return 2 * torch.lerp(direct, shared, self._gamma) - 1

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        return batch.over_pairs(partial(self._loss, self.codes(batch.features), batch.objects, step))

    def _loss(self, codes: Tensor, objects: Tensor, step: int, first: Tensor, second: Tensor) -> Tensor:
        own = signs(codes[first]) if step == 2 else codes[first]
        other = signs(codes[second]) if step == 1 else codes[second]
        return coherence_loss(own, other, self.targets(objects[first]))


@dataclass(frozen=True)
class DGCPN(Hashing):
    """Deep graph-neighbour coherence preserving network (Yu et al., AAAI 2021)."""

    gamma: Share = 0.3
    """The share of the target that comes from common neighbours."""

    CAPABILITIES: ClassVar[Capabilities] = LEARNS_FROM_PAIRS

    def objective(self, context: Context) -> Objective:
        return Coherence(context, self.bits, self.gamma)
