"""The files of one fit. docs/library-format.md describes them."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from samekind.arrays import Floats
from samekind.collection import Skipped
from samekind.encoders import Weights
from samekind.library.catalogue import Catalogue, Entry, write_catalogue
from samekind.methods.spaces import Space, load_space, save_space


@dataclass(frozen=True)
class Record:
    """How a fit was made, and what it found as a whole."""

    home: str
    """Where the library was."""
    sources: list[str]
    encoder: Weights
    recipe: str
    method: str
    settings: dict[str, Any]
    seed: int
    kinds: dict[str, str]
    """Each domain's kind, with the domains in the space's order."""
    classes: list[str]
    estimated_noise: float | None
    caveat: str | None
    next_id: int

    @property
    def domains(self) -> list[str]:
        return list(self.kinds)


@dataclass(frozen=True)
class Generation:
    record: Record
    catalogue: Catalogue
    space: Space
    features: Floats
    vectors: Floats
    sources: list[Path]
    """Where the record's sources are now."""


def write_generation(
    folder: Path,
    record: Record,
    entries: Sequence[Entry],
    skipped: Sequence[Skipped],
    space: Space,
    features: Floats,
    vectors: Floats,
) -> None:
    (folder / "record.json").write_text(json.dumps(asdict(record), indent=2), encoding="utf-8")
    write_catalogue(folder / "items.sqlite", entries, skipped)
    save_space(space, folder / "space.safetensors")
    np.save(folder / "features.npy", features)
    np.save(folder / "vectors.npy", vectors)


def read_generation(folder: Path, library: Path) -> Generation:
    """Opens every file now, so that a later fit cannot take one away."""
    fields = json.loads((folder / "record.json").read_bytes())
    record = Record(**fields | {"encoder": Weights(**fields["encoder"])})
    locate = partial(_locate, old_home=Path(record.home), home=library)
    space = load_space(folder / "space.safetensors")
    features = np.load(folder / "features.npy", mmap_mode="r")
    vectors = np.load(folder / "vectors.npy", mmap_mode="r")
    catalogue = Catalogue(folder / "items.sqlite", locate)
    if not len(catalogue) == len(features) == len(vectors):
        raise ValueError("its files disagree on the number of items")
    return Generation(record, catalogue, space, features, vectors, [locate(Path(s)) for s in record.sources])


def _locate(recorded: Path, old_home: Path, home: Path) -> Path:
    """A file that moved along with the library is at the same relative place. Any other has stayed."""
    if home == old_home or recorded.anchor != old_home.anchor:
        return recorded
    moved = Path(os.path.normpath(home / os.path.relpath(recorded, old_home)))
    return moved if os.path.exists(moved) else recorded  # noqa: PTH110 - this one never raises
