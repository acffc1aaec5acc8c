"""Co-teaching and JoCoR: two networks that learn only from the smallest losses of each batch."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from samekind.methods.baselines.noisy_labels.predictions import Predictions
from samekind.methods.consensus import Consensus
from samekind.methods.neural import NeuralMethod, Supervision, Trained
from samekind.methods.samples import Samples
from samekind.methods.verdicts import Verdicts
from samekind.training.course import Course
from samekind.training.inputs import Inputs, fixed_features
from samekind.training.network import Network

USUAL_NOISE = 0.2
"""Assumed where the untrained features say nothing of the labels."""


def smallest(losses: Tensor, forgotten: float, reviewed: Tensor) -> Tensor:
    """The places of the floor((1 − forgotten)·B) smallest. One is always kept, and so are reviewed labels."""
    count = max(math.floor((1 - forgotten) * len(losses)), int(reviewed.sum()), 1)
    return losses.detach().masked_fill(reviewed, -torch.inf).argsort(stable=True)[:count]


def co_teaching_loss(
    first: Tensor, second: Tensor, labels: Tensor, forgotten: float, reviewed: Tensor
) -> Tensor:
    """Each network's cross entropy on what its peer kept. `first` and `second` are their logits."""
    own, other = (cross_entropy(logits, labels, reduction="none") for logits in (first, second))
    return own[smallest(other, forgotten, reviewed)].mean() + other[smallest(own, forgotten, reviewed)].mean()


def jocor_losses(first: Tensor, second: Tensor, labels: Tensor, agreement: float) -> Tensor:
    """Each item's (1 − λ)(CE¹ + CE²) + λ(KL(p¹‖p²) + KL(p²‖p¹)), with λ the `agreement`."""
    own, other = first.log_softmax(dim=1), second.log_softmax(dim=1)
    divergence = ((own.exp() - other.exp()) * (own - other)).sum(dim=1)
    return agreement * divergence - (1 - agreement) * (own + other).gather(1, labels[:, None])[:, 0]


def estimated_noise(features: Tensor, given: Supervision) -> float:
    """The default method's estimate, with a small kernel."""
    columns = (features, given.labels, given.domains, given.objects, given.reviewed)
    rows, labels, domains, objects, reviewed = (column.numpy(force=True) for column in columns)
    samples = Samples(rows, labels, domains, objects, reviewed, given.class_count, given.domain_count)
    learned = Consensus(landmarks=256).fit(samples)
    doubts = Verdicts.of(learned.beliefs, labels).p_wrong[samples.labelled]
    return float(np.mean(doubts)) if learned.judged else USUAL_NOISE


@dataclass(frozen=True)
class CoTeaching(NeuralMethod):
    """Each network picks the other's lessons, so that neither confirms its own mistakes."""

    noise_rate: float | None = None
    """The share of each batch that is left out in the end. By default it is estimated before training."""
    ramp_epochs: int = 5
    """The epoch in which that share is reached, rising from 0."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, 1, "noise_rate")
        self._require_within(2, math.inf, "ramp_epochs")

    def loss(
        self, first: Tensor, second: Tensor, labels: Tensor, forgotten: float, reviewed: Tensor
    ) -> Tensor:
        return co_teaching_loss(first, second, labels, forgotten, reviewed)

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        # Adam treats each weight alone, so one optimiser for both networks does what two would.
        networks = first, second = new_network(), new_network()
        learner = self._learner(first)
        learner.also_train(second.parameters(), self.learning_rate, self.weight_decay)
        if (rate := self.noise_rate) is None:
            rate = estimated_noise(fixed_features(inputs, first, self.batch_size), given)
        predictions = Predictions(networks, inputs, given, self.batch_size)
        for epoch in course.epochs(self.epochs, networks, keep=[learner, second, predictions]):
            forgotten = rate * min((epoch - 1) / (self.ramp_epochs - 1), 1)
            for rows in learner.batches(given.labelled):
                view = inputs.weak(rows)
                own, other = (network.train()(view).logits for network in networks)
                learner.descend(self.loss(own, other, given.labels[rows], forgotten, given.reviewed[rows]))
            predictions.renew()
        return predictions.trained()


@dataclass(frozen=True)
class JoCoR(CoTeaching):
    """The networks share one loss, which also asks them to agree, and one choice of lessons."""

    agreement: float = 0.1
    """λ. The authors' code has this default, and their CIFAR-10 example 0.9."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("agreement", 0 <= self.agreement < 1, "at least 0 and below 1")

    def loss(
        self, first: Tensor, second: Tensor, labels: Tensor, forgotten: float, reviewed: Tensor
    ) -> Tensor:
        losses = jocor_losses(first, second, labels, self.agreement)
        return losses[smallest(losses, forgotten, reviewed)].mean()
