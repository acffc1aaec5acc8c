"""Tells a folder that wraps one downloaded model, as in `chair/office_chair_3/scene.gltf`, from a class.

A "model parent" is a folder whose subfolders mostly wrap one model each: `chair` in this example.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from samekind.collection.folders.levels import Levels, folders_down_to
from samekind.collection.folders.scanning import FoundFile
from samekind.collection.generic_names import is_generic_stem, is_informative
from samekind.collection.names import loose_key


def find_model_folders(files: Mapping[Path, Sequence[FoundFile]]) -> dict[Path, set[Levels]]:
    """The folders of each source that are not classes, since they and most of their siblings wrap a model."""
    if all(file.kind == "image" for found in files.values() for file in found):
        return {source: set() for source in files}
    trees = {source: _Tree(found) for source, found in files.items()}
    parents_by_name: defaultdict[str, set[str]] = defaultdict(set)
    for tree in trees.values():
        for parent, names in tree.subfolders.items():
            for name in names:
                parents_by_name[loose_key(name)].add(tree.informative_name(parent))
    recurring = {name for name, parents in parents_by_name.items() if len(parents) > 1}
    model_parents = {source: tree.model_parents(recurring) for source, tree in trees.items()}
    classes = {name for source, tree in trees.items() for name in tree.classes_outside(model_parents[source])}

    def holds_classes(parent: Levels, names: set[str]) -> bool:
        """Whether the subfolders are classes after all: one CAD file each, named like classes elsewhere."""
        shared = (set(map(loose_key, names)) & classes) - set(map(loose_key, parent))
        return bool(shared) and 2 * len(shared) >= min(len(names), len(classes))

    return {
        source: {
            (*parent, name)
            for parent in model_parents[source]
            if not holds_classes(parent, tree.subfolders[parent])
            for name in tree.subfolders[parent]
        }
        for source, tree in trees.items()
    }


def without_model_folders(files: Sequence[FoundFile], folders: set[Levels]) -> list[FoundFile]:
    """The files, with the levels of those in a model's own folder cut back to that folder's parent."""

    @cache
    def above(levels: Levels) -> Levels:
        return next((folder[:-1] for folder in folders_down_to(levels) if folder in folders), levels)

    return [file._replace(levels=above(file.levels)) for file in files] if folders else list(files)


class _Tree:
    """The folders of one source, and the models that each of them holds."""

    def __init__(self, files: Sequence[FoundFile]) -> None:
        self._is_informative = cache(is_informative)
        self._with_files = {file.levels for file in files}
        self._with_files_below = Counter(chain.from_iterable(map(folders_down_to, self._with_files)))
        self.subfolders: defaultdict[Levels, set[str]] = defaultdict(set)
        for levels in self._with_files:
            for folder in self._informative_folders(levels):
                self.subfolders[folder[:-1]].add(folder[-1])

        # A model may come in several formats under one stem, and with a point cloud under another.
        self._models: defaultdict[Levels, set[tuple[str, str]]] = defaultdict(set)
        self._innermost: set[Levels] = set()
        for file in files:
            if file.kind != "image" and (folders := self._informative_folders(file.levels)):
                self._innermost.add(folders[-1])
                for folder in folders:
                    self._models[folder].add((file.kind, file.path.stem))
        self._above_innermost = {
            above for folder in self._innermost for above in folders_down_to(folder[:-1])
        }

    def informative_name(self, folder: Levels) -> str:
        """The `loose_key` of the innermost informative name on the way to the folder, or "" without one."""
        return next((loose_key(name) for name in reversed(folder) if self._is_informative(name)), "")

    def model_parents(self, recurring: set[str]) -> set[Levels]:
        """The folders whose subfolders mostly wrap one model each.

        `recurring` holds the names that are found under several parents, as those of classes are.
        """
        found = set()
        for parent, names in self.subfolders.items():
            single_models = [name for name in names if self._holds_one_model((*parent, name))]
            if 2 * len(single_models) <= len(names):
                continue
            # Taking the only branch of a source for a class would leave nothing to tell apart.
            has_peers = self._with_files_below[parent] < len(self._with_files)
            wrapping = sum(
                name.isdigit()
                or any(is_generic_stem(stem) for _, stem in self._models[(*parent, name)])
                or (has_peers and loose_key(name) not in recurring)
                for name in single_models
            )
            if 2 * wrapping > len(names):
                found.add(parent)
        # With no folder above that could be their class, the models' own folders stay the classes.
        classes = {parent for parent in found if self.informative_name(parent)}
        above_classes = {parent[:-1] for parent in classes}
        # Beside such classes, `train` is the vehicle and not the split.
        trains = {parent for parent in found if parent and loose_key(parent[-1]) == "train"}
        return classes | {parent for parent in trains if parent[:-1] in above_classes}

    def classes_outside(self, model_parents: set[Levels]) -> Iterator[str]:
        """Yields the informative name of each folder that holds files and lies in no model's own folder."""
        for levels in self._with_files:
            parents = {folder[:-1] for folder in self._informative_folders(levels)}
            if parents.isdisjoint(model_parents) and (name := self.informative_name(levels)):
                yield name

    def _informative_folders(self, levels: Levels) -> list[Levels]:
        """The folders on the way to this one that are neither containers nor splits, outermost first."""
        return [folder for folder in folders_down_to(levels) if self._is_informative(folder[-1])]

    def _holds_one_model(self, folder: Levels) -> bool:
        """Whether the folder holds one stem for each kind of 3D file, and no folder of other models."""
        if folder not in self._innermost or folder in self._above_innermost:
            return False
        return len(self._models[folder]) == len({kind for kind, _ in self._models[folder]})
