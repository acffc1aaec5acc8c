"""DSCMR (Zhen et al., CVPR 2019): it regresses the labels, predicts similarities, and joins partners."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import softplus

from samekind.methods.baselines.cross_modal.training import Batch, Context, CrossModal, Objective


def label_loss(scores: Tensor, batch: Batch) -> Tensor:
    """DSCMR's J1 = Σ_m mean ‖o − e_y‖₂, for the class scores o and over the views m."""
    errors = scores.scatter_add(1, batch.labels[:, None], -scores.new_ones(len(scores), 1))
    distances: Tensor = errors.norm(dim=1)
    return distances @ batch.view_weights


def similarity_loss(batch: Batch) -> Tensor:
    """DSCMR's J2: the mean of softplus(θ) − S·θ, summed over each two views and each view with itself.

    θ is half the cosine of two items, and S is 1 where their labels agree.
    """
    theta = batch.features @ batch.features.T / 2
    losses = softplus(theta) - (batch.labels[:, None] == batch.labels) * theta
    counted_once = (1 + (batch.domains[:, None] == batch.domains)) / 2
    return batch.view_weights @ (losses * counted_once) @ batch.view_weights


class Regression(Objective):
    """DSCMR's objective J1 + 0.001·J2 + 0.1·J3, where J3 is the mean distance between an object's views."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.scores = nn.Linear(context.width, context.given.class_count)

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        known = batch.labelled
        gap = batch.over_pairs(
            lambda first, second: (batch.raw[first] - batch.raw[second]).norm(dim=1).mean()
        )
        return label_loss(self.scores(known.raw), known) + 1e-3 * similarity_loss(known) + 0.1 * gap


@dataclass(frozen=True)
class DSCMR(CrossModal):
    """Deep supervised cross-modal retrieval (Zhen et al., CVPR 2019)."""

    def objective(self, context: Context) -> Objective:
        return Regression(context)
