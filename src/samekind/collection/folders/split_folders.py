"""Folders that are splits not by their own names, but by those of the folders beside them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set

from samekind.collection.folders.scanning import Levels
from samekind.collection.names import loose_key
from samekind.collection.splits import split_named, split_within

Subfolders = Mapping[Levels, set[str]]

_MOST_UNKNOWN = 3
"""Among more folders than this, `train` is more likely the vehicle."""


def paired_splits(subfolders: Subfolders) -> set[Levels]:
    """`seg_train` and `seg_test`: siblings whose names differ only in the part that they mention."""
    parts: defaultdict[tuple[Levels, str], dict[str, str]] = defaultdict(dict)
    for parent, names in subfolders.items():
        for name in names:
            part, rest = split_within(name)
            if part and rest:
                parts[parent, rest][name] = part
    return {
        (*parent, name)
        for (parent, _), named in parts.items()
        if {"train"} < set(named.values())
        for name in named
    }


def splits_beside_training(subfolders: Subfolders, neutral: Set[Levels]) -> set[Levels]:
    """`query` with the classes of the `train` beside it, or beside `train` and `val` in several classes."""

    def classes_in(folder: Levels) -> set[str]:
        return {loose_key(name) for name in subfolders.get(folder, ()) if (*folder, name) not in neutral}

    found: set[Levels] = set()
    leaves = []
    for parent, names in subfolders.items():
        folders = [(*parent, name) for name in names]
        training = [f for f in folders if f in neutral and split_named(f[-1]) == "train"]
        others = [folder for folder in folders if folder not in neutral]
        if training and len(others) <= _MOST_UNKNOWN:
            trained = set().union(*map(classes_in, training))
            others = [folder for folder in others if loose_key(folder[-1]) not in trained]
            found.update(folder for folder in others if len(classes_in(folder) & trained) > 1)
            leaves += [folder for folder in others if not trained and folder not in subfolders]
    recurring = Counter(folder[-1] for folder in leaves)
    return found | {folder for folder in leaves if recurring[folder[-1]] > 1}
