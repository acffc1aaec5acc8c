"""The place of each file in a clean collection: `[split/][domain/]class/file`.

Every name is valid on Windows, macOS and Linux, and no two in a folder are the same to any of them.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from samekind.collection import LIBRARY_MARKER, loose_key
from samekind.library.clean.choices import Choice
from samekind.library.clean.companions import companion_files

LABELS_FILE = "metadata.csv"
CHANGES_FILE = "changes.csv"

_UNLABELLED = "unlabelled"
_NO_SPLIT = "train"
"""The folder of the items without a split, where others have one. They are fitted as training items are."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|\A[. ]|[. ]\Z')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
_LONGEST_STEM = 200
"""In bytes. File systems allow a name 255, which leaves room for a number and a suffix."""
_LONGEST_SUFFIX = 12


class Placed(NamedTuple):
    """A kept item, with the places of its files relative to the exported folder."""

    choice: Choice
    place: PurePosixPath
    companions: dict[PurePosixPath, Path]
    """The source of each buffer, material and texture of a model, by its place."""


def place_files(kept: Sequence[Choice]) -> list[Placed]:
    """Give every kept item a place of its own."""
    entries = [choice.entry for choice in kept]
    has_splits = any(entry.split for entry in entries)
    has_domains = len({entry.domain for entry in entries}) > 1
    splits = _folder_names((entry.split or _NO_SPLIT for entry in entries), loose_key)
    domains = _folder_names((entry.domain for entry in entries), str)
    classes = _folder_names((choice.label for choice in kept if choice.label), str, _UNLABELLED)
    folders: defaultdict[PurePosixPath, _Folder] = defaultdict(_Folder)
    placed = []
    for choice in kept:
        entry = choice.entry
        folder = PurePosixPath(splits[entry.split or _NO_SPLIT] if has_splits else "")
        if has_domains:
            folder /= domains[entry.domain]
        folder /= classes[choice.label] if choice.label else _UNLABELLED
        place, companions = folders[folder].add_item(entry.path)
        placed.append(Placed(choice, folder / place, {folder / at: file for at, file in companions.items()}))
    return placed


def portable_name(name: str) -> str:
    """The name with `_` for whatever a file system would refuse, hide, or take for a path.

    >>> portable_name("AC/DC"), portable_name(".."), portable_name("nul.png")
    ('AC_DC', '__', '_nul.png')
    """
    name = _FORBIDDEN.sub("_", name)
    if len(name.encode()) > _LONGEST_STEM:
        suffix = PurePosixPath(name).suffix[:_LONGEST_SUFFIX]
        name = name.encode()[:_LONGEST_STEM].decode(errors="ignore").rstrip(". ") + suffix
    is_special = _WINDOWS_DEVICE.fullmatch(name) or name.startswith("~")  # a shell reads ~ as the home folder
    return f"_{name}" if is_special else name


class _Folder:
    """The names that are taken in one folder."""

    def __init__(self, *reserved: str) -> None:
        self._names = set(map(_key, (LIBRARY_MARKER, *reserved)))
        self._last_number: dict[str, int] = {}
        self._companions: dict[PurePosixPath, Path] = {}

    def add(self, stem: str, suffix: str = "") -> str:
        """Take this name or, if it is taken, the same with the next free number."""
        name, wanted = stem + suffix, _key(stem + suffix)
        while _key(name) in self._names:
            number = self._last_number[wanted] = self._last_number.get(wanted, 1) + 1
            name = f"{stem} ({number}){suffix}"
        self._names.add(_key(name))
        return name

    def add_item(self, path: Path) -> tuple[PurePosixPath, dict[PurePosixPath, Path]]:
        """The place of an item's file, and the source of each of its companions by place.

        A model names its companions, so they cannot be renamed. Unless they can lie beside it, the model gets
        a folder of its own.
        """
        name = PurePosixPath(portable_name(path.name))
        companions = companion_files(path)
        if all(map(self._has_room_for, companions.items())):
            self._companions |= companions
            self._names |= {_key(place.name) for place in companions}
            return PurePosixPath(self.add(name.stem, name.suffix)), companions
        # A reference such as `../textures/oak.png` needs as many folders above the model as it climbs.
        depth = max(place.parts.count("..") for place in companions)
        above = path.parent.parts[len(path.parent.parts) - depth :]
        top = self.add(portable_name(name.stem))
        places = {}
        for place, file in companions.items():
            climbs = place.parts.count("..")
            places[PurePosixPath(top, *above[: depth - climbs], *place.parts[climbs:])] = file
        return PurePosixPath(top, *above, name), places

    def _has_room_for(self, companion: tuple[PurePosixPath, Path]) -> bool:
        place, file = companion
        is_free = len(place.parts) == 1 and _key(place.name) not in self._names
        return is_free or self._companions.get(place) == file


def _folder_names(names: Iterable[str], key: Callable[[str], str], *reserved: str) -> Mapping[str, str]:
    """A folder's name for each of the names. Those with the same `key` share one."""
    folder = _Folder(LABELS_FILE, CHANGES_FILE, *reserved)
    by_key: dict[str, str] = {}
    # The names that need no change come first, so that they keep their spelling.
    distinct = sorted(set(names), key=lambda name: (portable_name(name) != name, name))
    for name in distinct:
        if key(name) not in by_key:
            by_key[key(name)] = folder.add(portable_name(name))
    return {name: by_key[key(name)] for name in distinct}


def _key(name: str) -> str:
    """A key that is equal for the names that any common file system takes to be the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).upper().casefold())
