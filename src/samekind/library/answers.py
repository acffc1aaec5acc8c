"""What `info` and `embed` return."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samekind.arrays import Floats
from samekind.collection import Item, Skipped
from samekind.library.outputs import writing
from samekind.library.sources import PathLike


@dataclass(frozen=True)
class Info:
    items: int
    domains: dict[str, int]
    """Items in each."""
    kinds: dict[str, str]
    """Each domain's kind: image, mesh or points."""
    classes: dict[str, int]
    """Items with each label, as reviewed."""
    skipped: list[Skipped]
    reviewed: int
    reviews_without_file: int
    """Kept in case their files come back."""
    method: str
    settings: dict[str, Any]
    seed: int
    encoder: str
    encoder_revision: str
    finetune: str | None
    estimated_noise: float | None
    caveat: str | None
    format_version: int


@dataclass(frozen=True)
class Embedding:
    """Row i of `vectors` belongs to `items[i]`."""

    items: list[Item]
    vectors: Floats
    skipped: list[Skipped]
    _kept: Sequence[Path]

    @property
    def paths(self) -> list[Path]:
        return [item.path for item in self.items]

    def save(self, file: PathLike) -> None:
        """Write `paths` and `vectors` as an .npz that needs no pickle."""
        with writing(file, self._kept) as output:
            np.savez(output, paths=np.array([str(path) for path in self.paths]), vectors=self.vectors)
