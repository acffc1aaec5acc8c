"""Finds the files under a folder, leaving out what operating systems and tools put there."""

import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from samekind.collection.builder import CollectionBuilder
from samekind.collection.folders.levels import Levels
from samekind.collection.folders.model_assets import assets_among
from samekind.collection.items import KindOf, Skipped
from samekind.phrases import some_of

LIBRARY_MARKER = "samekind.json"
"""A folder that holds a file of this name is a library, and is never scanned."""

_SYSTEM_FILE = re.compile(
    r"\..*|~\$.*|__macosx|__pycache__|@eadir|\$recycle\.bin|system volume information|lost\+found"
    r"|(eh)?thumbs\.db|desktop\.ini|icon\r|(readme|licen[cs]e)\.(md|txt|rst)",
    re.IGNORECASE,
)
_UNDECODED_BYTE = re.compile("[\ud800-\udfff]")


class FoundFile(NamedTuple):
    """A file in a format that is read, with the folders that lead to it from its source."""

    levels: Levels
    location: str
    kind: str
    is_link: bool

    @property
    def path(self) -> Path:
        return Path(self.location)


class OtherFile(NamedTuple):
    """A file that cannot be an item, but may hold labels."""

    levels: Levels
    path: Path


def scan(
    source: Path, kind_of: KindOf, builder: CollectionBuilder
) -> tuple[list[FoundFile], list[OtherFile]]:
    """The files under the source in a format that is read, and the others, both sorted and without assets."""
    walked = list(_walk(source, builder))
    assets = assets_among([entry.path for _, entry in walked])
    files, others = [], []
    for levels, entry in walked:
        location = entry.path
        if location in assets:
            continue
        if entry.is_symlink() and not os.path.isfile(location):  # noqa: PTH113 (never raises)
            builder.skipped.append(Skipped(Path(location), "the link leads to no file"))
        elif (kind := kind_of(location)) is None:
            builder.add_unknown_format(Path(location))
            others.append(OtherFile(levels, Path(location)))
        else:
            files.append(FoundFile(levels, location, kind, entry.is_symlink()))
    return sorted(files), sorted(others)


def _walk(source: Path, builder: CollectionBuilder) -> Iterator[tuple[Levels, os.DirEntry[str]]]:
    """Yields each file's levels and its entry in its real folder, breadth first and each folder once."""
    root = source.resolve()
    visited = set(root.parents)  # a link to a folder above the source is a loop as well
    pending: deque[tuple[Levels, Path]] = deque([((), root)])
    # Links wait until the end, so that a folder that is reached both ways keeps its own name.
    pending_links: deque[tuple[Levels, Path]] = deque()
    not_followed = []
    while pending or pending_links:
        levels, folder = (pending or pending_links).popleft()
        folder = folder.resolve()
        if folder in visited:
            not_followed.append("/".join(levels))
            continue
        visited.add(folder)
        for entry in _entries(folder, builder):
            if entry.is_symlink() and os.path.isdir(entry):  # noqa: PTH112 (never raises)
                pending_links.append(((*levels, entry.name), folder / entry.name))
            elif entry.is_dir(follow_symlinks=False):
                pending.append(((*levels, entry.name), folder / entry.name))
            elif entry.is_symlink() or entry.is_file():
                yield levels, entry
    if not_followed:
        builder.notes.append(
            f"In {source}, links that lead back or to a folder already read were not followed: "
            f"{some_of(not_followed)}."
        )


def _entries(folder: Path, builder: CollectionBuilder) -> Iterator[os.DirEntry[str]]:
    """Yields a folder's entries by name, without system files. A library's folder has none."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        builder.skipped.append(Skipped(folder, f"the folder cannot be opened ({error.strerror})"))
        return
    if any(entry.name == LIBRARY_MARKER for entry in entries):
        return
    for entry in entries:
        if _SYSTEM_FILE.fullmatch(entry.name):
            continue
        if _UNDECODED_BYTE.search(entry.name):
            # Such a name can be neither printed nor stored, so even the list of skipped files escapes it.
            printable = folder / os.fsencode(entry.name).decode(errors="backslashreplace")
            builder.skipped.append(Skipped(printable, "the name is not valid Unicode; rename it"))
        else:
            yield entry
