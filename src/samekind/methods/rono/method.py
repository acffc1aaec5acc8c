"""RONO's settings and its training loop."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import torch
from torch import Tensor

from samekind.errors import InputError
from samekind.methods.beliefs import object_beliefs
from samekind.methods.capabilities import Capabilities
from samekind.methods.neural import RONO_TRAINING, NeuralMethod, Supervision, Trained
from samekind.methods.rono import losses
from samekind.methods.rono.centres import Centres
from samekind.training.batches import batch_count
from samekind.training.course import Course
from samekind.training.inputs import Inputs
from samekind.training.network import CosineClassifier, Network, Outputs

MIN_RAMP_STEPS = 75
"""At the start t + α > 0 for every label. If v rose before they were learnt, all would be pushed away."""

CENTRE_TEMPERATURE = 0.125
"""Turns cosines to the centres into class probabilities, for the audit and the ranking."""


@dataclass(frozen=True)
class RONO(NeuralMethod):
    """Draws items to their label's centre, later pushes away those that did not come, and joins partners."""

    centre_learning_rate: float = 3e-5
    """At the network's rate, the centres raise |t + α| by gathering at two poles, whatever the labels."""
    place_centres: bool = True
    """Start the centres from the classes' mean embeddings. The paper starts them at random."""
    balance_classes: bool = True
    """Every class weighs the same. With the paper's plain mean, a small class is given up as noise."""
    ramp_epochs: int = 20
    """E: the epoch in which v reaches 1."""
    alpha: float = 0.3
    """A label is taken for wrong where t + α > 0."""
    tau: float = 0.22
    """Divides the cosines in the modality-gap loss."""
    beta_mg: float = 0.05
    beta_crc: float = 0.5

    # Switches for the ablation.
    rdc: bool = True
    mg: bool = True
    crc: bool = True

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(backbone="resnet18.tv_in1k")
    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {
        # Where the supplement gives a range, the value is from within it. It gives no E.
        "supplement": RONO_TRAINING
        | {
            "centre_learning_rate": 1e-4,
            "place_centres": False,
            "balance_classes": False,
            "ramp_epochs": 100,
            "alpha": 0.3,
            "tau": 1.0,
            "beta_mg": 10.0,
            "beta_crc": 1.0,
        }
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("ramp_epochs", self.ramp_epochs >= 2, "at least 2")
        self._require("alpha", abs(self.alpha) <= math.e, "between -e and e")
        self._require("tau", 0 < self.tau < math.inf, "above 0")
        self._require("centre_learning_rate", 0 <= self.centre_learning_rate < math.inf, "0 or more")
        for name, switch in (("beta_mg", "mg"), ("beta_crc", "crc")):
            wanted = f"above 0; {switch}=false leaves the term out"
            self._require(name, 0 < getattr(self, name) < math.inf, wanted)
        if not (self.rdc or self.mg or self.crc):
            raise InputError("The settings rdc, mg and crc are all false, which leaves no loss. Turn one on.")

    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        """The network that comes back classifies by the centres. The common classifier only trains it."""
        chosen = self._items_with_a_loss(given)
        fresh, device = new_network(), given.labels.device
        centres = Centres(given.class_count, fresh.width).to(device)
        with_classifier = partial(Network, fresh.extractor, fresh.width, given.class_count)
        network = with_classifier(CosineClassifier(centres.directions, CENTRE_TEMPERATURE))
        learner = self._learner(
            with_classifier(losses.common_classifier(fresh.width, given.class_count).to(device))
        )
        learner.also_train(centres.parameters(), self.centre_learning_rate)

        def place_centres() -> None:
            embeddings = network.predict(inputs, self.batch_size).features
            centres.place(embeddings[given.labelled], given.labels[given.labelled])

        if self.place_centres:
            place_centres()
        label_weights = self._label_weights(given)
        steps_per_epoch = batch_count(int(chosen.sum()), self.batch_size)
        ramp_epochs = max(self.ramp_epochs, 1 + math.ceil(MIN_RAMP_STEPS / steps_per_epoch))
        # The last epoch alone would not do for the audit: by then the network echoes its own decisions.
        mean_logits = torch.zeros(len(inputs), given.class_count, device=device)
        for epoch in course.epochs(self.epochs, [network], keep=[learner, centres, mean_logits]):
            loss = partial(self._loss, centres, given, label_weights, losses.balance(epoch - 1, ramp_epochs))
            learner.train_epoch(inputs, chosen, loss, given.objects if self.mg else None)
            if not self.rdc:  # nothing else would keep the centres among their classes
                place_centres()
            if epoch % 2 == self.epochs % 2:  # the epochs between would add time and tell little more
                mean_logits.lerp_(network.predict(inputs, self.batch_size).logits, 1 / math.ceil(epoch / 2))
        return Trained([network], object_beliefs(mean_logits, given))

    def _items_with_a_loss(self, given: Supervision) -> Tensor:
        partnered = given.objects.bincount()[given.objects] > 1
        if self.rdc or self.crc:
            return given.labelled | (partnered & self.mg)
        if not partnered.any():
            raise InputError(
                "With rdc and crc false, rono learns only from items that share an object, and there are "
                "none. Name the objects, or turn rdc or crc on."
            )
        return partnered

    def _label_weights(self, given: Supervision) -> Tensor:
        """(classes,), with a mean of 1 over the labelled items."""
        labels = given.labels[given.labelled]
        sizes = labels.bincount(minlength=given.class_count).clamp(min=1).float()
        weights = 1 / sizes if self.balance_classes else torch.ones_like(sizes)
        return weights / weights[labels].mean()

    def _loss(
        self,
        centres: Centres,
        given: Supervision,
        label_weights: Tensor,
        v: float,
        outputs: Outputs,
        rows: Tensor,
    ) -> Tensor:
        """L = L_rdc + β_mg·L_mg + β_crc·L_crc (the supplement's Algorithm 1)."""
        labelled = given.labelled[rows]
        labels, reviewed = given.labels[rows[labelled]], given.reviewed[rows[labelled]]
        terms = []
        if self.rdc:
            t = centres(outputs.features[labelled], labels)
            terms.append(label_weights[labels] * losses.rdc_loss(t, v, self.alpha, reviewed))
        if self.mg:
            terms.append(self.beta_mg * losses.mg_loss(outputs.features, given.objects[rows], self.tau))
        if self.crc:
            crc = losses.crc_loss(outputs.logits[labelled], labels)
            terms.append(self.beta_crc * label_weights[labels] * crc)
        return torch.cat(terms).sum() / len(rows)
