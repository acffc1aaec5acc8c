"""What a manifest's rows mean only when all of them are seen: a label of -1, and splits in the paths."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from samekind.collection.items import Item
from samekind.collection.neutral_levels import is_container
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


def splits_of_folders(items: Sequence[Item], paths: Iterable[Path], manifest: Path) -> dict[Path, str]:
    """For a manifest whose items all lie in split folders beside it, one of them for training.

    `paths` are all that it lists, missing files too.
    """
    top = manifest.parent.resolve().parts
    folders = {path: _folder_below(top, path.parts) for path in paths}
    names = [folders[item.path] for item in items]
    parts = set(map(split_named, set(names)))
    if None in parts or "train" not in parts or _are_classes(names, items):
        return {}
    splits = set(filter(split_named, set(folders.values())))
    return {path: name for path, name in folders.items() if name in splits}


def in_split(item: Item, split: str | None) -> Item:
    return replace(item, split=split, held_out=is_held_out(split))


def _folder_below(top: tuple[str, ...], path: tuple[str, ...]) -> str:
    """The first that is no mere container, as `images` is in `images/test`."""
    below = path[len(top) : -1] if path[: len(top)] == top else ()
    return next(filterfalse(is_container, below), "")


def _are_classes(names: Sequence[str], items: Sequence[Item]) -> bool:
    return all(item.label == name for item, name in zip(items, names, strict=True))
