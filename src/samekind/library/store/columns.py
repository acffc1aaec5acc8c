"""The items' file names, objects, splits and manifest columns, in a form that is quick to filter and search.

Each column is dictionary-encoded: a test runs once on each distinct value, and one gather spreads its result
over the items.
"""

import json
import os
import re
import unicodedata
import weakref
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from samekind.arrays import Bools, Doubles, Ints
from samekind.library.store.catalogue import Catalogue
from samekind.library.store.stored_items import LabelColumn

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]\d{1,3})?", re.ASCII)
"""A number as spreadsheets save one. An exponent needs its sign, since `12E3` is more often a code."""

_ACCENTS = re.compile("[\u0300-\u036f]")
# A point, comma or slash between digits is part of a number, so 4.5 is not 45. The line break parts values.
_SEPARATORS = re.compile(r"(?:(?!(?<=\d)[.,/]\d)[^\w\n]|_)+")


class Column:
    """One text for each item. `codes` gives each item's index in the distinct `values`, and "" is no value.

    >>> column = Column.of(["4.50", "", "12", "4.50"])
    >>> column.values, column.codes.tolist(), column.numbers.tolist()
    (['4.50', '', '12'], [0, 1, 2, 0], [4.5, nan, 12.0])
    """

    def __init__(self, values: list[str], codes: Ints) -> None:
        self.values = values
        self.codes = codes

    @classmethod
    def of(cls, cells: Sequence[str | None]) -> "Column":
        spellings, codes = LabelColumn.of([cell or "" for cell in cells])
        return cls([spelling or "" for spelling in spellings], codes)

    @cached_property
    def numbers(self) -> Doubles:
        """Each distinct value as a number, or NaN if it is not one."""
        texts = (value.strip() for value in self.values)
        return np.array([float(text) if NUMBER.fullmatch(text) else np.nan for text in texts])

    @cached_property
    def filled(self) -> Bools:
        """A mask of the distinct values that are not blank."""
        return np.array([bool(value.strip()) for value in self.values], dtype=bool)

    def alike(self, text: str) -> Ints:
        """The indices of the values that equal the text, but for case, accents and separators.

        >>> Column.of(["AB-17", "ab 170", "Ab17"]).alike("ab_17").tolist()
        [0, 2]
        """
        return self._lines_with(f"\n {_spelt_anyhow(text)}(?= \n)")

    def containing(self, text: str) -> Ints:
        """The indices of the values in which the text stands as whole words, compared as in `alike`.

        >>> Column.of(["AB-17 front", "AB-170"]).containing("ab17").tolist()
        [0]
        """
        return self._lines_with(f" {_spelt_anyhow(text)}(?= )")

    def _lines_with(self, pattern: str) -> Ints:
        lines, starts = self._lines
        found = [match.start() for match in re.finditer(pattern, lines)]
        return np.unique(starts.searchsorted(found, side="right") - 1)

    @cached_property
    def _lines(self) -> tuple[str, Ints]:
        """One text to scan, with a line for each value's words, and the index at which each line starts."""
        joined = "\n".join(value.replace("\n", " ") for value in self.values)
        lines = [f"\n {line.strip()} " for line in _plain(joined).split("\n")]
        return "".join(lines) + "\n", np.cumsum([0, *map(len, lines)])


class Columns:
    """The columns of one catalogue. Each is read once, when it is first needed."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    @cached_property
    def further(self) -> dict[str, Column]:
        """The manifests' further columns, by title."""
        texts, row_of_item = LabelColumn.of(self._catalogue.column("columns"))
        rows = [json.loads(text or "{}") for text in texts]
        titles = dict.fromkeys(title for row in rows for title in row)
        by_row = {title: Column.of([row.get(title) for row in rows]) for title in titles}
        return {title: Column(one.values, one.codes[row_of_item]) for title, one in by_row.items()}

    @cached_property
    def objects(self) -> Column:
        return Column.of(self._catalogue.column("object"))

    @cached_property
    def splits(self) -> Column:
        if self._catalogue.is_format_1:  # it has the splits only in the sources' rows
            return Column.of([entry.split for entry in self._catalogue.entries()])
        return Column.of(self._catalogue.column("split"))

    @cached_property
    def file_stems(self) -> Column:
        """The files' names without their suffixes."""
        names = (os.fsdecode(path).rpartition(os.sep)[2] for path in self._catalogue.column("path"))
        return Column.of([name.rpartition(".")[0] or name for name in names])


_COLUMNS = weakref.WeakKeyDictionary[Catalogue, Columns]()


def columns_of(catalogue: Catalogue) -> Columns:
    """The catalogue's columns, which are kept for as long as the catalogue is."""
    return _COLUMNS.setdefault(catalogue, Columns(weakref.proxy(catalogue)))


def words_of(text: str) -> list[str]:
    """The words of the text, in lower case and without accents.

    >>> words_of("Crème_Fraîche, 2.5 dl")
    ['creme', 'fraiche', '2.5', 'dl']
    """
    return _plain(text).split()


def _plain(text: str) -> str:
    """The text in lower case and without accents, with one space for each run of separators."""
    return _SEPARATORS.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold())


def _spelt_anyhow(text: str) -> str:
    """A pattern for the text's letters and digits, with or without a space between any two."""
    return " ?".join(map(re.escape, "".join(words_of(text))))
