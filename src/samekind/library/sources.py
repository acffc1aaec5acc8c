"""What the API accepts as sources, and how their items are read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from samekind.collection import Collection, Item, read_collection
from samekind.collection.manifests.frame_files import FRAMES
from samekind.collection.manifests.frames import DataFrame, save_frame
from samekind.collection.manifests.header import ITEM_TITLE, HeaderFinder
from samekind.collection.manifests.to_items import MANIFEST_SUFFIXES
from samekind.errors import InputError
from samekind.formats import content_digest, kind_of
from samekind.progress import SILENT, Progress

PathLike = str | os.PathLike[str]
Sources = PathLike | DataFrame | Iterable[PathLike | DataFrame]

UNNAMED_DOMAIN = "default"

EMBEDDED = ".embedded"
"""The folder in a library for the pictures that its sources embed. Being hidden, it is never scanned."""


@dataclass(frozen=True)
class ReadOptions:
    """The options of a fit that say how its sources are read. An update reads them in the same way."""

    layout: str | None = None
    columns: Mapping[str, str] | None = None
    pair_by_stem: bool = False
    split: Literal["train", "all"] = "train"

    @property
    def title_column(self) -> str | None:
        """The name of the column whose cells stand in for the class names, if there is one."""
        return (self.columns or {}).get(ITEM_TITLE)

    def collection(
        self, sources: Sequence[Path], progress: Progress, home: Path, is_new: bool = False
    ) -> Collection:
        """Read the sources, and pass the reader's notes on to `progress`.

        Embedded pictures are unpacked below `home`, which is their library or else a scratch folder.
        Only a library that `is_new` is refused a folder with boxes in place of classes.
        """
        collection = read_collection(
            sources,
            kind_of,
            layout=self.layout,
            columns=self.columns,
            pair_by_stem=self.pair_by_stem,
            unpack_to=home / EMBEDDED,
            needs_classes=is_new,
        )
        for note in collection.notes:
            progress.note(note)
        return collection

    def library_items(self, collection: Collection) -> list[Item]:
        """The collection's items, each with a domain. The test items come last."""
        items = [item if item.domain else replace(item, domain=UNNAMED_DOMAIN) for item in collection.items]
        if self.split == "all":
            return [replace(item, held_out=False) if item.held_out else item for item in items]
        if all(item.held_out for item in items):
            raise InputError(
                "Every item is a test item, and a fit leaves those out. Use --split all to fit them."
            )
        return sorted(items, key=lambda item: item.held_out)


@dataclass(frozen=True)
class Source:
    """A source, as a library records it."""

    path: str
    """The absolute path. A symbolic link is not resolved, since its name may be the domain's."""
    form: Literal["folder", "manifest", "file"]
    digest: str | None = None
    """The SHA-256 of a manifest. A folder or a single file has none."""

    @classmethod
    def at(cls, path: Path) -> "Source":
        """Describe the source that is at this path now."""
        absolute = str(path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name)
        if os.path.isdir(path):  # noqa: PTH112 - this one never raises
            return cls(absolute, "folder")
        if path.suffix.lower() not in MANIFEST_SUFFIXES or (os.path.lexists(path) and kind_of(path)):
            return cls(absolute, "file")
        with suppress(OSError):  # reported when it is read
            return cls(absolute, "manifest", content_digest(path))
        return cls(absolute, "manifest")


def source_paths(
    sources: Sources,
    columns: Mapping[str, str] | None = None,
    progress: Progress = SILENT,
    home: Path | None = None,
) -> list[Path]:
    """One source or several, as a list of paths.

    A data frame is saved as a manifest, below `home`, and is refused if there is none. `columns` says which
    of its columns hold the files and the labels.
    """
    paths = []
    notes: list[str] = []
    for source in [sources] if isinstance(sources, str | os.PathLike | DataFrame) else sources:
        if not isinstance(source, DataFrame):
            paths.append(Path(source).expanduser())
        elif home is None:
            raise InputError("A data frame is not taken here. Save it as CSV, and name that file.")
        else:
            paths.append(save_frame(source, home / FRAMES, HeaderFinder(columns or {}), notes))
    for note in notes:
        progress.note(note)
    return paths


def exists(path: Path) -> bool:
    """Whether the path leads to anything. Unlike `Path.exists`, this never raises."""
    return os.path.exists(path)  # noqa: PTH110
