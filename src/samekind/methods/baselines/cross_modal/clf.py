"""The cross-modal centre loss: all views of a class are drawn to one centre."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from samekind.methods.baselines.cross_modal.training import Batch, CrossModal, Objective, Scene
from samekind.methods.baselines.noisy_labels.robust_losses import mae_loss
from samekind.methods.rono.losses import common_classifier

CENTRE_RATE = 1e-3


class CentreLoss(Objective):
    centres: Tensor

    def __init__(self, scene: Scene, losses: Callable[[Tensor, Tensor], Tensor], weight: float) -> None:
        super().__init__()
        self._losses, self._weight = losses, weight
        self.classifier = common_classifier(scene.width, scene.given.class_count)
        self.register_buffer("centres", torch.randn(scene.given.class_count, scene.width))

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        known = batch.labelled
        offsets, count = known.raw - self.centres[known.labels], max(len(known.rows), 1)
        # The centres take a plain gradient step on their term, without its weight.
        self.centres.index_add_(0, known.labels, offsets.detach(), alpha=2 * CENTRE_RATE / count)
        by_labels = self._losses(self.classifier(known.raw), known.labels) @ known.view_weights
        gap = batch.over_pairs(lambda first, second: mse_loss(batch.raw[first], batch.raw[second]))
        return by_labels + self._weight * offsets.square().sum() / count + 0.1 * gap


@dataclass(frozen=True)
class CLF(CrossModal):
    centre_weight: float = 10.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, math.inf, "centre_weight")

    def objective(self, scene: Scene) -> Objective:
        return CentreLoss(scene, partial(cross_entropy, reduction="none"), self.centre_weight)


@dataclass(frozen=True)
class CLFWithMAE(CLF):
    """Only the classifier's loss is robust. The centres still believe every label."""

    def objective(self, scene: Scene) -> Objective:
        return CentreLoss(scene, mae_loss, self.centre_weight)
