"""Takes out the folder levels that are neither domain nor class, such as `train` and `images`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from typing import NamedTuple

from samekind.collection.folders.scanning import Levels
from samekind.collection.folders.split_folders import Subfolders, paired_splits, splits_beside_training
from samekind.collection.names import loose_key
from samekind.collection.splits import prevailing, split_named

_PLAIN_CONTAINERS = {"images", "imgs", "jpegimages", "labeled", "labelled", "unlabeled", "unlabelled"}
# Only where they hold 3D files: pictures of fashion models, or of arrow points, are a class.
_SHAPE_CONTAINERS = {
    *("mesh", "meshes", "model", "models", "3d", "3d models", "source", "files"),
    *("points", "pointcloud", "pointclouds", "point cloud", "point clouds"),
    *("obj", "stl", "ply", "gltf", "glb", "pcd"),
}

_Kinds = Mapping[Levels, Set[str]]


class Stripped(NamedTuple):
    levels: Levels
    dropped: Levels
    split: str | None


def is_neutral(name: str) -> bool:
    return loose_key(name) in _PLAIN_CONTAINERS or split_named(name) is not None


def is_container(name: str) -> bool:
    """Whether the name may say no more than what sort of files the folder holds."""
    return (key := loose_key(name)) in _PLAIN_CONTAINERS or key in _SHAPE_CONTAINERS


def strip_neutral_levels(kinds_by_folder: _Kinds) -> dict[Levels, Stripped]:
    subfolders: defaultdict[Levels, set[str]] = defaultdict(set)
    kinds_below: defaultdict[Levels, set[str]] = defaultdict(set)
    for levels, kinds in kinds_by_folder.items():
        for depth, name in enumerate(levels):
            subfolders[levels[:depth]].add(name)
            kinds_below[levels[: depth + 1]] |= kinds

    neutral = {folder for folder in kinds_below if is_neutral(folder[-1])}
    neutral |= _shape_containers(subfolders, kinds_below) | _divisions_by_kind(subfolders, kinds_below)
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

    def stripped(levels: Levels) -> Stripped:
        folders = [levels[: depth + 1] for depth in range(len(levels))]
        return Stripped(
            tuple(folder[-1] for folder in folders if folder not in neutral),
            tuple(folder[-1] for folder in folders if folder in neutral),
            prevailing(folder[-1] for folder in reversed(folders) if folder in splits),
        )

    return {levels: stripped(levels) for levels in kinds_by_folder}


def _shape_containers(subfolders: Subfolders, kinds_below: _Kinds) -> set[Levels]:
    """The folders like `meshes` that hold 3D files, but for those that stand among classes of 3D files."""
    containers = set()
    for parent, names in subfolders.items():
        shaped = [(*parent, name) for name in names if kinds_below[(*parent, name)] != {"image"}]
        named = [folder for folder in shaped if loose_key(folder[-1]) in _SHAPE_CONTAINERS]
        among_classes = sum(not is_neutral(folder[-1]) for folder in shaped) > len(named)
        containers |= {folder for folder in named if not among_classes or folder in subfolders}
    return containers


def _divisions_by_kind(subfolders: Subfolders, kinds_below: _Kinds) -> set[Levels]:
    """The last folders of `chair/photos` and `chair/cad`: one for each kind, alike in other classes."""
    divisions = set()
    for parent, names in subfolders.items():
        folders = [(*parent, name) for name in names]
        kinds = [kind for folder in folders for kind in kinds_below[folder]]
        if 1 < len(folders) == len(kinds) == len(set(kinds)) and not any(f in subfolders for f in folders):
            divisions.update(folders)

    def role(folder: Levels) -> tuple[int, str, frozenset[str]]:
        return len(folder), loose_key(folder[-1]), frozenset(kinds_below[folder])

    roles = Counter(map(role, divisions))
    # Some class may lack one of the kinds.
    return {folder for folder in kinds_below if folder not in subfolders and roles[role(folder)] > 1}


def _domains_named_like_containers(kinds_by_folder: _Kinds, neutral: set[Levels]) -> set[Levels]:
    """`images` and `meshes` where they hold the same classes as a folder like `scans` beside them."""
    contained: defaultdict[Levels, set[str]] = defaultdict(set)
    beside: defaultdict[Levels, set[str]] = defaultdict(set)
    for levels in kinds_by_folder:
        lower: str | None = None
        for depth in reversed(range(len(levels))):
            folder = levels[: depth + 1]
            if folder not in neutral:
                if lower:
                    beside[folder[:-1]].add(lower)
                lower = loose_key(folder[-1])
            elif lower and is_container(folder[-1]):
                contained[folder].add(lower)
    return {folder for folder, names in contained.items() if not names.isdisjoint(beside[folder[:-1]])}


def _classes_named_like_splits(subfolders: Subfolders, neutral: set[Levels]) -> set[Levels]:
    """The folders where `train` is the vehicle: it stands among classes, and holds none itself."""
    among_classes, alone = set(), set()
    for parent, names in subfolders.items():
        splits = {name: split for name in names if (split := split_named(name))}
        ordinary = sum((*parent, name) not in neutral for name in names) if splits else 0
        for name, split in splits.items():
            folder = (*parent, name)
            is_no_class = split == "test" and loose_key(name) != "evaluation"
            if is_no_class or any((*folder, lower) not in neutral for lower in subfolders.get(folder, ())):
                continue
            if ordinary >= len(splits):
                among_classes.add(folder)
            elif len(names) == 1:
                alone.add(folder)
    # A domain or a split may hold that one class and no other.
    known = {(len(folder), loose_key(folder[-1])) for folder in among_classes}
    return among_classes | {folder for folder in alone if (len(folder), loose_key(folder[-1])) in known}
