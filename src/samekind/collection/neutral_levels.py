"""Takes out the folder levels that are neither domain nor class, such as `train` and `images`."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from samekind.collection.names import name_key
from samekind.collection.scanning import Levels
from samekind.collection.splits import split_named

_PLAIN_CONTAINERS = {"images", "imgs", "jpegimages", "labeled", "labelled", "unlabeled", "unlabelled"}


class Stripped(NamedTuple):
    levels: Levels
    dropped: Levels
    held_out: bool


def is_neutral(name: str) -> bool:
    return name_key(name) in _PLAIN_CONTAINERS or split_named(name) is not None


def strip_neutral_levels(folders: Collection[Levels]) -> dict[Levels, Stripped]:
    subfolders: defaultdict[Levels, set[str]] = defaultdict(set)
    for levels in folders:
        for depth, name in enumerate(levels):
            subfolders[levels[:depth]].add(name)
    classes = _classes_named_like_splits(subfolders)

    def says_nothing(parent: Levels, name: str) -> bool:
        # Unpacking photos.zip into a folder of its own gives photos/photos.
        unpacked = parent[-1:] == (name,) and len(subfolders[parent]) == 1
        return (*parent, name) not in classes and (unpacked or is_neutral(name))

    return {
        levels: Stripped(
            tuple(name for depth, name in enumerate(levels) if not says_nothing(levels[:depth], name)),
            tuple(name for depth, name in enumerate(levels) if says_nothing(levels[:depth], name)),
            held_out=any(split_named(name) == "test" for name in levels),
        )
        for levels in folders
    }


def _classes_named_like_splits(subfolders: dict[Levels, set[str]]) -> set[Levels]:
    """The folders where `train` is the vehicle: it stands among classes, and holds none itself."""
    among_classes, alone = set(), set()
    for parent, names in subfolders.items():
        splits = {name: split for name in names if (split := split_named(name))}
        ordinary = sum(not is_neutral(name) for name in names) if splits else 0
        for name, split in splits.items():
            folder = (*parent, name)
            if split == "test" or not all(map(is_neutral, subfolders.get(folder, ()))):
                continue
            if ordinary >= len(splits):
                among_classes.add(folder)
            elif len(names) == 1:
                alone.add(folder)
    # A domain or a split may hold that one class and no other.
    known = {(len(folder), name_key(folder[-1])) for folder in among_classes}
    return among_classes | {folder for folder in alone if (len(folder), name_key(folder[-1])) in known}
