"""Tells a folder that wraps one downloaded model from a class: `chair/office_chair_3/scene.gltf`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from samekind.collection.folders.neutral_levels import is_container
from samekind.collection.folders.scanning import FoundFile, Levels
from samekind.collection.names import loose_key
from samekind.collection.splits import split_named

_STOCK_STEMS = {
    *("scene", "model", "mesh", "scan", "points", "pointcloud", "point cloud", "untitled"),
    *("model normalized", "normalized model", "raw model", "textured", "textured mesh"),
}


def is_stock_stem(stem: str) -> bool:
    """Whether exporters give every model this name, so that only its folder tells it from the next."""
    return loose_key(stem) in _STOCK_STEMS


def find_model_folders(files: Mapping[Path, Sequence[FoundFile]]) -> dict[Path, set[Levels]]:
    """Each source's folders that are no classes, since they and most of their siblings hold one model."""
    if all(file.kind == "image" for found in files.values() for file in found):
        return {source: set() for source in files}
    trees = {source: _Tree(found) for source, found in files.items()}
    parents_by_name: defaultdict[str, set[str]] = defaultdict(set)
    for tree in trees.values():
        for parent, names in tree.subfolders.items():
            for name in names:
                parents_by_name[loose_key(name)].add(tree.telling_name(parent))
    recurring = {name for name, parents in parents_by_name.items() if len(parents) > 1}
    shelves = {source: tree.shelves(recurring) for source, tree in trees.items()}
    classes = {name for source, tree in trees.items() for name in tree.classes_outside(shelves[source])}

    def holds_classes(shelf: Levels, names: set[str]) -> bool:
        # One CAD file for each class, beside that class's photos or scans.
        shared = (set(map(loose_key, names)) & classes) - set(map(loose_key, shelf))
        return bool(shared) and 2 * len(shared) >= min(len(names), len(classes))

    return {
        source: {
            (*shelf, name)
            for shelf in shelves[source]
            if not holds_classes(shelf, tree.subfolders[shelf])
            for name in tree.subfolders[shelf]
        }
        for source, tree in trees.items()
    }


def out_of_model_folders(files: Sequence[FoundFile], folders: set[Levels]) -> list[FoundFile]:
    """The files as if those in a model's folder lay beside that folder."""

    @cache
    def above(levels: Levels) -> Levels:
        return next((folder[:-1] for folder in _down_to(levels) if folder in folders), levels)

    return [file._replace(levels=above(file.levels)) for file in files] if folders else list(files)


class _Tree:
    """The folders of one source. A shelf is one whose subfolders mostly hold one model each."""

    def __init__(self, files: Sequence[FoundFile]) -> None:
        self._tells = cache(lambda name: not is_container(name) and split_named(name) is None)
        self._filled = {file.levels for file in files}
        self._filled_below = Counter(folder for levels in self._filled for folder in _down_to(levels))
        self.subfolders: defaultdict[Levels, set[str]] = defaultdict(set)
        for levels in self._filled:
            for folder in _down_to(levels):
                if self._tells(folder[-1]):
                    self.subfolders[folder[:-1]].add(folder[-1])

        # A model may come in several formats under one stem, and with a point cloud under another.
        self._models: defaultdict[Levels, set[tuple[str, str]]] = defaultdict(set)
        self._homes: set[Levels] = set()
        for file in files:
            if file.kind != "image" and (folders := [f for f in _down_to(file.levels) if self._tells(f[-1])]):
                self._homes.add(folders[-1])
                for folder in folders:
                    self._models[folder].add((file.kind, file.path.stem))
        self._groups = {folder for home in self._homes for folder in _down_to(home[:-1])}

    def telling_name(self, folder: Levels) -> str:
        return next((loose_key(name) for name in reversed(folder) if self._tells(name)), "")

    def shelves(self, recurring: set[str]) -> set[Levels]:
        """`recurring` holds the names found under several parents, as those of classes are."""
        found = set()
        for parent, names in self.subfolders.items():
            singles = [name for name in names if self._holds_one_model((*parent, name))]
            if 2 * len(singles) <= len(names):
                continue
            # Taking the only branch of a source for a class would leave nothing to tell apart.
            has_peers = self._filled_below[parent] < len(self._filled)
            wrapping = sum(
                name.isdigit()
                or any(is_stock_stem(stem) for _, stem in self._models[(*parent, name)])
                or (has_peers and loose_key(name) not in recurring)
                for name in singles
            )
            if 2 * wrapping > len(names):
                found.add(parent)
        # With no folder above that could be their class, the models' own folders stay the classes.
        shelves = {shelf for shelf in found if self.telling_name(shelf)}
        beside_shelves = {shelf[:-1] for shelf in shelves}
        vehicles = {s for s in found if s and loose_key(s[-1]) == "train" and s[:-1] in beside_shelves}
        return shelves | vehicles

    def classes_outside(self, shelves: set[Levels]) -> Iterator[str]:
        for levels in self._filled:
            on_shelf = any(f[:-1] in shelves and self._tells(f[-1]) for f in _down_to(levels))
            if not on_shelf and (name := self.telling_name(levels)):
                yield name

    def _holds_one_model(self, folder: Levels) -> bool:
        if folder not in self._homes or folder in self._groups:
            return False
        return len(self._models[folder]) == len({kind for kind, _ in self._models[folder]})


def _down_to(levels: Levels) -> Iterator[Levels]:
    return (levels[:depth] for depth in range(1, len(levels) + 1))
