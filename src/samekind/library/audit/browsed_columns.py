"""The columns and orders that only browsing needs. Each is worked out once, when first needed."""

import re
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Bools, Doubles, Ints
from samekind.library.audit.leaks import cross_splits
from samekind.library.store.catalogue import Catalogue
from samekind.library.store.columns import Column, columns_of
from samekind.library.store.snapshot import OpenGeneration, Snapshot
from samekind.library.store.stored_items import StoredItems

_DIGITS = re.compile(r"[0-9]+")
_LONGEST_NUMBER = 20
"""Runs of digits are padded to this length, so that as text they sort like numbers."""
_MOST_VALUES = 50


class BrowsedColumns:
    """Arrays by position, and orders of the positions, which no review changes."""

    def __init__(self, catalogue: Catalogue, stored: StoredItems) -> None:
        self._catalogue = catalogue
        self._stored = stored
        self._commonest: dict[Column, list[str]] = {}
        self._by_column: dict[tuple[Column, bool], Ints] = {}

    @cached_property
    def listed_across_splits(self) -> Bools:
        return np.array(self._catalogue.column("listed_across_splits"), dtype=bool)

    @cached_property
    def split_purposes(self) -> Ints:
        """A number for each item, which it shares with the items whose splits serve the same purpose."""
        splits = columns_of(self._catalogue).splits
        names = [name or None for name in splits.values]
        firsts = [
            next(n for n, other in enumerate(names) if not cross_splits([name, other])) for name in names
        ]
        return np.array(firsts, dtype=np.int64)[splits.codes]

    @cached_property
    def added_lately(self) -> Bools:
        """A mask of the items that joined the library last. It is empty if all joined together."""
        is_last = self._added == self._added.max()
        return np.zeros_like(is_last) if is_last.all() else np.asarray(is_last)

    @cached_property
    def newest_first(self) -> Ints:
        return np.argsort(-self._added, kind="stable")

    @cached_property
    def copies_together(self) -> Ints:
        """All positions by duplicate group, and then those of the items that have no duplicate."""
        groups = self._stored.duplicate_groups
        return np.lexsort((groups, groups == 0))

    def commonest(self, column: Column) -> list[str]:
        """A few dozen of a column's values, the most frequent first."""
        if column not in self._commonest:
            ordered = np.argsort(-np.bincount(column.codes), kind="stable")
            self._commonest[column] = [
                column.values[n] for n in ordered[column.filled[ordered]][:_MOST_VALUES]
            ]
        return self._commonest[column]

    def by_column(self, column: Column, descending: bool = False) -> Ints:
        """All positions in the order of a column: its numbers, then its texts, and always its blanks last."""
        if (column, descending) not in self._by_column:
            texts = [_padded(value.strip().casefold()) for value in column.values]
            by_text = np.array(sorted(range(len(texts)), key=texts.__getitem__), dtype=np.int64)
            numbers = -column.numbers if descending else column.numbers
            by_text = by_text[::-1] if descending else by_text
            # A text's number is NaN, which sorts last.
            ordered = by_text[np.lexsort((numbers[by_text], ~column.filled[by_text]))]
            ranks = np.argsort(ordered)
            self._by_column[column, descending] = np.argsort(ranks[column.codes], kind="stable")
        return self._by_column[column, descending]

    @cached_property
    def _added(self) -> Doubles:
        """When each item joined the library, in seconds since 1970, or 0 if that was not recorded."""
        return np.array([seconds or 0.0 for seconds in self._catalogue.column("added")])


_by_generation: WeakKeyDictionary[OpenGeneration, BrowsedColumns] = WeakKeyDictionary()


def browsed_columns(snapshot: Snapshot) -> BrowsedColumns:
    """The columns of the snapshot's generation, which are kept for as long as that is open."""
    columns = BrowsedColumns(snapshot.generation.catalogue, snapshot.opened.stored)
    return _by_generation.setdefault(snapshot.opened, columns)


def _padded(text: str) -> str:
    """The text in a form in which `part2` sorts before `part10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(_LONGEST_NUMBER), text)
