"""What a manifest's rows mean only when all of them are seen: a label of -1, and unstated splits."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from samekind.collection.folders.neutral_levels import is_container
from samekind.collection.items import Item, Listing
from samekind.collection.splits import is_held_out, split_named
from samekind.phrases import counted

_MINUS_ONE = re.compile(r"-1(?:\.0+)?")
_PLUS_ONE = re.compile(r"\+?1(?:\.0+)?")
_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def without_minus_one(items: list[Item], manifest: Path, notes: list[str]) -> list[Item]:
    """As in scikit-learn, -1 means unlabelled, unless it is plainly one of the classes."""
    labels = {item.label for item in items if item.label}
    marks = set(filter(_MINUS_ONE.fullmatch, labels))
    if not marks:
        return items
    others = labels - marks
    is_binary = bool(others) and all(map(_PLUS_ONE.fullmatch, others))
    is_scale = any(map(_NEGATIVE.fullmatch, others))
    if is_binary or is_scale or any(item.path.parent.name in marks for item in items):
        return items
    rows = counted(sum(item.label in marks for item in items), "row")
    notes.append(f"In {manifest}, the label -1 means unlabelled ({rows}). If it is a class, rename it.")
    return [replace(item, label=None) if item.label in marks else item for item in items]


def with_implied_splits(
    items: list[Item], listings: list[Listing], manifest: Path, notes: list[str]
) -> tuple[list[Item], list[Listing]]:
    """For a manifest that states none. The listings are all its rows, those of missing files too."""
    if column := _column_of_splits(items):
        notes.append(f'In {manifest}, "{column}" is the split.')
        of_items, of_rows = [one.columns[column] for one in items], [one.cells[column] for one in listings]
    else:
        top = manifest.parent.resolve().parts
        of_items = [_folder_below(top, item.path.parts) for item in items]
        parts = set(map(split_named, set(of_items)))
        if None in parts or "train" not in parts or _are_classes(of_items, items):
            return items, listings
        of_rows = [_folder_below(top, one.path.parts) if one.path else "" for one in listings]
    splits = set(filter(split_named, set(of_rows)))
    items = [in_split(item, name or None) for item, name in zip(items, of_items, strict=True)]
    return items, [
        replace(one, cells={**one.cells, "split": name}) if name in splits else one
        for one, name in zip(listings, of_rows, strict=True)
    ]


def in_split(item: Item, split: str | None) -> Item:
    return replace(item, split=split, held_out=is_held_out(split))


def _column_of_splits(items: Sequence[Item]) -> str | None:
    """A further column such as `subset`, which holds only splits, with training and test among them."""
    for column in items[0].columns if items else ():
        names = {item.columns[column] for item in items} - {""}
        if all(map(split_named, names)) and {"train", "test"} <= set(map(split_named, names)):
            return column
    return None


def _folder_below(top: tuple[str, ...], path: tuple[str, ...]) -> str:
    """The first that is no mere container, as `images` is in `images/test`."""
    below = path[len(top) : -1] if path[: len(top)] == top else ()
    return next(filterfalse(is_container, below), "")


def _are_classes(names: Sequence[str], items: Sequence[Item]) -> bool:
    return all(item.label == name for item, name in zip(items, names, strict=True))
