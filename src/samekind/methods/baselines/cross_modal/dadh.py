"""Deep adversarial discrete hashing: weighted triplets, codes from the labels, and two discriminators."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from samekind.methods.baselines.cross_modal.hashing import (
    Coding,
    Hashing,
    signs,
    triplet_sums,
    triplet_weights,
)
from samekind.methods.baselines.cross_modal.training import Batch, Objective, Scene, frozen, layers
from samekind.methods.beliefs import sum_by_object
from samekind.methods.samples import ABSENT

MARGIN, TRIPLET_WEIGHT, CODE_SAY = 0.4, 10.0, 0.5e-5


def ranking_gains(batch: Batch) -> Tensor:
    """Ten times each anchor's normalised gain for a positive: 1 over the best DCG that it could reach."""
    positives = ((batch.labels[:, None] == batch.labels) & (batch.domains[:, None] != batch.domains)).sum(
        dim=1
    )
    discounts = 1 / torch.arange(2, len(positives) + 2, device=positives.device).log2()
    return 10 / discounts.cumsum(dim=0)[(positives - 1).clamp(min=0)]


def solved_codes(codes: Tensor, labels: Tensor, outputs: Tensor) -> Tensor:
    """B = sign(Y P + ε·ΣH), with P = (YᵀY + I)⁻¹ YᵀB. All have a row for each object."""
    ridged = labels.T @ labels + torch.eye(labels.shape[1], device=labels.device)
    return signs(labels @ torch.linalg.solve(ridged, labels.T @ codes) + CODE_SAY * outputs)


def adversarial_loss(discriminator: nn.Module, values: Tensor, domains: Tensor) -> Tensor:
    """It learns to name the view, while every other view's items learn to pass for the first's."""
    posing = -frozen(discriminator, values[domains > 0]).log_softmax(dim=1)[:, 0]
    return cross_entropy(discriminator(values.detach()), domains) + posing.sum() / max(len(posing), 1)


class Discrete(Coding):
    targets: Tensor

    def __init__(self, scene: Scene, bits: int) -> None:
        super().__init__(scene, bits)
        self.of_features, self.of_codes = (
            layers(width, 128, scene.given.domain_count) for width in (scene.width, bits)
        )
        self.register_buffer("targets", signs(torch.randn(int(scene.given.objects.max()) + 1, bits)))

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        known, codes = batch.labelled, self.codes(batch.features)
        weights = ranking_gains(known) * triplet_weights(known)
        triplets = triplet_sums(codes[batch.labels != ABSENT], known, MARGIN) @ weights
        loss = TRIPLET_WEIGHT * triplets + (codes - self.targets[batch.objects]).square().sum()
        loss = loss + adversarial_loss(self.of_features, batch.features, batch.domains)
        return (loss + adversarial_loss(self.of_codes, codes, batch.domains)) / len(batch.rows)

    def after_epoch(self, features: Tensor) -> None:
        labels, outputs = (
            sum_by_object(rows, self._given.objects) for rows in (self._given.one_hot(), self.codes(features))
        )
        self.targets = solved_codes(self.targets, labels.clamp(max=1), outputs)


@dataclass(frozen=True)
class DADH(Hashing):
    def objective(self, scene: Scene) -> Objective:
        return Discrete(scene, self.bits)
