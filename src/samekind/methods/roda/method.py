"""RoDA's settings and its training loop."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from samekind.methods.neural import RODA_TRAINING, NeuralMethod, Supervision, Trained
from samekind.methods.roda import losses
from samekind.methods.roda.alignment import CentreAlignment
from samekind.methods.roda.beliefs import Tally
from samekind.methods.roda.division import choose_judges, is_clean, label_inconsistency
from samekind.methods.roda.prototypes import Prototypes
from samekind.training.course import Course
from samekind.training.inputs import Inputs
from samekind.training.learner import Learner
from samekind.training.network import Network, Outputs


@dataclass(frozen=True)
class _Peer:
    learner: Learner
    prototypes: Prototypes
    alignment: CentreAlignment


@dataclass(frozen=True)
class _Lesson:
    """What a peer trains on in one epoch: the given label where `clean`, otherwise the new one."""

    clean: Tensor
    new_labels: Tensor


@dataclass(frozen=True)
class RoDA(NeuralMethod):
    """Two peers divide the labels into clean and noisy, relabel the noisy, and align the domains."""

    warm_up_epochs: int = 4
    """The first of `epochs`, spent on the labels as given (Eq. 1)."""
    k: int = 10
    """Neighbours that judge a label (Eq. 3)."""
    division_temperature: float = 0.2
    """Sharpens the neighbours' predictions (Eq. 4). The paper has 1."""
    theta: float = 0.7
    """The inconsistency, in bits, from which a label is noisy (Eq. 5)."""
    gamma: float = 0.5
    """The share of a prototype that each epoch renews (Eq. 8)."""
    relabelling_temperature: float = 0.1
    """Divides the cosines to the prototypes (Eq. 9)."""
    beta: float = 2.0
    """How fast a relabelled sample's weight falls with disagreement (Eq. 10)."""
    alpha: float = 0.9
    """The share of a class centre that each sample leaves in place (Eq. 14)."""
    alignment_weight: float = 0.2
    """λ (Eq. 2). The paper has 1."""

    # Switches for the ablation.
    two_peers: bool = True
    warm_up: bool = True
    division: bool = True
    refinement: bool = True
    relabelling: bool = True
    soft_labels: bool = True
    adaptive_weights: bool = True
    alignment: bool = True

    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {
        # The warm-up and k are the authors' code's.
        "paper": RODA_TRAINING
        | {"warm_up_epochs": 10, "k": 5, "division_temperature": 1.0, "alignment_weight": 1.0}
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.warm_up:
            wanted = f"at least 1 and below epochs ({self.epochs}), unless warm_up is false"
            self._require("warm_up_epochs", 1 <= self.warm_up_epochs < self.epochs, wanted)
        self._require("k", self.k >= 1, "at least 1")
        self._require("alpha", 0 <= self.alpha < 1, "at least 0 and below 1")
        for name in ("theta", "gamma"):
            self._require(name, 0 < getattr(self, name) <= 1, "above 0 and at most 1")
        for name in ("division_temperature", "relabelling_temperature"):
            self._require(name, 0 < getattr(self, name) < math.inf, "above 0")
        for name in ("beta", "alignment_weight"):
            self._require(name, 0 <= getattr(self, name) < math.inf, "0 or more")

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        def warm_up_loss(outputs: Outputs, rows: Tensor) -> Tensor:
            return losses.warm_up_loss(outputs.logits, given.labels[rows])

        peers = [self._peer(new_network(), given) for _ in range(2 if self.two_peers else 1)]
        networks = [peer.learner.network for peer in peers]
        tally = Tally(given)
        keep = [tally, *(part for peer in peers for part in vars(peer).values())]
        for epoch in course.epochs(self.epochs, networks, keep):
            if self.warm_up and epoch <= self.warm_up_epochs:
                for peer in peers:
                    peer.learner.train_epoch(inputs, given.labelled, warm_up_loss)
            else:
                for peer, lesson in zip(peers, self._lessons(peers, inputs, given, tally), strict=True):
                    loss = partial(self._loss, peer, lesson, given, epoch)
                    peer.learner.train_epoch(inputs, lesson.clean | self.relabelling, loss)
        return Trained(networks, tally.beliefs())

    def _peer(self, network: Network, given: Supervision) -> _Peer:
        shape = given.domain_count, given.class_count, network.width
        prototypes = Prototypes(*shape, self.gamma if self.refinement else 1, self.relabelling_temperature)
        alignment = CentreAlignment(*shape, self.alpha)
        device = given.labels.device
        return _Peer(self._learner(network), prototypes.to(device), alignment.to(device))

    def _lessons(
        self, peers: Sequence[_Peer], inputs: Inputs, given: Supervision, tally: Tally
    ) -> list[_Lesson]:
        """Divide and relabel for each peer, and enter the outcome in `tally`."""
        predictions = [peer.learner.predict(inputs) for peer in peers]
        lessons = []
        # Each takes the other's division, so that neither confirms its own mistakes.
        for peer, own, other in zip(peers, predictions, reversed(predictions), strict=True):
            judges = choose_judges(other.features, given, self.k)
            clean = self._divide(other.logits, judges, given)
            peer.prototypes.refine(own.features[clean], given.labels[clean], given.domains[clean])
            new_labels = peer.prototypes(own.features, given.domains)
            tally.add(clean, new_labels, other.logits.softmax(dim=1), judges)
            if not self.soft_labels:
                new_labels = one_hot(new_labels.argmax(dim=1), given.class_count).to(new_labels.dtype)
            lessons.append(_Lesson(clean, new_labels))
        return lessons

    def _divide(self, logits: Tensor, judges: Tensor, given: Supervision) -> Tensor:
        if not self.division:
            return given.labelled
        probabilities = (logits / self.division_temperature).softmax(dim=1)
        consistent = is_clean(label_inconsistency(given.labels, probabilities, judges), self.theta)
        return (consistent & given.labelled) | given.reviewed

    def _loss(
        self, peer: _Peer, lesson: _Lesson, given: Supervision, epoch: int, outputs: Outputs, rows: Tensor
    ) -> Tensor:
        features, logits = outputs
        labels, new_labels, clean = given.labels[rows], lesson.new_labels[rows], lesson.clean[rows]
        weights = losses.adaptive_weight(logits, new_labels, self.beta if self.adaptive_weights else 0)
        sdal = losses.sdal_loss(
            losses.clean_loss(logits[clean], labels[clean]),
            losses.relabelled_loss(logits[~clean], new_labels[~clean], weights[~clean]),
            epoch,
            self.epochs,
        )
        if not self.alignment:
            return sdal
        classes = torch.where(clean, labels, new_labels.argmax(dim=1))
        acca = peer.alignment(features, classes, given.domains[rows], weights.masked_fill(clean, 1))
        return losses.roda_loss(sdal, acca, self.alignment_weight)
