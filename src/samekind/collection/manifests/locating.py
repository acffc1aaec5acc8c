"""Finds the file that a manifest's cell names, even if the manifest was written on another system."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from samekind.collection.names import folded

# What follows is a path, a drive's letter or, after two slashes, a server's name.
_FILE_ADDRESS = re.compile(r"file:(?:/*(?=[a-z]:)|//(?:localhost)?(?=/))?", re.IGNORECASE)
# Windows' "Copy as path" adds quotation marks, and its dialogs add invisible ones for the writing direction.
_QUOTE_MARKS = "\"'“”‘’\u200b\u200e\u202a\u202c\ufeff"


class Locator:
    """Resolves the paths of a manifest against its folder. It caches folders, so a row costs one `stat`."""

    def __init__(self, base: Path) -> None:
        self._base = base.resolve()
        self._folders: dict[str, Path] = {}
        self._names_by_folder: dict[Path, dict[str, list[str]]] = {}

    def locate(self, cell: str) -> tuple[Path, bool]:
        """The absolute path that the cell names, and whether a file is there.

        Links are resolved in the path's folders, but not in the file's own name.
        """
        if (address := _FILE_ADDRESS.match(cell)) and "%00" not in cell:
            cell = unquote(cell[address.end() :])
        # A backslash is nearly always Windows' separator, but elsewhere it can be part of a name.
        path = self._absolute(cell.replace("\\", "/"))
        if _is_file(path):
            return path, True
        if "\\" in cell and _is_file(literal := self._absolute(cell)):
            return literal, True
        if (found := self._ignoring_case(path)) and _is_file(found):
            return found.parent.resolve() / found.name, True
        if (unquoted := os.path.expanduser(cell.strip(_QUOTE_MARKS))) != cell:  # noqa: PTH111 (never raises)
            return self.locate(unquoted)
        return path, False

    def _absolute(self, text: str) -> Path:
        folder, name = os.path.split(text)
        if folder not in self._folders:
            self._folders[folder] = Path(os.path.realpath(self._base / folder))
        return self._folders[folder] / name

    def _ignoring_case(self, path: Path) -> Path | None:
        """The only existing path that equals this one but for case and Unicode form, or else None."""
        if os.path.lexists(path):
            return path
        if path.parent == path or (folder := self._ignoring_case(path.parent)) is None:
            return None
        if os.path.lexists(folder / path.name):
            return folder / path.name
        names = self._names_in(folder).get(folded(path.name), [])
        return folder / names[0] if len(names) == 1 else None

    def _names_in(self, folder: Path) -> dict[str, list[str]]:
        """The names in the folder, by their `folded` form. A folder that cannot be listed has none."""
        if folder not in self._names_by_folder:
            names = self._names_by_folder[folder] = defaultdict[str, list[str]](list)
            with suppress(OSError):
                for entry in folder.iterdir():
                    names[folded(entry.name)].append(entry.name)
        return self._names_by_folder[folder]


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a name too long or a closed folder)
