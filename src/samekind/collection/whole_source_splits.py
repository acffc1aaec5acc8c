"""Finds the sources that are one split as a whole, as in `fit data/train data/test`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from samekind.collection.folders.levels import Levels, levels_of
from samekind.collection.generic_names import is_container
from samekind.collection.manifests.frame_files import base_of
from samekind.collection.manifests.parquet_files import name_without_shard
from samekind.collection.split_names import is_held_out, is_known, prevailing_split, split_named, split_within


def whole_source_splits(
    folders: Sequence[Path], manifests: Sequence[Path], notes: list[str]
) -> dict[Path, str]:
    """The split of each source whose path names one, as it is spelt there.

    If every source would be held out, none is: a folder called `test` that holds them all is somebody's
    trial.
    """
    paths = {folder: levels_of(folder) for folder in folders}
    paths |= {
        manifest: (*levels_of(base_of(manifest)), name_without_shard(manifest)) for manifest in manifests
    }
    names_by_depth = zip(*(levels[:-1] for levels in paths.values()), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, names_by_depth)))
    distinct_levels = {source: levels[shared:] for source, levels in paths.items()}
    has_training = any(split_named(levels[0]) == "train" for levels in distinct_levels.values() if levels)
    # Among folders, `train_station` is as likely a domain or a class.
    names_training = has_training or any(split_within(one.stem)[0] == "train" for one in manifests)
    counterparts: defaultdict[Levels, set[Levels]] = defaultdict(set)
    for levels in distinct_levels.values():
        counterparts[_without_splits(levels)].add(levels)

    splits = {}
    for source, levels in distinct_levels.items():
        depth = 2 if source in manifests else 1  # a manifest's own name, and its folder's
        names = [
            *filter(split_named, _last_names(levels, depth)),
            *_splits_that_differ(levels, counterparts[_without_splits(levels)]),
            *filter(split_named, levels[:1] if has_training else ()),
            *(_name_with_split_word(levels) if names_training else ()),
            *(name for name in _last_names(paths[source], depth) if split_named(name) in ("train", "val")),
        ]
        if split := prevailing_split(names):
            splits[source] = split
    if all(is_held_out(splits.get(source)) for source in paths):
        return {}
    notes.extend(_notes_on_unnamed_splits(distinct_levels, splits))
    return splits


def _last_names(levels: Levels, count: int) -> list[str]:
    """The last `count` names of the path that are not containers, innermost first."""
    return [name for name in reversed(levels) if not is_container(name)][:count]


def _name_with_split_word(levels: Levels) -> list[str]:
    """The last name if it holds a split's word, as `test_public` does, and no name in the path is a split.

    The last name of `train/test_tube` is a class, and is not returned.
    """
    if any(map(split_named, levels)):
        return []
    return [name for name in levels[-1:] if is_known(name) and split_within(name)[0]]


def _splits_that_differ(levels: Levels, counterparts: set[Levels]) -> list[str]:
    """The names of splits in the path that its counterparts lack: `office_test` beside `office_train`."""
    in_all = set(levels).intersection(*counterparts)
    return [name for name in reversed(levels) if name not in in_all and split_within(name)[0]]


def _without_splits(levels: Levels) -> Levels:
    """The path without containers and the words of splits, which is equal for the splits of one data set."""
    rests = (split_within(name)[1] for name in levels if not is_container(name))
    return tuple(filter(None, rests))


def _notes_on_unnamed_splits(distinct_levels: dict[Path, Levels], splits: dict[Path, str]) -> list[str]:
    """A note for each source that lies beside a training split, and may be another split or a domain."""
    trained = [distinct_levels[source] for source, split in splits.items() if split_named(split) == "train"]
    return [
        f"{source} is fitted, like the training split beside it. If it is a test split, leave it out."
        for source, levels in distinct_levels.items()
        if source not in splits and any(_differ_in_split_alone(one, levels) for one in trained)
    ]


def _differ_in_split_alone(training: Levels, other: Levels) -> bool:
    """Whether the two paths are equal except where the training path has the name of a split."""
    return len(training) == len(other) and all(
        mine == theirs or split_named(mine) for mine, theirs in zip(training, other, strict=True)
    )
