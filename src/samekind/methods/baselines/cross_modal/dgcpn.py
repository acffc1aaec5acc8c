"""Deep graph-neighbour coherence preserving network: codes that keep the fixed features' neighbourhoods."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import mse_loss, normalize

from samekind.methods.baselines.cross_modal.hashing import Coding, Hashing, signs
from samekind.methods.baselines.cross_modal.training import LEARNS_FROM_PAIRS, Batch, Objective, Scene
from samekind.methods.beliefs import sum_by_object
from samekind.methods.capabilities import Capabilities

REFERENCES = 1024
"""Neighbourhoods are taken among so many objects, so that no N x N matrix is held."""
DROPPED, SCALE = 0.6, 0.8
"""The authors' k and s, as shares of the objects."""


def neighbourhoods(points: Tensor, references: Tensor) -> Tensor:
    """P: each object's likeness to the references but itself, without the least like, scaled to sum to 1."""
    likeness = (1 + points @ points[references].T) / 2
    likeness[references, torch.arange(len(references))] = 0
    least = likeness.kthvalue(max(int(DROPPED * len(references)), 1), dim=1, keepdim=True).values
    return normalize(likeness * (likeness > least), p=1)


def coherence_loss(first: Tensor, second: Tensor, targets: Tensor) -> Tensor:
    """For two views' codes, object by object, and the similarities S that they should have."""
    first, second = normalize(first), normalize(second)
    own, other, across = first @ first.T, second @ second.T, first @ second.T
    apart = 1 - torch.eye(len(targets), device=targets.device)
    to_targets = sum(mse_loss(cosines * apart, targets * apart) for cosines in (own, other, across))
    consistent = [(across, own), (across, other), (own, other), (across, across.T)]
    return (across.diagonal() - 1.5).square().mean() + to_targets + sum(mse_loss(*two) for two in consistent)


class Coherence(Coding):
    steps_a_batch = 3
    """Both views learn, and then each against the other's signs."""

    def __init__(self, scene: Scene, bits: int, gamma: float) -> None:
        super().__init__(scene, bits)
        pooled = sum_by_object(scene.fixed_features(), scene.given.objects)
        self._gamma, self._points = gamma, normalize(pooled - pooled.mean(dim=0))
        self._neighbourhoods = neighbourhoods(self._points, torch.randperm(len(pooled))[:REFERENCES])

    def targets(self, objects: Tensor) -> Tensor:
        """S = 2·((1 − γ)·D + γ·s·P Pᵀ) − 1."""
        points, near = self._points[objects], self._neighbourhoods[objects]
        direct, shared = (1 + points @ points.T) / 2, SCALE * near.shape[1] * near @ near.T
        return 2 * torch.lerp(direct, shared, self._gamma) - 1

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        return batch.over_pairs(partial(self._loss, self.codes(batch.features), batch.objects, step))

    def _loss(self, codes: Tensor, objects: Tensor, step: int, first: Tensor, second: Tensor) -> Tensor:
        own = signs(codes[first]) if step == 2 else codes[first]
        other = signs(codes[second]) if step == 1 else codes[second]
        return coherence_loss(own, other, self.targets(objects[first]))


@dataclass(frozen=True)
class DGCPN(Hashing):
    gamma: float = 0.3
    """The share of the target that comes from common neighbours."""

    CAPABILITIES: ClassVar[Capabilities] = LEARNS_FROM_PAIRS

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, 1, "gamma")

    def objective(self, scene: Scene) -> Objective:
        return Coherence(scene, self.bits, self.gamma)
