"""Finds the file that a manifest's cell names, even if the manifest was written on another system."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from samekind.collection.names import folded

# What follows is a path, a drive's letter or, after two slashes, a server's name.
_FILE_ADDRESS = re.compile(r"file:(?:/*(?=[a-z]:)|//(?:localhost)?(?=/))?", re.IGNORECASE)
# Windows' "Copy as path" adds quotation marks, and its dialogs add invisible ones for the writing direction.
_QUOTE_MARKS = "\"'“”‘’\u200b\u200e\u202a\u202c\ufeff"

_FEWEST_TO_LIST = 100
"""A folder is listed if this many cells lead into it. A listing costs a fifth of a `stat` for each file."""


class Locator:
    """Resolves the paths of a manifest against its folder. It caches folders, so a row costs one `stat`."""

    def __init__(self, base: Path) -> None:
        self._base = base.resolve()
        self._folders: dict[str, Path] = {}
        self._names_by_folder: dict[Path, dict[str, list[str]]] = {}

    def listed_files(self, cells: Iterable[str]) -> dict[str, str]:
        """The absolute path of each cell that is found just as it is spelt, by listing its folder.

        It is the path that `locate` gives. Cells that lead into a folder with few others are left out.
        """
        by_folder = defaultdict(list)
        for cell in cells:
            name = cell.replace("\\", "/").rpartition("/")[2]
            by_folder[cell.removesuffix(name)].append(name)
        found = {}
        for typed, names in by_folder.items():
            if len(names) >= _FEWEST_TO_LIST:
                with (
                    suppress(OSError, ValueError),
                    os.scandir(self._folder(typed.replace("\\", "/"))) as entries,
                ):
                    files = {entry.name: entry.path for entry in entries if entry.is_file()}
                    found.update({typed + name: files[name] for name in names if name in files})
        return found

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
        return self._folder(folder) / name

    def _folder(self, text: str) -> Path:
        if text not in self._folders:
            self._folders[text] = Path(os.path.realpath(self._base / text))
        return self._folders[text]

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
