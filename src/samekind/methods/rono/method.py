"""RONO (Feng et al., CVPR 2023): its settings and its training loop."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, ClassVar

import torch
from torch import Tensor

from samekind.errors import InputError
from samekind.methods.beliefs import object_beliefs
from samekind.methods.capabilities import Capabilities
from samekind.methods.neural import RONO_TRAINING, DecayingMethod, Supervision, Trained
from samekind.methods.rono import losses
from samekind.methods.rono.centres import Centres
from samekind.methods.settings import NonNegative, Positive, Range
from samekind.training.batches import batch_count
from samekind.training.inputs import Inputs
from samekind.training.network import CosineClassifier, Network, NewNetwork, Outputs
from samekind.training.schedule import Schedule

MIN_RAMP_STEPS = 75
"""The fewest steps in which v reaches 1. At first t + α > 0 for all labels, so all would be pushed away."""

CENTRE_TEMPERATURE = 0.125
"""The temperature that turns cosines to the centres into probabilities, for the audit and the ranking."""


@dataclass(frozen=True)
class RONO(DecayingMethod):
    """Robust discriminative learning with noisy labels (Feng et al., CVPR 2023).

    It draws items to their label's centre, later pushes away those that did not come, and draws the items of
    an object together. `batch_size` counts objects, each with its items in all domains.

    >>> import numpy as np
    >>> from samekind import learn
    >>> features = np.eye(2).repeat(16, axis=1).repeat(40, axis=0)
    >>> features += np.random.default_rng(0).normal(0, 0.3, features.shape)
    >>> model = learn(features, ["pen"] + ["cup"] * 39 + ["pen"] * 40, method="rono")
    >>> np.flatnonzero(model.flagged).tolist(), model.suggested_labels[0]
    ([0], 'cup')
    >>> RONO(**RONO.PRESETS["supplement"]).epochs
    100
    """

    weight_decay: float = 0.0
    feature_dropout: float = 0.3
    centre_learning_rate: NonNegative = 3e-5
    """The centres' own learning rate. At the network's, they would raise |t + α| whatever the labels."""
    place_centres: bool = True
    """Whether the centres start from the classes' mean embeddings. The paper starts them at random."""
    balance_classes: bool = True
    """Whether every class weighs the same. With the paper's plain mean, a small class is taken for noise."""
    ramp_epochs: Annotated[int, Range(at_least=2)] = 20
    """The epoch E in which v reaches 1."""
    alpha: Annotated[float, Range(at_least=-math.e, at_most=math.e)] = 0.3
    """The margin α. A label is taken for wrong where t + α > 0."""
    tau: Positive = 1.0
    """The temperature τ of the modality-gap loss."""
    beta_mg: Annotated[float, Range(above=0, advice="mg=false leaves the term out")] = 0.3
    """The weight of the modality-gap loss. The supplement's βs are 20 times ours, as its code's RDC is."""
    beta_crc: Annotated[float, Range(above=0, advice="crc=false leaves the term out")] = 0.5
    """The weight of the common representation classification loss."""

    # Switches for the ablation.
    rdc: bool = True
    mg: bool = True
    crc: bool = True

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(backbone="resnet18.tv_in1k")
    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {
        # E and the centres' speed are those of the authors' code, whose centres start at a length of 16.
        "supplement": RONO_TRAINING
        | {
            "centre_learning_rate": 1e-4 / 16,
            "place_centres": False,
            "balance_classes": False,
            "ramp_epochs": 25,
            "beta_mg": 1.0,
        }
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.rdc or self.mg or self.crc):
            raise InputError("The settings rdc, mg and crc are all false, which leaves no loss. Turn one on.")

    def train(self, new_network: NewNetwork, inputs: Inputs, given: Supervision, course: Schedule) -> Trained:
        """Train one network. The one returned classifies by the centres, not by the common classifier."""
        chosen = self._items_with_a_loss(given)
        fresh, device = new_network(), given.labels.device
        centres = Centres(given.class_count, fresh.width).to(device)
        with_classifier = partial(Network, fresh.extractor, fresh.width, given.class_count)
        network = with_classifier(CosineClassifier(centres.directions, CENTRE_TEMPERATURE))
        classifier = losses.common_classifier(fresh.width, given.class_count).to(device)
        items_per_batch = given.items_in(self.batch_size)
        learner = self._learner(with_classifier(classifier), items_per_batch)
        learner.also_train(centres.parameters(), self.centre_learning_rate)

        def place_centres() -> None:
            embeddings = network.predict(inputs, self.batch_size).features
            centres.place(embeddings[given.labelled], given.labels[given.labelled])

        if self.place_centres:
            place_centres()
        label_weights = self._label_weights(given)
        steps_per_epoch = batch_count(int(chosen.sum()), items_per_batch)
        ramp_epochs = max(self.ramp_epochs, 1 + math.ceil(MIN_RAMP_STEPS / steps_per_epoch))
        # The last epoch alone would not do for the audit: by then the network repeats its own decisions.
        mean_logits = torch.zeros(len(inputs), given.class_count, device=device)
        for epoch in course.epochs(self.epochs, [network], keep=[learner, centres, mean_logits]):
            self._begin_epoch(learner, epoch)
            loss = partial(self._loss, centres, given, label_weights, losses.balance(epoch - 1, ramp_epochs))
            learner.train_epoch(inputs, chosen, loss, given.objects if self.mg else None)
            if not self.rdc:  # nothing else would keep the centres among their classes
                place_centres()
            if epoch % 2 == self.epochs % 2:  # the epochs between would add time and tell little more
                mean_logits.lerp_(network.predict(inputs, self.batch_size).logits, 1 / math.ceil(epoch / 2))
        return Trained([network], object_beliefs(mean_logits, given))

    def _items_with_a_loss(self, given: Supervision) -> Tensor:
        """A mask of the items to which some term of the loss applies."""
        partnered = given.partnered
        if self.rdc or self.crc:
            return given.labelled | (partnered & self.mg)
        if not partnered.any():
            raise InputError(
                "With rdc and crc false, rono learns only from items that share an object, and there are "
                "none. Name the objects, or turn rdc or crc on."
            )
        return partnered

    def _label_weights(self, given: Supervision) -> Tensor:
        """(classes,): the weight of each label's items, with a mean of 1 over the labelled items."""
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
        """One batch's L = L_rdc + β_mg·L_mg + β_crc·L_crc (the supplement's Algorithm 1)."""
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
