"""The summary of a library that `Library.info` returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from samekind.collection import Skipped, name_key
from samekind.encoders import RECIPES
from samekind.library.store.snapshot import Snapshot


@dataclass(frozen=True)
class Info:
    """A library's sizes, how it was fitted, and its estimated label noise.

    >>> info = library.info()
    >>> info.items, info.classes
    (14, {'blue': 8, 'red': 6})
    """

    items: int
    """The number of items. Like the domains, the classes and the estimate, it leaves out the test items."""
    test_items: int
    domains: dict[str, int]
    """The number of items in each domain."""
    kinds: dict[str, str]
    """Each domain's kind: image, mesh or points."""
    classes: dict[str, int]
    """The number of items with each label, as reviewed. A class that `--classes` named may have 0."""
    skipped: list[Skipped]
    reviewed: int
    reviews_without_file: int
    """The number of reviews that are kept in case their files come back."""
    method: str
    settings: dict[str, Any]
    seed: int
    encoder: str
    encoder_revision: str
    second_look: str | None
    runtime: str
    finetune: str | None
    adapt: bool
    """Whether the library was fitted with `--adapt`."""
    adapted_from: str | None
    """The pretrained model that the adapted networks began from. None if the library keeps none."""
    estimated_noise: float | None
    noise_range: tuple[float, float] | None
    """A 90% range for the share of labels that are still wrong."""
    indistinguishable: list[tuple[str, str]]
    """The pairs of classes that cannot be told apart, between which labels are not judged."""
    scorer_weights: dict[str, float]
    block_weights: dict[str, float]
    """The weight of each of the encoder's blocks, from 0 to 1, where it has several."""
    accuracy: float | None
    """The estimated share of items whose true class is predicted out of fold, from their features alone."""
    caveat: str | None
    reads_words: bool
    """Whether the library can be searched by words."""
    format_version: int

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Info":
        record, items = snapshot.generation.record, snapshot.items
        stored = items.stored
        sizes = np.bincount(items.labels[items.labelled & ~stored.held_out], minlength=len(items.classes))
        stated = set(map(name_key, record.fit.stated_classes))
        classes = zip(items.classes, sizes.tolist(), strict=True)
        return cls(
            items=len(items.labels) - record.test_items,
            test_items=record.test_items,
            domains={name: len(m) for name, m in zip(record.kinds, stored.by_domain, strict=True) if len(m)},
            kinds=stored.searched_kinds,
            classes={name: size for name, size in classes if size or name_key(name) in stated},
            skipped=snapshot.generation.catalogue.skipped(),
            reviewed=len(items.latest_reviewed),
            reviews_without_file=len(snapshot.generation.matched.waiting),
            method=record.fit.method,
            settings=record.fit.settings,
            seed=record.fit.seed,
            encoder=record.fit.encoder.name,
            encoder_revision=record.fit.encoder.revision,
            second_look=record.fit.second_look.name if record.fit.second_look else None,
            runtime=next((name for name in RECIPES if RECIPES[name] == record.fit.recipe), record.fit.recipe),
            finetune=record.fit.finetune,
            adapt=record.fit.adapt,
            adapted_from=record.fit.adapted.start.name if record.fit.adapted else None,
            estimated_noise=items.estimated_noise,
            noise_range=items.noise_range,
            indistinguishable=record.fit.indistinguishable,
            scorer_weights=record.fit.scorer_weights,
            block_weights=record.fit.block_weights,
            accuracy=record.fit.accuracy,
            caveat=record.fit.caveat,
            reads_words=record.fit.encoder.reads_words and record.fit.tuned is None,
            format_version=snapshot.generation.format_version,
        )
