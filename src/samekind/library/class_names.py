"""Which class a cell means, after a person and a spreadsheet have had it."""

import difflib
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from functools import cache

from samekind.collection import find_name, name_key
from samekind.errors import InputError
from samekind.library.row_keys import loose_mark, mark
from samekind.phrases import some_of

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_DATE = re.compile(rf"(?=.*\d)(?!-?[\d.]+$)(?:[-\d/.: ]|[ap]m|{_MONTH})+", re.IGNORECASE)
"""Loosely: 1-2, 3/8, SEPT2, and the 02-Jan or 2026-01-02 00:00:00 that they become. Not a plain number."""

_NAMED_CLASS = re.compile(r"class\s*:\s*(.+)", re.IGNORECASE | re.DOTALL)


class ClassNames:
    def __init__(self, names: Iterable[str], allow_new: bool, former: Mapping[str, str]) -> None:
        """`former` gives each renamed class's present name, by the `name_key` of its old one."""
        by_key = self._by_key = {name_key(name): name for name in names}
        self._former = {old: by_key[name_key(new)] for old, new in former.items() if name_key(new) in by_key}
        known = (self._former | by_key).items()
        # Older keys have loose marks.
        self._by_mark = {marking(key): name for marking in (loose_mark, mark) for key, name in known}
        self.passed_on = {mark(k): now for k, now in self._former.items() if by_key.get(k, now) != now}
        """By the mark of each name that has gone to another class: what its first class is called now."""
        self._allow_new, self._as_before = allow_new, False
        self._altered_to = cache(
            lambda cell: [name for name in by_key.values() if _may_have_become(name, cell)]
        )
        self._respelt = cache(lambda cell: find_name(cell, by_key.values()))
        self._nearest = cache(lambda cell: difflib.get_close_matches(name_key(cell), by_key, n=1))

    def __contains__(self, cell: str) -> bool:
        return name_key(cell) in self._by_key

    def read_as_before(self) -> None:
        """For a table that was written before names passed to other classes."""
        self._by_mark |= self.passed_on
        self._as_before = True

    def is_unedited(self, cell: str, written_mark: str) -> bool:
        """Whether a cell is what samekind wrote there, or what a spreadsheet makes of that."""
        written = self._by_mark.get(written_mark, "")
        is_date = cell not in self and all(_DATE.fullmatch(text) for text in (written, cell))
        return mark(cell) == written_mark or is_date or _may_have_become(written, cell)

    def marked(self, written_mark: str) -> str | None:
        """The class that a row's key records, if there still is one of that name."""
        return self._by_mark.get(written_mark)

    def meant_by(self, cell: str, written_mark: str = "") -> str:
        if written_mark in self._by_mark and self.is_unedited(cell, written_mark):
            return self._by_mark[written_mark]
        if cell not in self and (named := _NAMED_CLASS.fullmatch(cell)):
            return self.exactly(named[1])
        altered = self._altered_to(cell)
        if len(altered) > 1:
            raise InputError(
                f'"{cell}" could be {some_of(altered, separator=" or ")}, since spreadsheets alter numbers; '
                f"write class:{altered[0]}"
            )
        return altered[0] if altered else self.exactly(cell)

    def exactly(self, cell: str) -> str:
        if not cell.strip():
            raise InputError("A label cannot be empty.")
        if self._as_before and mark(cell) in self.passed_on:
            return self.passed_on[mark(cell)]
        if cell in self or self._allow_new:
            return self._by_key.setdefault(name_key(cell), cell.strip())
        if name_key(cell) in self._former:
            return self._former[name_key(cell)]
        if respelt := self._respelt(cell):
            return respelt
        if close := self._nearest(cell):
            hint = f'did you mean "{self._by_key[close[0]]}"?'
        elif _DATE.fullmatch(cell):
            hint = "if a spreadsheet made a date of its name, write class:NAME."
        else:
            hint = "check its spelling."
        raise InputError(f'There is no class "{cell}"; {hint} --new-classes would add it.')


def _may_have_become(name: str, cell: str) -> bool:
    """A spreadsheet saves 007 as 7, 1.50 as 1,5 and 4006381333931 as 4.00638E+12."""
    if not cell[-1:].isdigit():
        return False
    try:
        exact, shown = Decimal(name), Decimal(cell.replace(",", "."))
        return (exact.quantize(shown) if "E" in cell.upper() else exact) == shown
    except InvalidOperation:
        return False
