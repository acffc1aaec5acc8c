"""Deep supervised cross-modal retrieval: labels regressed, similarities predicted, and partners joined."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import softplus

from samekind.methods.baselines.cross_modal.training import Batch, CrossModal, Objective, Scene


def label_loss(scores: Tensor, batch: Batch) -> Tensor:
    """J1 = Σ_m mean ‖o − e_y‖₂."""
    distances: Tensor = scores.scatter_add(1, batch.labels[:, None], -scores.new_ones(len(scores), 1)).norm(
        dim=1
    )
    return distances @ batch.view_weights


def similarity_loss(batch: Batch) -> Tensor:
    """J2: for each two views and each view with itself, the mean of softplus(θ) − S·θ, with θ = cos / 2."""
    theta = batch.features @ batch.features.T / 2
    losses = softplus(theta) - (batch.labels[:, None] == batch.labels) * theta
    counted_once = (1 + (batch.domains[:, None] == batch.domains)) / 2
    return batch.view_weights @ (losses * counted_once) @ batch.view_weights


class Regression(Objective):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scores = nn.Linear(scene.width, scene.given.class_count)

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        known = batch.labelled
        gap = batch.over_pairs(
            lambda first, second: (batch.raw[first] - batch.raw[second]).norm(dim=1).mean()
        )
        return label_loss(self.scores(known.raw), known) + 1e-3 * similarity_loss(known) + 0.1 * gap


@dataclass(frozen=True)
class DSCMR(CrossModal):
    def objective(self, scene: Scene) -> Objective:
        return Regression(scene)
