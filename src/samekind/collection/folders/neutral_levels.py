"""Finds the neutral levels of a tree of folders, which are neither domain nor class, such as `images`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from typing import NamedTuple

from samekind.collection.folders.levels import Levels, Subfolders, folders_down_to
from samekind.collection.folders.sibling_splits import paired_splits, splits_beside_training
from samekind.collection.generic_names import SHAPE_CONTAINERS, is_container, is_neutral
from samekind.collection.names import loose_key
from samekind.collection.split_names import prevailing_split, split_named

_KindsByFolder = Mapping[Levels, Set[str]]


class StrippedPath(NamedTuple):
    """A folder's levels without the neutral ones, the names that were dropped, and the split among them."""

    levels: Levels
    dropped: Levels
    split: str | None


def strip_neutral_levels(kinds_by_folder: _KindsByFolder) -> dict[Levels, StrippedPath]:
    """The stripped path of each folder. `kinds_by_folder` gives the kinds of the files directly in each."""
    subfolders: defaultdict[Levels, set[str]] = defaultdict(set)
    kinds_below: defaultdict[Levels, set[str]] = defaultdict(set)
    for levels, kinds in kinds_by_folder.items():
        for folder in folders_down_to(levels):
            subfolders[folder[:-1]].add(folder[-1])
            kinds_below[folder] |= kinds

    neutral = {folder for folder in kinds_below if is_neutral(folder[-1])}
    neutral |= _shape_containers(subfolders, kinds_below) | _folders_by_kind(subfolders, kinds_below)
    neutral -= _classes_named_like_splits(subfolders, neutral)
    neutral -= _domains_named_like_containers(kinds_by_folder, neutral)
    splits = {folder for folder in neutral if split_named(folder[-1])} | paired_splits(subfolders)
    splits |= splits_beside_training(subfolders, neutral | splits)
    neutral |= splits
    # Unpacking photos.zip into a folder of its own gives photos/photos.
    neutral |= {
        (*parent, parent[-1])
        for parent, names in subfolders.items()
        if parent and names == {parent[-1]} and split_named(parent[-1]) is None
    }

    def stripped(levels: Levels) -> StrippedPath:
        folders = folders_down_to(levels)
        return StrippedPath(
            tuple(folder[-1] for folder in folders if folder not in neutral),
            tuple(folder[-1] for folder in folders if folder in neutral),
            prevailing_split(folder[-1] for folder in reversed(folders) if folder in splits),
        )

    return {levels: stripped(levels) for levels in kinds_by_folder}


def _shape_containers(subfolders: Subfolders, kinds_below: _KindsByFolder) -> set[Levels]:
    """The folders like `meshes` that hold 3D files, except those that stand among classes of 3D files."""
    containers = set()
    for parent, names in subfolders.items():
        with_shapes = [(*parent, name) for name in names if kinds_below[(*parent, name)] != {"image"}]
        named = [folder for folder in with_shapes if loose_key(folder[-1]) in SHAPE_CONTAINERS]
        among_classes = sum(not is_neutral(folder[-1]) for folder in with_shapes) > len(named)
        containers |= {folder for folder in named if not among_classes or folder in subfolders}
    return containers


def _folders_by_kind(subfolders: Subfolders, kinds_below: _KindsByFolder) -> set[Levels]:
    """The innermost folders that divide several classes by kind, such as `chair/photos` and `chair/cad`."""
    divisions = set()
    for parent, names in subfolders.items():
        folders = [(*parent, name) for name in names]
        kinds = [kind for folder in folders for kind in kinds_below[folder]]
        has_one_kind_each = len(folders) == len(kinds) == len(set(kinds))
        if len(folders) > 1 and has_one_kind_each and not any(folder in subfolders for folder in folders):
            divisions.update(folders)

    def signature(folder: Levels) -> tuple[int, str, frozenset[str]]:
        return len(folder), loose_key(folder[-1]), frozenset(kinds_below[folder])

    signatures = Counter(map(signature, divisions))
    # Some class may lack one of the kinds.
    return {
        folder for folder in kinds_below if folder not in subfolders and signatures[signature(folder)] > 1
    }


def _domains_named_like_containers(kinds_by_folder: _KindsByFolder, neutral: set[Levels]) -> set[Levels]:
    """The folders like `images` that are domains, since a folder beside them holds the same classes."""
    contained: defaultdict[Levels, set[str]] = defaultdict(set)
    beside: defaultdict[Levels, set[str]] = defaultdict(set)
    for levels in kinds_by_folder:
        lower: str | None = None
        for folder in reversed(folders_down_to(levels)):
            if folder not in neutral:
                if lower:
                    beside[folder[:-1]].add(lower)
                lower = loose_key(folder[-1])
            elif lower and is_container(folder[-1]):
                contained[folder].add(lower)
    return {folder for folder, names in contained.items() if not names.isdisjoint(beside[folder[:-1]])}


def _classes_named_like_splits(subfolders: Subfolders, neutral: set[Levels]) -> set[Levels]:
    """The folders like `train` that are classes, since they stand among classes and hold none themselves."""
    among_classes, alone = set(), set()
    for parent, names in subfolders.items():
        splits = list(filter(split_named, names))
        ordinary = sum((*parent, name) not in neutral for name in names) if splits else 0
        for name in splits:
            folder = (*parent, name)
            is_no_class = split_named(name) == "test" and loose_key(name) != "evaluation"
            if is_no_class or any((*folder, lower) not in neutral for lower in subfolders.get(folder, ())):
                continue
            if ordinary >= len(splits):
                among_classes.add(folder)
            elif len(names) == 1:
                alone.add(folder)
    # A domain or a split may hold that one class and no other.
    known = {(len(folder), loose_key(folder[-1])) for folder in among_classes}
    return among_classes | {folder for folder in alone if (len(folder), loose_key(folder[-1])) in known}
