"""Finds the folders that are known to be splits only from the folders beside them."""

from collections import Counter, defaultdict
from collections.abc import Set

from samekind.collection.folders.levels import Levels, Subfolders
from samekind.collection.names import loose_key
from samekind.collection.split_names import split_named, split_within

_MAX_OTHER_FOLDERS = 3
"""Beside more other folders than this, `train` is more likely the vehicle than the split."""


def paired_splits(subfolders: Subfolders) -> set[Levels]:
    """The sibling folders whose names differ only in a split's word, such as `seg_train` and `seg_test`."""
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
    """The folders of any name, such as `query`, that are splits because they stand beside a training split.

    Such a folder holds the same classes as the training split, or else recurs beside it inside several
    classes.
    """

    def classes_in(folder: Levels) -> set[str]:
        return {loose_key(name) for name in subfolders.get(folder, ()) if (*folder, name) not in neutral}

    found: set[Levels] = set()
    leaves = []
    for parent, names in subfolders.items():
        folders = [(*parent, name) for name in names]
        training = [folder for folder in folders if folder in neutral and split_named(folder[-1]) == "train"]
        others = [folder for folder in folders if folder not in neutral]
        if training and len(others) <= _MAX_OTHER_FOLDERS:
            trained = set().union(*map(classes_in, training))
            others = [folder for folder in others if loose_key(folder[-1]) not in trained]
            found.update(folder for folder in others if len(classes_in(folder) & trained) > 1)
            leaves += [folder for folder in others if not trained and folder not in subfolders]
    recurring = Counter(folder[-1] for folder in leaves)
    return found | {folder for folder in leaves if recurring[folder[-1]] > 1}
