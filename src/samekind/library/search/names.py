"""Finding items by typing a file name, an object or a value of a column."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePath, PureWindowsPath

import numpy as np

from samekind.arrays import Bools, Ints
from samekind.collection import find_name
from samekind.formats import image_files, is_shape
from samekind.library.search.filters import further_columns
from samekind.library.store.catalogue import Entry
from samekind.library.store.columns import Column, columns_of, words_of
from samekind.library.store.snapshot import Snapshot

FILE_NAME = "file name"
_OBJECT = "object"

# How closely a value matches the typed text. A closer match ranks first.
_PART = 1
_ALIKE = 2
_SAME = 3

_SHORTEST_CODE = 3
"""A shorter text, such as 12, stands inside too many values to mean any of them."""
_LEAST_SHARE_OF_WORDS = 0.5
"""Ordinary words match a longer value only if they are this share of its words."""


@dataclass(frozen=True)
class NameMatches:
    """The items that a typed text names, as arrays by position."""

    closeness: Ints
    """How closely each item's best value matches, from 1 to 3, or 0 if none does."""
    titles: list[str]
    """The titles of the columns that were searched. The last stands for the files' names."""
    columns: Ints
    """The index in `titles` of the column that holds each item's best value."""
    is_identifier: bool
    """Whether the text is a file's name or a code such as `A-17`, and so has no meaning as words."""

    @property
    def mask(self) -> Bools:
        return self.closeness > 0

    def matched(self, position: int, entry: Entry) -> tuple[str, str]:
        """The title of the column in which the item matched, and its value there."""
        number = self.columns[position]
        if number == len(self.titles) - 1:  # a hidden column may have this title too
            return FILE_NAME, entry.path.name
        title = self.titles[number]
        return title, (entry.object or "") if title == _OBJECT else entry.columns[title]


def class_named(snapshot: Snapshot, text: str) -> str | None:
    """The one class whose name the text is, even if it is typed without its accents or separators."""
    classes = snapshot.items.classes
    if (named := find_name(text, classes)) is not None or not classes or not words_of(text):
        return named
    alike = Column.of(classes).alike(text)
    return classes[alike[0]] if len(alike) == 1 else None


def find_names(snapshot: Snapshot, text: str, only: Collection[str] | None = None) -> NameMatches:
    """The items, test items included, whose file name, object or further columns match the text.

    With `only`, no further columns but those are searched, and a typed path counts by its last part alone.
    """
    items, stored = snapshot.items, columns_of(snapshot.generation.catalogue)
    text = text.strip()
    path = PureWindowsPath(text)  # it takes both sorts of slash
    is_file = path.suffix.lower() in image_files.SUFFIXES or is_shape(Path(path.name))
    columns = {_OBJECT: stored.objects, **further_columns(snapshot, only)}
    by_title = {title: _closeness(column, text, True)[column.codes] for title, column in columns.items()}
    stems = stored.file_stems
    by_name = _closeness(stems, path.stem if is_file else text, in_part=not is_file)[stems.codes]
    if is_file:
        by_name = _narrowed_to_path(snapshot, by_name, path if only is None else PureWindowsPath(path.name))
    titles = [*by_title, FILE_NAME]
    closeness, best = np.zeros_like(by_name), np.zeros_like(by_name)
    for number, in_column in enumerate([*by_title.values(), by_name]):
        best[in_column > closeness] = number
        np.maximum(closeness, in_column, out=closeness)
    if (named := class_named(snapshot, text)) is not None:
        # A file called after its class says no more than its label does, which may be wrong.
        closeness[(closeness == _PART) | (items.suggested != items.classes.index(named))] = 0
    is_serial = " " not in text and sum(map(str.isdigit, text)) > 1 and _is_code(text)  # but not mp3
    return NameMatches(closeness, titles, best, is_file or is_serial)


def _closeness(column: Column, text: str, in_part: bool) -> Ints:
    """How closely each of the column's distinct values matches the text."""
    closeness = np.zeros(len(column.values), dtype=np.int64)
    if not (words := words_of(text)):
        return closeness
    if in_part and _is_code(text):
        closeness[column.containing(text)] = _PART
    elif in_part and len(words) > 1:
        longer = column.containing(text)
        closeness[longer[len(words) >= _LEAST_SHARE_OF_WORDS * column.word_counts[longer]]] = _PART
    for index in column.alike(text):
        closeness[index] = _SAME if column.values[index].strip() == text else _ALIKE
    return closeness


def _is_code(text: str) -> bool:
    """Whether the text is like `AB-17` or `DIN 912 M4`, and unlike `2 chairs`: no long word, or no space."""
    if not any(character.isdigit() for character in text) or len("".join(words_of(text))) < _SHORTEST_CODE:
        return False
    return " " not in text or not any(word.isalpha() and len(word) > 3 for word in words_of(text))


def _narrowed_to_path(snapshot: Snapshot, closeness: Ints, typed: PurePath) -> Ints:
    """Of the files with the typed stem, those whose paths end as the typed one does, if there are any."""
    ending = [part.casefold() for part in typed.parts if part != typed.anchor]
    narrowed = np.zeros_like(closeness)
    for position in np.flatnonzero(closeness).tolist():
        parts = snapshot.generation.catalogue.entry(position).path.parts
        if [part.casefold() for part in parts[-len(ending) :]] == ending:
            narrowed[position] = closeness[position]
    return narrowed if narrowed.any() else closeness
