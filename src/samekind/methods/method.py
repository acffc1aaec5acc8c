"""What every method is: settings in, then samples to a space and beliefs."""

from dataclasses import dataclass
from typing import Protocol

from samekind.arrays import Floats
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


class Method(Protocol):
    """A frozen dataclass whose fields are its settings; `--set KEY=VALUE` fills them."""

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned: ...
