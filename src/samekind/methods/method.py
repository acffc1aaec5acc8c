"""What every method is: settings in, then samples to a space and beliefs."""

import math
from dataclasses import dataclass, field
from typing import Protocol

from samekind.arrays import Floats
from samekind.errors import InputError
from samekind.methods.calibration import DEFAULT_SPREAD
from samekind.methods.noise import NoiseModel
from samekind.methods.samples import Samples
from samekind.methods.spaces import Space
from samekind.progress import SILENT, Progress


@dataclass(frozen=True)
class Learned:
    space: Space
    beliefs: Floats
    """(N, classes): how likely each class is to be an item's true one. Rows sum to 1."""
    judged: bool = True
    """False if the method found that it cannot tell the labels from the features."""
    calibration_spread: float = DEFAULT_SPREAD
    """About how far the log odds of a wrong label may be off. It is the prior's scale in `calibration`."""
    scorer_weights: dict[str, float] = field(default_factory=dict)
    """The weight of each scorer, for a method that combines several."""
    indistinguishable: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of classes that cannot be told apart, so that labels are not judged between them."""
    noise: NoiseModel | None = None
    """For judging later items as these were judged."""


class Settings:
    """Checks for a method's `__post_init__`."""

    def _require(self, setting: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise InputError(f"The setting {setting} is {getattr(self, setting)!r}. It must be {wanted}.")

    def _require_above_0(self, *settings: str) -> None:
        for setting in settings:
            self._require(setting, 0 < getattr(self, setting) < math.inf, "above 0")

    def _require_within(self, least: float, most: float, *settings: str) -> None:
        """None, which leaves a setting to the method, passes."""
        for setting in settings:
            value = getattr(self, setting)
            wanted = f"{least:g} or more" if most == math.inf else f"{least:g} to {most:g}"
            self._require(setting, value is None or (least <= value <= most and value < math.inf), wanted)


class Method(Protocol):
    """A frozen dataclass whose fields are its settings; `--set KEY=VALUE` fills them."""

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned: ...
