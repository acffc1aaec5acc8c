"""Reads a model's weights from its safetensors file."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from safetensors import safe_open

from samekind.arrays import Floats


@dataclass(frozen=True)
class Checkpoint:
    """The tensors in a file whose names start with a prefix. Each is read on first use, and then kept.

    The file is not held open, or the pages that were read would count a second time in the process's memory.
    """

    file: Path
    prefix: str = ""
    _tensors: dict[str, Floats] = field(default_factory=dict)

    def under(self, name: str) -> "Checkpoint":
        """The tensors of one module."""
        return replace(self, prefix=f"{self.prefix}{name}.")

    def read_at_once(self) -> "Checkpoint":
        """Itself, with all of its tensors read. Opening the file takes longer than reading most tensors."""
        with safe_open(self.file, "numpy") as tensors:
            for key in tensors.keys():  # noqa: SIM118 - it is not a dict
                if key.startswith(self.prefix) and key not in self._tensors:
                    self._tensors[key] = tensors.get_tensor(key)
        return self

    def __getitem__(self, name: str) -> Floats:
        key = self.prefix + name
        if key not in self._tensors:
            with safe_open(self.file, "numpy") as tensors:
                self._tensors[key] = tensors.get_tensor(key)
        return self._tensors[key]

    def affine(self, name: str) -> tuple[Floats, Floats]:
        """The weight and the bias of a linear or normalising layer."""
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def rows(self, name: str, numbers: Iterable[int]) -> Floats:
        """Some rows of a matrix, of which no more is read. SigLIP's table of tokens takes 0.8 GB."""
        with safe_open(self.file, "numpy") as tensors:
            matrix = tensors.get_slice(self.prefix + name)
            return np.concatenate([matrix[number : number + 1] for number in numbers])
