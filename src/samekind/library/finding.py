"""Which item a row of someone's table is about."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from samekind.collection.manifests.locating import Locator
from samekind.collection.names import folded
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.matching import Contents
from samekind.library.row_keys import RowKey, path_mark
from samekind.phrases import some_of


class Departed(InputError):
    """The row is sound, but its file has left the library or changed since it was written."""


class Finder:
    def __init__(self, entries: Sequence[Entry], folder: Path, contents: Contents) -> None:
        """Relative paths start from `folder`."""
        self._entries, self._locator, self._contents = entries, Locator(folder), contents
        self._folders = {entry.path.parent.parent for entry in entries}
        self._by_id = {entry.id: entry for entry in entries}
        self._by_path = {entry.path: entry for entry in entries}
        self._by_marks: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_marks[entry.digest[:8], path_mark(str(entry.path))].append(entry)
        self._by_ending: dict[int, dict[tuple[str, ...], list[Entry]]] = {}

    def entry(self, cell: str, key: RowKey | None = None) -> Entry:
        if key is not None:
            return self._keyed(cell, key)
        path, exists = self._locator.locate(cell)
        if path in self._by_path:
            return self._by_path[path]
        matches = [] if exists else self._ending_in(cell)
        if len(matches) > 1:
            paths = some_of([str(entry.path) for entry in matches[:2]], separator=" or ")
            raise InputError(f"{cell} could be {paths}; give its whole path")
        if not matches:
            hint = "; if it is new, run `samekind update` first" if exists else ""
            raise InputError(f"{cell} is not in the library{hint}")
        return matches[0]

    def _keyed(self, cell: str, key: RowKey) -> Entry:
        if path_mark(cell) != key.path:
            raise InputError(f"the key is not that of {cell}; was one column sorted without the others?")
        if key.id == 0:
            raise InputError(
                f"{cell} was no item of the library when this table was written; correct it in its manifest"
            )
        path = self._locator.locate(cell)[0]
        # A table from another place has other paths, and perhaps other ids. Here, a namesake is just a copy.
        moved = [] if path.parent.parent in self._folders else self._by_marks[key.content, key.path]
        candidates = [
            entry
            for entry in (self._by_path.get(path), self._by_id.get(key.id), *moved)
            if entry and self._contents.has_had(entry.digest, key.content)
        ]
        if not candidates:
            raise Departed(cell)
        return max(candidates, key=lambda entry: _shared_ending(entry.path, path))

    def _ending_in(self, cell: str) -> list[Entry]:
        """For a bare name, or a path from within a source."""
        typed = tuple(folded(part) for part in cell.replace("\\", "/").split("/") if part not in ("", "."))
        if len(typed) not in self._by_ending:
            index = self._by_ending[len(typed)] = defaultdict(list)
            for entry in self._entries:
                index[tuple(map(folded, entry.path.parts[-len(typed) :]))].append(entry)
        return self._by_ending[len(typed)].get(typed, [])


def _shared_ending(one: Path, other: Path) -> int:
    """The number of parts at their ends that are the same."""
    pairs = zip(reversed(one.parts), reversed(other.parts), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
