"""The cross-modal centre loss (Jing et al., CVPR 2021), which draws all views of a class to one centre."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from samekind.methods.baselines.cross_modal.training import Batch, Context, CrossModal, Objective
from samekind.methods.baselines.noisy_labels.robust_losses import mae_loss
from samekind.methods.rono.losses import common_classifier
from samekind.methods.settings import NonNegative

_CENTRE_LEARNING_RATE = 1e-3  # as in the authors' code


class CentreLoss(Objective):
    """CLF's objective: a classification loss, the distance to the label's centre, and that between views."""

    centres: Tensor

    def __init__(self, context: Context, losses: Callable[[Tensor, Tensor], Tensor], weight: float) -> None:
        super().__init__()
        self._losses, self._weight = losses, weight
        self.classifier = common_classifier(context.width, context.given.class_count)
        self.register_buffer("centres", torch.randn(context.given.class_count, context.width))

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        known = batch.labelled
        offsets, count = known.raw - self.centres[known.labels], max(len(known.rows), 1)
        # The centres take a plain gradient step on their term, without its weight.
        self.centres.index_add_(0, known.labels, offsets.detach(), alpha=2 * _CENTRE_LEARNING_RATE / count)
        by_labels = self._losses(self.classifier(known.raw), known.labels) @ known.view_weights
        gap = batch.over_pairs(lambda first, second: mse_loss(batch.raw[first], batch.raw[second]))
        return by_labels + self._weight * offsets.square().sum() / count + 0.1 * gap


@dataclass(frozen=True)
class CLF(CrossModal):
    """The cross-modal centre loss (Jing et al., CVPR 2021)."""

    centre_weight: NonNegative = 10.0

    def objective(self, context: Context) -> Objective:
        return CentreLoss(context, partial(cross_entropy, reduction="none"), self.centre_weight)


@dataclass(frozen=True)
class CLFWithMAE(CLF):
    """CLF with MAE in place of cross entropy, as in RONO's supplement. Its centres trust every label."""

    def objective(self, context: Context) -> Objective:
        return CentreLoss(context, mae_loss, self.centre_weight)
