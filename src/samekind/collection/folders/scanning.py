"""Finds the files under a folder, leaving out what operating systems and tools put there."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from samekind.collection.findings import Findings
from samekind.collection.folders.companions import companions_among
from samekind.collection.items import Skipped
from samekind.phrases import some_of

LIBRARY_MARKER = "samekind.json"
"""A folder that holds a file of this name is a library, and is never scanned."""

_CLUTTER = re.compile(
    r"\..*|~\$.*|__macosx|__pycache__|@eadir|\$recycle\.bin|system volume information|lost\+found"
    r"|(eh)?thumbs\.db|desktop\.ini|icon\r|(readme|licen[cs]e)\.(md|txt|rst)",
    re.IGNORECASE,
)
_UNDECODED_BYTE = re.compile("[\ud800-\udfff]")

KindOf = Callable[[Path], str | None]
Levels = tuple[str, ...]
"""The names of the folders that lead from a source down to a file."""


class FoundFile(NamedTuple):
    levels: Levels
    path: Path
    kind: str
    is_link: bool


def levels_of(source: Path) -> Levels:
    """The folders from the top of the disk to the source. A link keeps the name that a person gave it."""
    named = source.resolve() if source.name in ("", "..") else source.parent.resolve() / source.name
    return named.parts[1:]


def scan(source: Path, kind_of: KindOf, findings: Findings) -> list[FoundFile]:
    """Every file of a known kind that is not part of a 3D model, sorted."""
    walked = {folder / entry.name: (levels, entry) for levels, folder, entry in _walk(source, findings)}
    companions = companions_among(walked)
    files = []
    for path, (levels, entry) in walked.items():
        if path in companions:
            continue
        if entry.is_symlink() and not os.path.isfile(path):  # noqa: PTH113 (never raises)
            findings.skipped.append(Skipped(path, "the link leads to no file"))
        elif (kind := kind_of(path)) is None:
            findings.add_unread(path)
        else:
            files.append(FoundFile(levels, path, kind, entry.is_symlink()))
    return sorted(files, key=lambda file: (file.levels, file.path.name))


def _walk(source: Path, findings: Findings) -> Iterator[tuple[Levels, Path, os.DirEntry[str]]]:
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
        for entry in _entries(folder, findings):
            if entry.is_symlink() and os.path.isdir(entry):  # noqa: PTH112 (never raises)
                pending_links.append(((*levels, entry.name), folder / entry.name))
            elif entry.is_dir(follow_symlinks=False):
                pending.append(((*levels, entry.name), folder / entry.name))
            elif entry.is_symlink() or entry.is_file():
                yield levels, folder, entry
    if not_followed:
        findings.notes.append(
            f"In {source}, links that lead back or to a folder already read were not followed: "
            f"{some_of(not_followed)}."
        )


def _entries(folder: Path, findings: Findings) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        findings.skipped.append(Skipped(folder, f"the folder cannot be opened ({error.strerror})"))
        return
    if any(entry.name == LIBRARY_MARKER for entry in entries):
        return
    for entry in entries:
        if _CLUTTER.fullmatch(entry.name):
            continue
        if _UNDECODED_BYTE.search(entry.name):
            # Such a name can be neither printed nor stored, so even the list of skipped files escapes it.
            printable = folder / os.fsencode(entry.name).decode(errors="backslashreplace")
            findings.skipped.append(Skipped(printable, "the name is not valid Unicode; rename it"))
        else:
            yield entry
