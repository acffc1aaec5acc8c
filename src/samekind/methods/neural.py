"""What neural methods have in common: their basic settings, and the way from samples to a space."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np
import torch
from torch import Tensor, nn

from samekind.arrays import Floats
from samekind.methods.capabilities import Capabilities
from samekind.methods.method import Learned
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.settings import Count, NonNegative, Positive, Range, Settings, ShareBelow1
from samekind.methods.spaces import Centring, Heads, Readout, Space, ViewMaps
from samekind.progress import SILENT, Progress
from samekind.training.batches import LARGEST_GROUP
from samekind.training.head import FEATURE_WIDTH, Head
from samekind.training.inputs import CachedFeatures, Inputs
from samekind.training.learner import Learner
from samekind.training.network import CosineClassifier, Network, NewNetwork
from samekind.training.schedule import Schedule
from samekind.training.seeding import seeded

HeadRanking = Literal["blend", "features"]

RODA_TRAINING: dict[str, object] = {
    "epochs": 50,
    "batch_size": 16,
    "learning_rate": 1e-5,
    "weight_decay": 5e-4,
    "ranking": "features",
}
"""What RoDA's paper trains with, end to end. The weight decay is that of its authors' code."""
RONO_TRAINING: dict[str, object] = {
    "epochs": 100,
    "batch_size": 128,
    "learning_rate": 1e-4,
    "weight_decay": 0.0,
    "ranking": "features",
}
"""What RONO's supplement trains with, end to end."""


@dataclass(frozen=True)
class Supervision:
    """What `Samples` says of N items apart from their features, as tensors of shape (N,)."""

    labels: Tensor
    domains: Tensor
    objects: Tensor
    reviewed: Tensor
    class_count: int
    domain_count: int

    @classmethod
    def of(cls, samples: Samples, device: torch.device | None = None) -> "Supervision":
        return cls(
            labels=torch.tensor(samples.labels, device=device),
            domains=torch.tensor(samples.domains, device=device),
            objects=torch.tensor(samples.objects, device=device),
            reviewed=torch.tensor(samples.reviewed & samples.labelled, device=device),
            class_count=samples.class_count,
            domain_count=samples.domain_count,
        )

    def to_samples(self, features: Tensor) -> Samples:
        """These items with the given features, as numpy arrays."""
        return Samples(
            features=features.numpy(force=True),
            labels=self.labels.numpy(force=True),
            domains=self.domains.numpy(force=True),
            objects=self.objects.numpy(force=True),
            reviewed=self.reviewed.numpy(force=True),
            class_count=self.class_count,
            domain_count=self.domain_count,
        )

    @property
    def labelled(self) -> Tensor:
        return self.labels != ABSENT

    @property
    def partnered(self) -> Tensor:
        """Whether each item shares its object with another item."""
        return self.objects.bincount()[self.objects] > 1

    def items_in(self, object_count: int) -> int:
        """How many items so many objects have on average. An object's items in one domain count as one."""
        views = (self.objects * self.domain_count + self.domains).unique()
        return round(object_count * min(len(views) / len(self.objects.unique()), LARGEST_GROUP))

    def one_hot(self) -> Tensor:
        """(N, classes): the labels as one-hot rows, with a row of zeros for an unlabelled item."""
        return (self.labels[:, None] == torch.arange(self.class_count, device=self.labels.device)).float()

    def with_reviews(self, beliefs: Tensor) -> Tensor:
        """A copy of `beliefs` that is certain of every label that a person has confirmed."""
        return torch.where(self.reviewed[:, None], self.one_hot(), beliefs)


@dataclass(frozen=True)
class Trained:
    """What a neural method's `train` returns."""

    networks: Sequence[Network]
    beliefs: Tensor
    """(N, classes): how likely each class is to be an item's true one."""


@dataclass(frozen=True)
class NeuralMethod(Settings, ABC):
    """The base of methods that train networks. A subclass writes `train`, for a head or a backbone alike.

    >>> @dataclass(frozen=True)
    ... class Plain(NeuralMethod):
    ...     def train(self, new_network, inputs, given, course):
    ...         def loss(outputs, rows):
    ...             return nn.functional.cross_entropy(outputs.logits, given.labels[rows])
    ...
    ...         learner = Learner(new_network(), self.batch_size, self.learning_rate, self.weight_decay)
    ...         for _ in course.epochs(self.epochs, [learner.network], keep=[learner]):
    ...             learner.train_epoch(inputs, given.labelled, loss)
    ...         return Trained([learner.network], learner.predict(inputs).logits.softmax(dim=1))
    >>> labels, domains = np.arange(20) % 2, np.zeros(20, int)
    >>> features = np.eye(2, dtype=np.float32).repeat(8, axis=1)[labels]
    >>> samples = Samples(features, labels, domains, np.arange(20), np.zeros(20, bool), 2, 1)
    >>> Plain(epochs=2).fit(samples).beliefs.argmax(axis=1)[:4].tolist()
    [0, 1, 0, 1]
    """

    epochs: Count = 20
    batch_size: Annotated[int, Range(at_least=2)] = 128
    learning_rate: Positive = 3e-3
    weight_decay: NonNegative = 3e-4
    feature_dropout: ShareBelow1 = 0.5
    ranking: HeadRanking = "blend"
    centre: bool = True
    """Whether each domain's offset is taken out of cached features before a head sees them."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(backbone="resnet50.tv_in1k")
    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {
        "paper": RODA_TRAINING,
        "supplement": RONO_TRAINING,
    }
    """Groups of settings by name. End to end, the first is the default."""
    TRIED: ClassVar[tuple[str, tuple[float, ...]]] = "learning_rate", (1e-4, 3e-4, 1e-3, 3e-3)
    """The setting that a bench searches on cached features, and its values."""

    @property
    def all_epochs(self) -> int:
        """The number of epochs in all the stages of training together."""
        return self.epochs

    def _learner(self, network: Network, batch_size: int | None = None) -> Learner:
        return Learner(network, batch_size or self.batch_size, self.learning_rate, self.weight_decay)

    @abstractmethod
    def train(self, new_network: NewNetwork, inputs: Inputs, given: Supervision, course: Schedule) -> Trained:
        """Train as many networks from `new_network` as the method needs, through `course.epochs`."""

    def train_seeded(
        self,
        new_network: NewNetwork,
        inputs: Inputs,
        given: Supervision,
        course: Schedule,
        seed: int,
        progress: Progress,
    ) -> Trained:
        """Call `train` with torch's random numbers seeded, and report each epoch to `progress`."""
        with seeded(seed, course.device), progress.task("Training", self.all_epochs) as advance:
            done = 0

            def finish(epoch: int, networks: Sequence[Network]) -> None:
                nonlocal done
                course.after_epoch(epoch, networks)
                advance(epoch - done)  # a resumed run starts past the first epoch
                done = epoch

            return self.train(new_network, inputs, given, replace(course, after_epoch=finish))

    def fit(
        self,
        samples: Samples,
        seed: int = 0,
        progress: Progress = SILENT,
        after_epoch: Callable[[int, Space], None] | None = None,
    ) -> Learned:
        """Train heads on the centred features. `after_epoch` gets each epoch's space, ranked by the heads."""
        centring = Centring.fit(samples)
        if not self.centre:
            centring = replace(centring, offsets=np.zeros_like(centring.offsets))
        features = torch.from_numpy(centring.apply(samples.features, samples.domains))

        def new_network() -> Network:
            return Network(Head(features.shape[1]), FEATURE_WIDTH, samples.class_count)

        def show_space(epoch: int, networks: Sequence[Network]) -> None:
            if after_epoch:
                heads = export_heads(networks)
                after_epoch(epoch, Space.compose(centring, "features", heads, maps_of(networks)))

        inputs, given = CachedFeatures(features, self.feature_dropout), Supervision.of(samples)
        trained = self.train_seeded(new_network, inputs, given, Schedule(show_space), seed, progress)
        beliefs = trained.beliefs.numpy(force=True)
        ranking = self.ranking if samples.class_count > 1 else "features"
        heads, maps = export_heads(trained.networks), maps_of(trained.networks)
        return Learned(Space.fit(samples, beliefs, centring, heads, ranking, maps), beliefs)


@dataclass(frozen=True)
class DecayingMethod(NeuralMethod):
    """The base of methods whose learning rate may decay. They call `_begin_epoch` for each learner."""

    cosine_decay: bool = True
    """Whether the network's learning rate falls toward 0, along half a cosine."""

    def _begin_epoch(self, learner: Learner, epoch: int) -> None:
        if self.cosine_decay:
            share = (1 + math.cos(math.pi * (epoch - 1) / self.epochs)) / 2
            learner.set_learning_rate(share * self.learning_rate)


class MappedNetwork(Network):
    """A network whose features go through a linear map for each view before they are ranked."""

    maps: ViewMaps | None = None


def maps_of(networks: Sequence[Network]) -> ViewMaps | None:
    """The view maps of a method's networks, or None if they have none."""
    return networks[0].maps if isinstance(networks[0], MappedNetwork) else None


def export_heads(networks: Sequence[Network]) -> Heads:
    """Copy networks whose extractor is a `Head` into plain arrays."""

    def layer(parameter: str) -> Floats:
        return _stacked(network.extractor.get_parameter(parameter) for network in networks)

    return Heads(
        first_weight=layer("first.weight"),
        first_bias=layer("first.bias"),
        second_weight=layer("second.weight"),
        second_bias=layer("second.bias"),
        third_weight=layer("third.weight"),
        third_bias=layer("third.bias"),
        readout=export_readout(networks),
    )


def export_readout(networks: Sequence[Network]) -> Readout:
    """Copy the networks' classifiers into plain arrays."""
    weights, biases = zip(*(_as_linear(network.classifier) for network in networks), strict=True)
    by_cosine = np.array([isinstance(network.classifier, CosineClassifier) for network in networks])
    return Readout(_stacked(weights), _stacked(biases), by_cosine)


def _stacked(tensors: Iterable[Tensor]) -> Floats:
    # torch keeps a weight as (outputs, inputs); safetensors needs the transpose laid out in order.
    return np.ascontiguousarray([tensor.numpy(force=True).T for tensor in tensors], dtype=np.float32)


def _as_linear(classifier: nn.Module) -> tuple[Tensor, Tensor]:
    """The weight and the bias of a linear or cosine classifier."""
    if isinstance(classifier, CosineClassifier):
        return classifier.weights(), torch.zeros(len(classifier.centres))
    return classifier.get_parameter("weight"), classifier.get_parameter("bias")
