"""What neural methods have in common: their basic settings, and the way from samples to a space."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, get_args

import numpy as np
import torch
from torch import Tensor, nn

from samekind.arrays import Floats
from samekind.methods.capabilities import Capabilities
from samekind.methods.method import Learned, Settings
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.spaces import Centring, Heads, Readout, Space, ViewMaps
from samekind.progress import SILENT, Progress
from samekind.training.course import Course
from samekind.training.head import FEATURE_WIDTH, Head
from samekind.training.inputs import CachedFeatures, Inputs
from samekind.training.learner import Learner
from samekind.training.network import CosineClassifier, Network
from samekind.training.seeding import seeded

HeadRanking = Literal["blend", "features"]

RODA_TRAINING: dict[str, object] = {
    "epochs": 50,
    "batch_size": 16,
    "learning_rate": 1e-5,
    "weight_decay": 5e-4,
    "ranking": "features",
}
RONO_TRAINING: dict[str, object] = {
    "epochs": 100,
    "batch_size": 128,
    "learning_rate": 1e-4,
    "weight_decay": 0.0,
    "ranking": "features",
}
"""What each paper trains with, end to end. RoDA's weight decay is its authors' code's."""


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

    @property
    def labelled(self) -> Tensor:
        return self.labels != ABSENT

    def one_hot(self) -> Tensor:
        """(N, classes), with a row of zeros for an unlabelled item."""
        return (self.labels[:, None] == torch.arange(self.class_count, device=self.labels.device)).float()

    def with_reviews(self, beliefs: Tensor) -> Tensor:
        """`beliefs`, but certain of every label that a person has confirmed."""
        return torch.where(self.reviewed[:, None], self.one_hot(), beliefs)


@dataclass(frozen=True)
class Trained:
    networks: Sequence[Network]
    beliefs: Tensor
    """(N, classes)."""


@dataclass(frozen=True)
class NeuralMethod(Settings, ABC):
    """A subclass writes `train`, which serves a head and a backbone alike. `fit` gives it a head."""

    epochs: int = 20
    batch_size: int = 128
    learning_rate: float = 3e-3
    weight_decay: float = 3e-4
    feature_dropout: float = 0.5
    ranking: HeadRanking = "blend"

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(backbone="resnet50.tv_in1k")
    PRESETS: ClassVar[Mapping[str, Mapping[str, object]]] = {
        "paper": RODA_TRAINING,
        "supplement": RONO_TRAINING,
    }
    """End to end, the first is the default."""
    TRIED: ClassVar[tuple[str, tuple[float, ...]]] = "learning_rate", (1e-4, 3e-4, 1e-3, 3e-3)
    """The setting that a bench searches on cached features, and its values."""

    def __post_init__(self) -> None:
        self._require("epochs", self.epochs >= 1, "at least 1")
        self._require("batch_size", self.batch_size >= 2, "at least 2")
        self._require("learning_rate", 0 < self.learning_rate < math.inf, "above 0")
        self._require("weight_decay", 0 <= self.weight_decay < math.inf, "0 or more")
        self._require("feature_dropout", 0 <= self.feature_dropout < 1, "at least 0 and below 1")
        self._require("ranking", self.ranking in get_args(HeadRanking), " or ".join(get_args(HeadRanking)))

    @property
    def all_epochs(self) -> int:
        """Of all stages, if there are several."""
        return self.epochs

    def _learner(self, network: Network) -> Learner:
        return Learner(network, self.batch_size, self.learning_rate, self.weight_decay)

    @abstractmethod
    def train(
        self, new_network: Callable[[], Network], inputs: Inputs, given: Supervision, course: Course
    ) -> Trained:
        """Train as many networks from `new_network` as the method needs, through `course.epochs`."""

    def fit(
        self,
        samples: Samples,
        seed: int = 0,
        progress: Progress = SILENT,
        after_epoch: Callable[[int, Space], None] | None = None,
    ) -> Learned:
        """`after_epoch` is shown each epoch's space, ranked by the heads' features."""
        centring = Centring.fit(samples)
        centred = torch.from_numpy(centring.apply(samples.features, samples.domains))
        with seeded(seed), progress.task("Training", self.all_epochs) as advance:

            def finish(epoch: int, networks: Sequence[Network]) -> None:
                if after_epoch:
                    after_epoch(
                        epoch, Space(centring, "features", export_heads(networks), maps=maps_of(networks))
                    )
                advance(1)

            trained = self.train(
                lambda: Network(Head(centred.shape[1]), FEATURE_WIDTH, samples.class_count),
                CachedFeatures(centred, self.feature_dropout),
                Supervision.of(samples),
                Course(finish),
            )
        beliefs = trained.beliefs.numpy(force=True)
        ranking = self.ranking if samples.class_count > 1 else "features"
        space = Space.fit(samples, beliefs, centring, export_heads(trained.networks), ranking)
        return Learned(replace(space, maps=maps_of(trained.networks)), beliefs)


class MappedNetwork(Network):
    """One whose features are mapped once more before they are ranked."""

    maps: ViewMaps | None = None


def maps_of(networks: Sequence[Network]) -> ViewMaps | None:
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
        **vars(export_readout(networks)),
    )


def export_readout(networks: Sequence[Network]) -> Readout:
    weights, biases = zip(*(_as_linear(network.classifier) for network in networks), strict=True)
    by_cosine = np.array([isinstance(network.classifier, CosineClassifier) for network in networks])
    return Readout(_stacked(weights), _stacked(biases), by_cosine)


def _stacked(tensors: Iterable[Tensor]) -> Floats:
    # torch keeps a weight as (outputs, inputs); safetensors needs the transpose laid out in order.
    return np.ascontiguousarray([tensor.numpy(force=True).T for tensor in tensors], dtype=np.float32)


def _as_linear(classifier: nn.Module) -> tuple[Tensor, Tensor]:
    if isinstance(classifier, CosineClassifier):
        return classifier.weights(), torch.zeros(len(classifier.centres))
    return classifier.get_parameter("weight"), classifier.get_parameter("bias")
