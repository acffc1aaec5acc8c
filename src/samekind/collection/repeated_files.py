"""Merges the rows and folders that list the same file into one item."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from samekind.collection.items import Item
from samekind.collection.names import loose_key, name_key
from samekind.collection.split_names import is_held_out, prevailing_split
from samekind.collection.votes import DISAGREEMENT_COLUMN, Tally, tally
from samekind.errors import InputError

_VALUE_SEPARATOR = " | "
"""The separator between the different objects, or cells of a column, that the rows of one file give."""


class Origin(NamedTuple):
    """The source that lists a file and, for a manifest, the number of the row and the annotator it names."""

    source: Path
    row: int | None = None
    annotator: str | None = None

    def __str__(self) -> str:
        return str(self.source) if self.row is None else f"row {self.row} of {self.source}"


Mention = tuple[Item, Origin]
"""One listing of a file: the item as that source describes it, and where it stands."""


def merge_mentions(mentions: Sequence[Mention]) -> Item:
    """One item from all the mentions of a file, in which each fills in what the others leave empty.

    Domains must agree, and so must labels, except that those of named annotators are votes. Different objects
    and cells are all kept, as for two products that share a picture.
    """
    if len(mentions) == 1:
        return mentions[0][0]
    items = [item for item, _ in mentions]
    path = items[0].path
    names = dict.fromkeys(name for item in items for name in item.columns)
    split = prevailing_split(item.split for item in items)
    columns = {name: _joined_cells([item.columns.get(name, "") for item in items], str) for name in names}
    labels = [(item.label, origin) for item, origin in mentions]
    if votes := _tally_of(path, labels):
        winner = next(origin for label, origin in labels if label == votes.label)
        labels = [(votes.label, winner), *(one for one in labels if not one[1].annotator)]
        if votes.disagreement:
            columns[DISAGREEMENT_COLUMN] = votes.disagreement
    return replace(
        items[0],
        label=_agreed_name(path, "labels", labels, name_key),
        votes=votes.votes if votes else (),
        domain=_agreed_name(path, "domains", [(item.domain, origin) for item, origin in mentions], loose_key),
        object=_joined_cells([item.object or "" for item in items], name_key) or None,
        split=split,
        held_out=is_held_out(split),
        columns=columns,
    )


def _tally_of(path: Path, labels: list[tuple[str | None, Origin]]) -> Tally | None:
    """The votes on the file, or None unless several annotators have labelled it. Each has one vote."""
    by_annotator: defaultdict[str, list[tuple[str | None, Origin]]] = defaultdict(list)
    for label, origin in labels:
        if label and origin.annotator:
            by_annotator[origin.annotator].append((label, origin))
    if len(by_annotator) < 2:
        return None
    return tally(
        {name: str(_agreed_name(path, "labels", own, name_key)) for name, own in by_annotator.items()}
    )


def _agreed_name(
    path: Path, plural: str, names: list[tuple[str | None, Origin]], key: Callable[[str], str]
) -> str | None:
    """The first name that is stated for the file. Raises `InputError` if another one has a different key."""
    stated = [(name, origin) for name, origin in names if name]
    if not stated:
        return None
    first, first_origin = stated[0]
    for other, origin in stated:
        if key(other) != key(first):
            raise InputError(
                f'{path} is listed twice with different {plural}: "{first}" in {first_origin} '
                f'and "{other}" in {origin}. Keep one of the two.'
                + (_advice_on_labels(first_origin, origin) if plural == "labels" else "")
            )
    return first


def _advice_on_labels(first: Origin, second: Origin) -> str:
    """What else may be meant where these two give one file different labels."""
    if first.row is None or second.row is None:
        return " If the folders are not classes, pass --layout '*'."
    if first.annotator and second.annotator:
        return f" Several labels from one annotator ({first.annotator}) are not supported."
    return (
        " Several labels for one item are not supported. If they are different people's votes, name those "
        'in a column "annotator".'
    )


def _joined_cells(cells: Sequence[str], key: Callable[[str], str]) -> str:
    """The filled cells that differ by `key`, joined into one text in their order."""
    distinct: dict[str, str] = {}
    for cell in filter(None, cells):
        distinct.setdefault(key(cell), cell)
    return _VALUE_SEPARATOR.join(distinct.values())
