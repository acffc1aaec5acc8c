"""One item from all the rows and folders that list a file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from samekind.collection.items import VALUE_SEPARATOR, Item
from samekind.collection.names import loose_key, name_key
from samekind.collection.splits import is_held_out, prevailing
from samekind.errors import InputError


class Place(NamedTuple):
    """Where a file was listed."""

    source: Path
    row: int | None = None

    def __str__(self) -> str:
        return str(self.source) if self.row is None else f"row {self.row} of {self.source}"


Mention = tuple[Item, Place]


def combined(mentions: Sequence[Mention]) -> Item:
    """Any of them may say what the others leave empty. Two products that share a picture are both kept."""
    items = [item for item, _ in mentions]
    if len(items) == 1:
        return items[0]
    names = dict.fromkeys(name for item in items for name in item.columns)
    split = prevailing(item.split for item in items)
    return replace(
        items[0],
        label=_agreed(mentions, "label", name_key),
        domain=_agreed(mentions, "domain", loose_key),
        object=_joined([item.object or "" for item in items], name_key) or None,
        split=split,
        held_out=is_held_out(split),
        columns={name: _joined([item.columns.get(name, "") for item in items], str) for name in names},
    )


def _agreed(mentions: Sequence[Mention], field: str, key: Callable[[str], str]) -> str | None:
    stated: list[tuple[str, Place]] = [(name, at) for item, at in mentions if (name := getattr(item, field))]
    if not stated:
        return None
    first, first_place = stated[0]
    for other, place in stated:
        if key(other) != key(first):
            raise InputError(
                f'{mentions[0][0].path} is listed twice with different {field}s: "{first}" in {first_place} '
                f'and "{other}" in {place}. Keep one of the two.'
            )
    return first


def _joined(cells: Sequence[str], key: Callable[[str], str]) -> str:
    distinct: dict[str, str] = {}
    for cell in filter(None, cells):
        distinct.setdefault(key(cell), cell)
    return VALUE_SEPARATOR.join(distinct.values())
