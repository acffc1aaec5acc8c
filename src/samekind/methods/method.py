"""The interface of a method, which turns samples into a space and beliefs."""

from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from samekind.arrays import Floats
from samekind.methods.calibration import DEFAULT_SPREAD
from samekind.methods.noise import NoiseModel
from samekind.methods.samples import Samples
from samekind.methods.spaces import Space
from samekind.progress import SILENT, Progress


@dataclass(frozen=True)
class Learned:
    """What a method's `fit` returns."""

    space: Space
    beliefs: Floats
    """(N, classes): how likely each class is to be an item's true one. Rows sum to 1."""
    judged: bool = True
    """Whether the labels were judged. It is false if the method cannot predict them from the features."""
    calibration_spread: float = DEFAULT_SPREAD
    """About how far the log odds of a wrong label may be off. It is the prior's scale in `calibration`."""
    scorer_weights: dict[str, float] = field(default_factory=dict)
    """The weight of each scorer, for a method that combines several."""
    indistinguishable: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of classes that cannot be told apart, so that labels are not judged between them."""
    accuracy: float | None = None
    """The estimated share of items whose true class is predicted out of fold."""
    noise: NoiseModel | None = None
    """The model of the label noise, with which later items are judged as these were."""


@runtime_checkable
class Method(Protocol):
    """A frozen dataclass whose fields are its settings, which `--set KEY=VALUE` fills."""

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned: ...
