"""DISC: each item has thresholds of its own, which follow how well it is remembered in two views."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot

from samekind.methods.baselines.noisy_labels.peers import WarmedUp
from samekind.methods.baselines.noisy_labels.predictions import Predictions
from samekind.methods.baselines.noisy_labels.robust_losses import gce_loss
from samekind.methods.neural import Supervision, Trained
from samekind.methods.samples import ABSENT
from samekind.training.course import Course
from samekind.training.inputs import Inputs
from samekind.training.mixing import Part, mixup
from samekind.training.network import Network


class Sorting(nn.Module):
    """The clean and the hard items, and the labels of those two sets and of the purified."""

    thresholds: Tensor
    clean: Tensor
    hard: Tensor
    labels: Tensor

    def __init__(self, given: Supervision, momentum: float) -> None:
        super().__init__()
        self._given, self._momentum, count = given, momentum, len(given.labels)
        self.register_buffer("thresholds", torch.full((2, count), 1 / count, device=given.labels.device))
        self.register_buffer("clean", given.labelled)
        self.register_buffer("hard", torch.zeros_like(given.labelled))
        self.register_buffer("labels", given.labels.clone())

    def revise(self, chances: Tensor) -> None:
        """`chances` is (2, N, classes): an epoch's predictions for the weak and the strong views."""
        given = self._given
        passed = ((chances * given.one_hot()).sum(dim=2) > self.thresholds) | given.reviewed
        self.clean, self.hard = passed.all(dim=0), passed[0] != passed[1]
        sureness, likeliest = chances.mean(dim=0).max(dim=1)
        purified = sureness > (self.thresholds.mean(dim=0) + 0.5).clamp(max=0.99)
        self.labels = torch.where(passed.any(dim=0), given.labels, likeliest.masked_fill(~purified, ABSENT))
        self.thresholds.lerp_(chances.amax(dim=2), 1 - self._momentum)


@dataclass(frozen=True)
class DISC(WarmedUp):
    momentum: float = 0.95
    """λ, of the thresholds. The authors' 0.99 is for 200 epochs."""
    hard_weight: float = 1.0
    """λ_h."""
    mixup_alpha: float = 5.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, 1, "momentum", "hard_weight")
        self._require_above_0("mixup_alpha")

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        learner, sorting = self._learner(network := new_network()), Sorting(given, self.momentum)
        predictions = Predictions([network], inputs, given, self.batch_size)
        for epoch in course.epochs(self.epochs, [network], keep=[learner, sorting, predictions]):
            chances = given.one_hot().repeat(2, 1, 1)
            for rows in learner.batches(torch.ones_like(given.labelled)):
                is_warm = epoch > self.warm_up_epochs
                clean, hard = (
                    (sorting.clean[rows], sorting.hard[rows]) if is_warm else (given.labelled[rows], None)
                )
                used = rows[(sorting.labels[rows] != ABSENT) & is_warm]
                parts = [Part(used, self.mixup_alpha, strong) for strong in (False, True)]
                view, mix = mixup(inputs, [*parts, Part(rows), Part(rows, strong=True)])
                mixed, logits = network.train()(view).logits.tensor_split([2 * len(used)])
                chances[:, rows] = logits.detach().softmax(dim=1).view(2, len(rows), -1)
                loss = self._on_labels(logits, given.labels[rows], clean, hard)
                if len(used):
                    targets = one_hot(sorting.labels[used], given.class_count).float().repeat(2, 1)
                    loss = loss + 2 * cross_entropy(mixed, mix.first(len(mixed)).of(targets))
                learner.descend(loss)
            sorting.revise(chances)
            predictions.renew()
        return predictions.trained()

    def _on_labels(self, logits: Tensor, labels: Tensor, clean: Tensor, hard: Tensor | None) -> Tensor:
        """(|C|/B)·CE + λ_h·(|H|/B)·GCE, summed over the two views that `logits` holds in turn."""
        both = labels.clamp(min=0).repeat(2)
        losses = cross_entropy(logits, both, reduction="none") * clean.repeat(2)
        if hard is not None:
            losses = losses + self.hard_weight * gce_loss(logits, both, 0.7) * hard.repeat(2)
        return losses.sum() / len(labels)
