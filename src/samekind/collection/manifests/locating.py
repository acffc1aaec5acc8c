"""Finds the file that a manifest's cell names, though the manifest was written on another system."""

import os
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

from samekind.collection.names import folded

# What follows is a path, a drive's letter or, after two slashes, a server's name.
_FILE_ADDRESS = re.compile(r"file:(?:/*(?=[a-z]:)|//(?:localhost)?(?=/))?", re.IGNORECASE)
# Windows' "Copy as path" adds quotation marks, and its dialogs add invisible ones for the writing direction.
_WRAPPING = "\"'“”‘’\u200b\u200e\u202a\u202c\ufeff"


class Locator:
    """Remembers folders, so that a row costs one look at the disk."""

    def __init__(self, base: Path) -> None:
        self._base = base.resolve()
        self._folders: dict[str, Path] = {}
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def locate(self, cell: str) -> tuple[Path, bool]:
        """The absolute path, with links resolved in its folders only, and whether a file is there."""
        if (address := _FILE_ADDRESS.match(cell)) and "%00" not in cell:
            cell = unquote(cell[address.end() :])
        # A backslash is nearly always Windows' separator, but elsewhere it can be part of a name.
        path = self._absolute(cell.replace("\\", "/"))
        if _is_file(path):
            return path, True
        if "\\" in cell and _is_file(literal := self._absolute(cell)):
            return literal, True
        if (respelled := self._respelled(path)) and _is_file(respelled):
            return respelled.parent.resolve() / respelled.name, True
        if (meant := os.path.expanduser(cell.strip(_WRAPPING))) != cell:  # noqa: PTH111 (never raises)
            return self.locate(meant)
        return path, False

    def _absolute(self, text: str) -> Path:
        folder, name = os.path.split(text)
        if folder not in self._folders:
            self._folders[folder] = Path(os.path.realpath(self._base / folder))
        return self._folders[folder] / name

    def _respelled(self, path: Path) -> Path | None:
        """The one path on the disk that differs only as Windows and macOS allow: in case or accents' form."""
        if os.path.lexists(path):
            return path
        if path.parent == path or (folder := self._respelled(path.parent)) is None:
            return None
        if os.path.lexists(folder / path.name):
            return folder / path.name
        names = self._listing(folder).get(folded(path.name), [])
        return folder / names[0] if len(names) == 1 else None

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = defaultdict[str, list[str]](list)
            try:
                for entry in folder.iterdir():
                    listing[folded(entry.name)].append(entry.name)
            except OSError:
                pass  # then nothing in it is found, and the row is reported as missing
        return self._listings[folder]


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a name too long or a closed folder)
