"""The sources that are a split as a whole, as in `fit data/train data/test` or `fit train.csv test.csv`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from samekind.collection.folders.neutral_levels import is_container
from samekind.collection.folders.scanning import Levels, levels_of
from samekind.collection.splits import is_held_out, is_known, prevailing, split_named, split_within


def source_splits(folders: Sequence[Path], manifests: Sequence[Path], notes: list[str]) -> dict[Path, str]:
    """Each split as it is spelt in the source's path.

    A folder called `test` that holds all the sources is somebody's trial, and holding it out would leave
    nothing.
    """
    paths = {folder: levels_of(folder) for folder in folders}
    paths |= {manifest: (*levels_of(manifest.parent), manifest.stem) for manifest in manifests}
    above = zip(*(levels[:-1] for levels in paths.values()), strict=False)
    shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, above))
    own = {source: levels[shared:] for source, levels in paths.items()}
    has_training = any(split_named(levels[0]) == "train" for levels in own.values() if levels)
    # Among folders, `train_station` is as likely a domain or a class.
    names_training = has_training or any(split_within(one.stem)[0] == "train" for one in manifests)
    counterparts: defaultdict[Levels, set[Levels]] = defaultdict(set)
    for levels in own.values():
        counterparts[_without_splits(levels)].add(levels)

    splits = {}
    for source, levels in own.items():
        depth = 2 if source in manifests else 1  # a manifest's own name, and its folder's
        names = [
            *filter(split_named, _last(levels, depth)),
            *_splits_that_differ(levels, counterparts[_without_splits(levels)]),
            *filter(split_named, levels[:1] if has_training else ()),
            *(_mentioned(levels) if names_training else ()),
            *(name for name in _last(paths[source], depth) if split_named(name) in ("train", "val")),
        ]
        if split := prevailing(names):
            splits[source] = split
    if all(is_held_out(splits.get(source)) for source in paths):
        return {}
    notes.extend(_unnamed_beside_training(own, splits))
    return splits


def _last(levels: Levels, count: int) -> list[str]:
    return [name for name in reversed(levels) if not is_container(name)][:count]


def _mentioned(levels: Levels) -> list[str]:
    """`test_public`, but not the class in `train/test_tube`."""
    if any(map(split_named, levels)):
        return []
    return [name for name in levels[-1:] if is_known(name) and split_within(name)[0]]


def _splits_that_differ(levels: Levels, counterparts: set[Levels]) -> list[str]:
    """`office_test`, if a path that is otherwise the same has `office_train`."""
    in_all = set(levels).intersection(*counterparts)
    return [name for name in reversed(levels) if name not in in_all and split_within(name)[0]]


def _without_splits(levels: Levels) -> Levels:
    rests = (split_within(name)[1] for name in levels if not is_container(name))
    return tuple(filter(None, rests))


def _unnamed_beside_training(own: dict[Path, Levels], splits: dict[Path, str]) -> list[str]:
    """A source named beside `train` may be another split, or as well another domain."""
    trained = [own[source] for source, split in splits.items() if split_named(split) == "train"]
    return [
        f"{source} is fitted, like the training split beside it. If it is a test split, leave it out."
        for source, levels in own.items()
        if source not in splits and any(_differ_in_split_alone(one, levels) for one in trained)
    ]


def _differ_in_split_alone(training: Levels, other: Levels) -> bool:
    return len(training) == len(other) and all(
        mine == theirs or split_named(mine) for mine, theirs in zip(training, other, strict=True)
    )
