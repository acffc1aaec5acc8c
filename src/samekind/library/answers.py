"""What `info` and `embed` return."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samekind.arrays import Floats
from samekind.collection import Item, Skipped
from samekind.encoders import RECIPES
from samekind.library.outputs import writing
from samekind.library.snapshot import Snapshot
from samekind.library.sources import PathLike


@dataclass(frozen=True)
class Info:
    items: int
    """Without the test items, as are the domains, the classes and the estimate."""
    test_items: int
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
    second_look: str | None
    runtime: str
    finetune: str | None
    estimated_noise: float | None
    noise_range: tuple[float, float] | None
    """A 90% range for the share of labels that are still wrong."""
    indistinguishable: list[tuple[str, str]]
    """Pairs of classes that cannot be told apart, so that labels are not judged between them."""
    scorer_weights: dict[str, float]
    caveat: str | None
    reads_words: bool
    """Whether it can be searched by words."""
    format_version: int

    @classmethod
    def of(cls, now: Snapshot) -> "Info":
        record, catalogue, ledger = now.generation.record, now.generation.catalogue, now.ledger
        fitted = ledger.fitted
        classes = np.bincount(ledger.labels[ledger.labelled & ~fitted.held_out])
        reviewed = len(ledger.latest_reviewed)
        return cls(
            items=len(ledger.labels) - record.test_items,
            test_items=record.test_items,
            domains={name: len(m) for name, m in zip(record.kinds, fitted.members, strict=True) if len(m)},
            kinds=fitted.searched_kinds,
            classes={ledger.classes[number]: size for number, size in enumerate(classes.tolist()) if size},
            skipped=catalogue.skipped(),
            reviewed=reviewed,
            reviews_without_file=len(now.generation.matched.waiting),
            method=record.fit.method,
            settings=record.fit.settings,
            seed=record.fit.seed,
            encoder=record.fit.encoder.name,
            encoder_revision=record.fit.encoder.revision,
            second_look=record.fit.second_look.name if record.fit.second_look else None,
            runtime=next((name for name in RECIPES if RECIPES[name] == record.fit.recipe), record.fit.recipe),
            finetune=record.fit.finetune,
            estimated_noise=ledger.estimated_noise,
            noise_range=ledger.noise_range,
            indistinguishable=record.fit.indistinguishable,
            scorer_weights=record.fit.scorer_weights,
            caveat=record.fit.caveat,
            reads_words=record.fit.encoder.reads_words and record.fit.tuned is None,
            format_version=now.generation.format_version,
        )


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

    def save(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write `paths` and `vectors` as an .npz that needs no pickle."""
        with writing(file, self._kept, overwrite, _is_embedding) as output:
            np.savez(output, paths=np.array([str(path) for path in self.paths]), vectors=self.vectors)


def _is_embedding(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist() == ["paths.npy", "vectors.npy"]
    except zipfile.BadZipFile:
        return False
