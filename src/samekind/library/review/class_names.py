"""Finding the class that a cell means, after a person has typed it or a spreadsheet has altered it."""

import difflib
import re
from decimal import Decimal, InvalidOperation
from functools import cache

from samekind.collection import find_name, name_key
from samekind.errors import InputError
from samekind.library.review.row_keys import label_hash, loose_hash
from samekind.library.store.generation import Generation
from samekind.phrases import some_of

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_DATE = re.compile(rf"(?=.*\d)(?!-?[\d.]+$)(?:[-\d/.: ]|[ap]m|{_MONTH})+", re.IGNORECASE)
"""Matches what a spreadsheet takes for a date (1-2, 3/8, SEPT2) or makes of one (02-Jan), but no number."""

_NAMED_CLASS = re.compile(r"class\s*:\s*(.+)", re.IGNORECASE | re.DOTALL)


class ClassNames:
    """A library's classes, found by their present names, their former names or the hashes in row keys."""

    def __init__(self, generation: Generation, allow_new: bool) -> None:
        by_key = self._by_key = {name_key(name): name for name in generation.class_names()}
        former = generation.matched.former_names().items()
        self._former = {old: by_key[name_key(new)] for old, new in former if name_key(new) in by_key}
        known = (self._former | by_key).items()
        # Older row keys hold loose hashes.
        self._by_hash = {hash_of(key): name for hash_of in (loose_hash, label_hash) for key, name in known}
        self.reused_names = {label_hash(k): to for k, to in self._former.items() if by_key.get(k, to) != to}
        """By the hash of each name that has passed to another class: the present name of its first class."""
        self._allow_new = allow_new
        self._has_earlier_meanings = False
        self._altered_to = cache(lambda cell: [n for n in by_key.values() if _may_have_become(n, cell)])
        self._respelt = cache(lambda cell: find_name(cell, by_key.values()))
        self._nearest = cache(lambda cell: difflib.get_close_matches(name_key(cell), by_key, n=1))

    def __contains__(self, cell: str) -> bool:
        return name_key(cell) in self._by_key

    def use_earlier_meanings(self) -> None:
        """Read each reused name as its first class, for a sheet that was written before it was reused."""
        self._by_hash |= self.reused_names
        self._has_earlier_meanings = True

    def is_unedited(self, cell: str, written_hash: str) -> bool:
        """Whether a cell is what samekind wrote there, or what a spreadsheet makes of that."""
        written = self._by_hash.get(written_hash, "")
        is_date = cell not in self and all(_DATE.fullmatch(text) for text in (written, cell))
        return label_hash(cell) == written_hash or is_date or _may_have_become(written, cell)

    def with_hash(self, written_hash: str) -> str | None:
        """The class whose name has this hash in a row's key, or None if there is none any more."""
        return self._by_hash.get(written_hash)

    def meant_by(self, cell: str, written_hash: str = "") -> str:
        """The class that a sheet's cell means, allowing for what spreadsheets do to numbers and dates."""
        if written_hash in self._by_hash and self.is_unedited(cell, written_hash):
            return self._by_hash[written_hash]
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
        """The class of this name. An unknown name raises `InputError`, unless new classes are allowed."""
        if not cell.strip():
            raise InputError("A label cannot be empty.")
        if self._has_earlier_meanings and label_hash(cell) in self.reused_names:
            return self.reused_names[label_hash(cell)]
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
    """Whether a spreadsheet may have saved the name as this cell: 007 as 7, or 1.50 as 1,5.

    It also saves 4006381333931 as 4.00638E+12.
    """
    if not cell[-1:].isdigit():
        return False
    try:
        exact, shown = Decimal(name), Decimal(cell.replace(",", "."))
        return (exact.quantize(shown) if "E" in cell.upper() else exact) == shown
    except InvalidOperation:
        return False
