"""Multimodal robust learning: a clustering loss that is led by the easy items, and a contrastive one."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from samekind.methods.baselines.cross_modal.training import Batch, CrossModal, Objective, Scene
from samekind.methods.rono.losses import mg_loss


def robust_clustering_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Each item's ln(1 − p_y), which pulls hardest on those that already fit their label."""
    return logits.scatter(1, labels[:, None], -torch.inf).logsumexp(dim=1) - logits.logsumexp(dim=1)


class Clustering(Objective):
    def __init__(self, scene: Scene, beta: float, tau: float) -> None:
        super().__init__()
        self._beta, self._tau = beta, tau
        self.centres = nn.Parameter(nn.init.orthogonal_(torch.empty(scene.given.class_count, scene.width)))

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        known = batch.labelled
        logits = known.features @ normalize(self.centres).T / self._tau
        clustering = robust_clustering_loss(logits, known.labels) @ known.view_weights
        # RONO took its modality-gap loss from here.
        return (
            self._beta * clustering
            + (1 - self._beta) * mg_loss(batch.features, batch.objects, self._tau).mean()
        )


@dataclass(frozen=True)
class MRL(CrossModal):
    beta: float = 0.7
    """The clustering loss's share."""
    tau: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, 1, "beta")
        self._require_above_0("tau")

    def objective(self, scene: Scene) -> Objective:
        return Clustering(scene, self.beta, self.tau)
