"""What a collection is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

VALUE_SEPARATOR = " | "
"""Between the objects, or a column's cells, of the rows that list one file."""


@dataclass(frozen=True)
class Item:
    """One file."""

    path: Path
    """Absolute. Links are not resolved in the file's own name."""
    kind: str
    domain: str | None
    """None where the source does not say: a bare file, or a manifest without that column."""
    label: str | None = None
    object: str | None = None
    held_out: bool = False
    """A test item: kept out of `fit`, and scored by `evaluate`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The manifest's further columns."""
    split: str | None = None
    """As it was given: a manifest's cell, or the name of a folder or of a manifest."""


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


@dataclass(frozen=True)
class Listing:
    """A manifest's row as it was typed, whether or not its file can be read."""

    path: Path | None
    cells: Mapping[str, str]
    """By role (`path`, `label`, ...) or by a further column's name, in the manifest's order.

    `split` is added where the row has it from the name of a folder or of a manifest.
    """


@dataclass(frozen=True)
class Collection:
    items: list[Item]
    skipped: list[Skipped]
    notes: list[str]
    """Whole sentences on what was decided while reading, such as spellings merged into one class."""
    listings: list[Listing]
    """The manifests' rows, and then a row for each item that none of them lists."""
    titles: dict[str, str]
    """What the first manifest that has a role calls it."""
