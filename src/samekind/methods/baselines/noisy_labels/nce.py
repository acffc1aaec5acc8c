"""Neighborhood Collective Estimation: neighbours' predictions verify a label, and their labels mend it."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from samekind.methods.baselines.noisy_labels.peers import Peers, guess, prior_loss, side_by_side
from samekind.methods.neural import Supervision, Trained
from samekind.methods.roda.division import label_divergence, label_inconsistency
from samekind.methods.roda.neighbours import NOBODY, nearest_neighbours
from samekind.methods.samples import ABSENT
from samekind.training.course import Course
from samekind.training.inputs import Inputs
from samekind.training.learner import Learner
from samekind.training.mixing import Part, mixup
from samekind.training.network import Network, Outputs

FEWEST_WITNESSES = 200


@dataclass(frozen=True)
class NCE(Peers):
    k: int = 20
    tau: float = 0.75
    """The inconsistency, in bits, from which a label is noisy."""
    correction_tau: float = 0.01
    """τ′: the mean divergence from the clean neighbours' labels up to which an item is relabelled."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(1, 1000, "k")
        self._require_within(0, 1, "tau", "correction_tau")

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        learners, predictions = self._pair(new_network, inputs, given)
        for epoch in course.epochs(self.epochs, predictions.networks, keep=[*learners, predictions]):
            if epoch <= self.warm_up_epochs:
                self._warm_up(learners, inputs, given)
            else:
                first, second = predictions.latest()
                both = Outputs(normalize(first.features + second.features), first.logits + second.logits)
                for learner, peers_outputs in zip(learners, (second, first), strict=True):
                    trust = self.verify(peers_outputs, given)
                    self._teach(learner, inputs, given, trust, self.correct(both, given, trust))
            predictions.renew()
        return predictions.trained()

    def verify(self, outputs: Outputs, given: Supervision) -> Tensor:
        """w = 1 − v for a clean label, and 0 for any other."""
        everyone = torch.ones_like(given.labelled)
        neighbours = nearest_neighbours(outputs.features, given.objects, everyone, everyone, self.k)
        v = label_inconsistency(given.labels, outputs.logits.softmax(dim=1), neighbours)
        return ((1 - v) * (given.labelled & (v < self.tau))).masked_fill(given.reviewed, 1)

    def correct(self, outputs: Outputs, given: Supervision, trust: Tensor) -> Tensor:
        """A new label for each noisy item whose prediction its clean neighbours share; ABSENT elsewhere."""
        witnesses = trust > 0.5
        if witnesses.sum() <= FEWEST_WITNESSES:
            return torch.full_like(given.labels, ABSENT)
        neighbours = nearest_neighbours(outputs.features, given.objects, trust == 0, witnesses, self.k)
        present, labels = neighbours != NOBODY, given.labels[neighbours].clamp(min=0)
        distances = label_divergence(outputs.logits.softmax(dim=1).gather(1, labels)) * present
        votes = torch.zeros_like(outputs.logits).scatter_add(1, labels, present.float() - distances)
        is_sure = present.any(dim=1) & (distances.sum(dim=1) <= self.correction_tau * present.sum(dim=1))
        return votes.argmax(dim=1).masked_fill(~is_sure, ABSENT)

    def _teach(
        self, learner: Learner, inputs: Inputs, given: Supervision, trust: Tensor, new_labels: Tensor
    ) -> None:
        clean = trust > 0
        for rows, noisy in side_by_side(
            clean, ~clean, int(max(clean.sum(), (~clean).sum())), self.batch_size
        ):
            targets = self.refined(given.labels[rows], trust[rows], guess([learner.network], inputs, rows))
            mended = noisy[new_labels[noisy] != ABSENT]
            view, mix = mixup(inputs, [Part(rows.repeat(2), self.mixup_alpha), Part(mended, strong=True)])
            logits, strong = learner.network.train()(view).logits.tensor_split([2 * len(rows)])
            mixed = mix.first(len(logits)).of(targets.repeat(2, 1))
            on_mended = cross_entropy(strong, new_labels[mended], reduction="sum") / max(len(noisy), 1)
            learner.descend(cross_entropy(logits, mixed) + prior_loss(logits) + on_mended)
