"""Finds the files of the rows whose paths lead nowhere, by name or stem, as Kaggle and Label Studio need.

A cell matches the files whose paths end in it, so `1.jpg` and `cat/1` match `train/cat/1.jpg`, and
`dog/1.jpg` does not. A path from another machine, or a web address, matches the files that share its longest
ending, but only in the folders that were given as sources.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from samekind.collection.names import folded
from samekind.collection.repeated_files import Origin
from samekind.errors import InputError

WEB_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9]+://|www\.[^/]+/", re.IGNORECASE)

_ABSOLUTE = re.compile(r"/|[a-z]:/", re.IGNORECASE)
_LABEL_STUDIO_ADDRESS = re.compile(r"(?:.*/)?data/(?:local-files/?\?d=(?P<local>.+)|upload/(?P<upload>.+))")
_UPLOAD_PREFIX = re.compile(r"\A[0-9a-f]{8}-")  # Label Studio puts it before the name of an uploaded file

_Ending = tuple[str, ...]


class FileIndex:
    """Some folders' files by the endings of their paths. `list_files` is called when first needed."""

    def __init__(self, list_files: Callable[[], Sequence[Path]]) -> None:
        self._list_files = list_files
        self._by_ending: dict[int, dict[_Ending, list[Path]]] = {}

    @cached_property
    def _files(self) -> list[Path]:
        return list(dict.fromkeys(self._list_files()))

    def ending_in(self, ending: _Ending) -> list[Path]:
        """The files whose paths end in these names, or else do so without the suffix, or in another case."""
        if len(ending) not in self._by_ending:
            index = self._by_ending[len(ending)] = defaultdict(list)
            for path in self._files:
                *folders, name = map(folded, path.parts[-len(ending) :])
                index[*folders, name].append(path)
                index[*folders, folded(path.stem)].append(path)
        matches = self._by_ending[len(ending)].get(tuple(map(folded, ending)), [])
        by_name = [path for path in matches if path.name == ending[-1]]
        return by_name or [path for path in matches if path.stem == ending[-1]] or matches


class _Match(NamedTuple):
    """The files that fit a cell equally well, and the number of names that they share with it."""

    files: list[Path]
    shared: int


def find_by_name(
    missing: Mapping[str, Origin], found: set[str], given: FileIndex, below: FileIndex
) -> dict[str, Path]:
    """The file of each of the `missing` cells that matches one. Raises `InputError` if a match is ambiguous.

    `found` holds the files that the manifest's other rows lead to. The folders that were `given` as sources
    are searched first, and then those `below` the manifest.
    """
    # Among rows that lead to their files, a namesake in a subfolder is a mask, a thumbnail or a reject.
    indexes = [given] if len(found) >= len(missing) else [given, below]
    claims: defaultdict[Path, list[tuple[int, str]]] = defaultdict(list)
    for cell, origin in missing.items():
        # Where other paths lead to their files, a path that does not is that of a deleted file.
        if found and len(path_names(cell)) > 1:
            continue
        match = _search(cell, indexes)
        if len(match.files) > 1:
            raise InputError(
                f'"{cell}" in {origin} could be {match.files[0]} or {match.files[1]}. Write more of its path '
                "in the row, or give the one folder that holds the listed files as a source too."
            )
        if match.files and str(match.files[0]) not in found:
            claims[match.files[0]].append((match.shared, cell))

    files: dict[str, Path] = {}
    for path, cells in claims.items():
        most = max(shared for shared, _ in cells)
        best = [cell for shared, cell in cells if shared == most]
        if rivals := [cell for cell in best if path_names(cell)[:-1] != path_names(best[0])[:-1]]:
            raise InputError(
                f'{path} could be "{best[0]}" in {missing[best[0]]} or "{rivals[0]}" in '
                f"{missing[rivals[0]]}. Write each file's own path in its row."
            )
        files |= dict.fromkeys(best, path)
    return files


def _search(cell: str, indexes: Sequence[FileIndex]) -> _Match:
    """The best match of the cell in the first index that has one. The first is that of the given folders."""
    text = cell.replace("\\", "/")
    given, search = indexes[0], _longest_ending
    if address := _LABEL_STUDIO_ADDRESS.fullmatch(text):
        endings = [path_names(unquote(address["local"] or address["upload"]))]
        if address["upload"] and endings[0]:
            endings.append((_UPLOAD_PREFIX.sub("", endings[0][-1]),))
    elif WEB_ADDRESS.match(text):
        indexes, endings = [given], [path_names(unquote(text.partition("?")[0]))]
    elif _ABSOLUTE.match(text):
        # Such a path may be on an unplugged disk, and copies that happen to lie nearby must not replace it.
        indexes = [] if os.path.isdir(os.path.dirname(text)) else [given]  # noqa: PTH112, PTH120
        endings = [path_names(text)]
    else:
        endings, search = [path_names(text)], _whole_ending
    matches = (search(names, index) for index in indexes for names in endings if names)
    return next((match for match in matches if match.files), _Match([], 0))


def _whole_ending(names: _Ending, index: FileIndex) -> _Match:
    """The files whose paths end in all of the names."""
    return _Match(index.ending_in(names), len(names))


def _longest_ending(names: _Ending, index: FileIndex) -> _Match:
    """The files whose paths end in the most of these names."""
    best = _Match([], 0)
    for length in range(1, len(names) + 1):
        if not (files := index.ending_in(names[-length:])):
            break
        best = _Match(files, length)
    return best


def path_names(text: str) -> _Ending:
    """The names of the folders and of the file in a path, without `.` and `..`."""
    return tuple(name for name in re.split(r"[/\\]", text) if name not in ("", ".", ".."))
