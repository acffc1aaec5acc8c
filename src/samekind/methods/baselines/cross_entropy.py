"""The cross-entropy baseline: a network that trusts every label."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from samekind.methods.neural import NeuralMethod, Supervision, Trained
from samekind.training.inputs import Inputs
from samekind.training.network import NewNetwork, Outputs
from samekind.training.schedule import Schedule


@dataclass(frozen=True)
class CrossEntropy(NeuralMethod):
    """One network, trained with cross entropy on the given labels.

    Its beliefs are its predictions averaged over the epochs. By the last one it has memorised many wrong
    labels, but it learnt them later than the right ones.
    """

    def losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        """Each item's loss. Shapes: (batch, classes), (batch,) -> (batch,)."""
        return cross_entropy(logits, labels, reduction="none")

    def train(self, new_network: NewNetwork, inputs: Inputs, given: Supervision, course: Schedule) -> Trained:
        def loss(outputs: Outputs, rows: Tensor) -> Tensor:
            return self.losses(outputs.logits, given.labels[rows]).mean()

        learner = self._learner(new_network())
        beliefs = torch.zeros(len(inputs), given.class_count, device=given.labels.device)
        for epoch in course.epochs(self.epochs, [learner.network], keep=[learner, beliefs]):
            learner.train_epoch(inputs, given.labelled, loss)
            beliefs.lerp_(learner.predict(inputs).logits.softmax(dim=1), 1 / epoch)
        return Trained([learner.network], given.with_reviews(beliefs))
