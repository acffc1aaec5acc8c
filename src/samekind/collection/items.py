"""The data classes of a collection: its items, the files that were skipped, and the manifests' rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

KindOf = Callable[[Path | str], str | None]
"""A function that gives a file's kind, or None for a format that is not read."""


@dataclass(frozen=True)
class Item:
    """One file, with what its source says about it.

    >>> item = Item("/shop/photos/chair/1.jpg", "image", domain="photos", label="chair")
    >>> item.path.name, item.label, item.held_out
    ('1.jpg', 'chair', False)
    """

    location: str
    """The `path` as text. Work on every item uses this, since a `Path` is slow to make and to hash."""
    kind: str
    """What the file holds: "image", "mesh" or "points"."""
    domain: str | None
    """The domain, or None where the source states none: a single file, or a manifest without that column."""
    label: str | None = None
    object: str | None = None
    """A name that is shared by the items that show the same thing."""
    held_out: bool = False
    """Whether this is a test item, which `fit` leaves out and `evaluate` scores."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The cells of the manifest's other columns, by column name."""
    split: str | None = None
    """The split as it was spelt in a manifest's cell, or in the name of a folder or of a manifest."""
    votes: tuple[str, ...] = ()
    """One label from each annotator, where several have labelled the file. `label` has the most of them."""

    @cached_property
    def path(self) -> Path:
        """The absolute path. Links are resolved in its folders, but not in the file's own name."""
        return Path(self.location)


@dataclass(frozen=True)
class Skipped:
    """A file or folder that was left out, and the reason."""

    path: Path
    reason: str


@dataclass(frozen=True)
class Listing:
    """A manifest's row as it was typed, whether or not its file can be read."""

    location: str | None
    """The `path` as text."""
    cells: Mapping[str, str]
    """The cells in the manifest's order, by role (`path`, `label`, ...) or by another column's name.

    `split` is added where the row takes it from the name of a folder or of a manifest.
    """

    @cached_property
    def path(self) -> Path | None:
        """The absolute path of the row's file, or None if its cell is empty."""
        return None if self.location is None else Path(self.location)

    def in_split(self, split: str | None) -> "Listing":
        """A copy of the row with this `split` cell, or the row itself if there is no split."""
        return replace(self, cells={**self.cells, "split": split}) if split else self


@dataclass(frozen=True)
class Collection:
    """Everything that `read_collection` found in the sources."""

    items: list[Item]
    skipped: list[Skipped]
    notes: list[str]
    """Sentences that tell the user what was decided while reading, such as which spellings were merged."""
    listings: list[Listing]
    """The manifests' rows, and then a row for each item that none of them lists."""
    titles: dict[str, str]
    """The column title of each role, from the first manifest that has the role."""
    label_files: dict[Path, str]
    """The SHA-256 of each tool's label file that was read in a folder."""
