"""Which item and which class a cell means, after a person and a spreadsheet have had it."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path

from samekind.collection import name_key
from samekind.collection.locating import Locator
from samekind.collection.names import folded
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.row_keys import RowKey, label_mark
from samekind.phrases import some_of

_DATE = re.compile(
    r"(?=.*\d)(?:[-\d/.: ]|[ap]m|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)+", re.I
)
"""Loosely: 1-2, 3/8, SEPT2, and the 02-Jan or 2026-01-02 00:00:00 that they become."""


class Finder:
    def __init__(self, entries: Sequence[Entry], folder: Path) -> None:
        """Relative paths start from `folder`."""
        self._locator = Locator(folder)
        self._by_path = {entry.path: entry for entry in entries}
        self._by_content: defaultdict[str, list[Entry]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_content[RowKey.of(entry).content].append(entry)
            self._by_name[folded(entry.path.name)].append(entry)

    def path(self, cell: str) -> Path:
        return self._locator.locate(cell)[0]

    def entry(self, cell: str, content: str = "") -> Entry:
        """`content` is an audit's mark of the file, which may have moved or been renamed since."""
        path, exists = self._locator.locate(cell)
        listed, copies = self._by_path.get(path), self._by_content.get(content, [])
        if listed and (listed in copies or not copies):
            return listed
        typed = [folded(part) for part in cell.replace("\\", "/").split("/") if part not in ("", ".")]
        if copies:
            longest = max(_shared_ending(entry, typed) for entry in copies)
            matches = [entry for entry in copies if _shared_ending(entry, typed) == longest]
        else:  # a bare name, or a path from within a source
            named = [] if exists or not typed else self._by_name.get(typed[-1], [])
            matches = [entry for entry in named if _shared_ending(entry, typed) == len(typed)]
        if len(matches) > 1:
            raise InputError(
                f"{cell} could be {some_of([str(e.path) for e in matches], 2, ' or ')}; give its whole path"
            )
        if not matches:
            raise InputError(
                f"{cell} is not in the library" + ("; if it is new, run `samekind update`" * exists)
            )
        return matches[0]


class ClassNames:
    def __init__(self, names: Iterable[str], allow_new: bool) -> None:
        self._by_key = {name_key(name): name for name in names}
        self._by_mark = {label_mark(name): name for name in ("", *self._by_key.values())}
        self._allow_new = allow_new

    def __contains__(self, cell: str) -> bool:
        return name_key(cell) in self._by_key

    def marked(self, mark: str) -> str | None:
        return self._by_mark.get(mark)

    def is_unedited(self, written: str, cell: str) -> bool:
        """Whether a cell is what samekind wrote there, or what a spreadsheet makes of that."""
        is_date = cell not in self and all(_DATE.fullmatch(text) for text in (written, cell))
        return name_key(written) == name_key(cell) or is_date or _may_have_become(written, cell)

    def meant_by(self, cell: str, written: str | None = None) -> str:
        if written and self.is_unedited(written, cell):
            return self.exactly(written)
        altered = [name for name in self._by_key.values() if _may_have_become(name, cell)]
        if len(altered) > 1:
            raise InputError(
                f'"{cell}" could be {some_of(altered, separator=" or ")}, since spreadsheets alter numbers; '
                f"write class:{altered[0]}"
            )
        return altered[0] if altered else self.exactly(cell)

    def exactly(self, cell: str) -> str:
        if not cell.strip():
            raise InputError("A label cannot be empty.")
        if cell in self or self._allow_new:
            return self._by_key.setdefault(name_key(cell), cell.strip())
        if close := difflib.get_close_matches(name_key(cell), self._by_key, n=1):
            hint = f'did you mean "{self._by_key[close[0]]}"?'
        elif any(map(str.isdigit, cell)):
            hint = "if a spreadsheet made a date of its name, write class:NAME."
        else:
            hint = "check its spelling."
        raise InputError(f'There is no class "{cell}"; {hint} --new-classes would add it.')


def _shared_ending(entry: Entry, typed: Sequence[str]) -> int:
    pairs = zip(reversed(entry.path.parts), reversed(typed), strict=False)
    alike = [folded(part) == other for part, other in pairs]
    return [*alike, False].index(False)


def _may_have_become(name: str, cell: str) -> bool:
    """A spreadsheet saves 007 as 7, 1.50 as 1,5 and 4006381333931 as 4.00638E+12."""
    if not cell[-1:].isdigit():
        return False
    try:
        exact, shown = Decimal(name), Decimal(cell.replace(",", "."))
        return (exact.quantize(shown) if "E" in cell.upper() else exact) == shown
    except InvalidOperation:
        return False
