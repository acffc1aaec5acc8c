"""Which items are held out: by a random draw, or by lists of files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from samekind.collection import Item, loose_key
from samekind.errors import InputError
from samekind.formats import kind_of

_TEST_SHARE = 0.2


def split_at_random(items: Sequence[Item], seed: int) -> list[Item]:
    """Hold out a fifth of each class in each domain. The items of an instance or an object stay together."""

    def group_of(item: Item) -> str:
        return item.columns.get("instance") or item.object or str(item.path)

    strata = {group_of(item): (item.domain, item.label) for item in items}
    groups = defaultdict(list)
    for name, stratum in sorted(strata.items()):
        groups[stratum].append(name)
    random, test = np.random.default_rng(seed), set()
    for names in groups.values():
        count = max(round(_TEST_SHARE * len(names)), 1) if len(names) > 1 else 0
        test.update(random.permutation(names)[:count].tolist())
    return [replace(item, held_out=group_of(item) in test) for item in items]


def split_by_lists(items: Sequence[Item], folder: Path) -> list[Item]:
    """Split by text files of `path label` lines, named with `train` or `test`. Unlisted items are left out.

    A path is matched by its class folder and file name, and by its domain, which the list's name may hold.
    """
    by_ending = defaultdict(list)
    for item in items:
        by_ending[item.path.parts[-2:]].append(item)
    chosen = {}
    for file in sorted(path for path in folder.glob("*.txt") if "train" in path.stem or "test" in path.stem):
        for line in filter(None, map(str.strip, file.read_text(encoding="utf-8-sig").splitlines())):
            listed = (line if kind_of(Path(line)) else line.rsplit(maxsplit=1)[0]).replace("\\", "/")
            parts = PurePosixPath(listed).parts
            named = {_squeezed(part) for part in (*parts, re.sub("[-_ ]?(train|test)[-_ ]?", "", file.stem))}
            matches = by_ending[parts[-2:]]
            matches = [item for item in matches if _squeezed(item.domain or "") in named] or matches
            if len(matches) != 1:
                raise InputError(f"{file} lists {listed}, which is not one file of the data.")
            chosen[matches[0].path] = "test" in file.stem
    if set(chosen.values()) != {True, False}:
        raise InputError(f"{folder} must hold lists such as amazon_train.txt and amazon_test.txt.")
    return [replace(item, held_out=chosen[item.path]) for item in items if item.path in chosen]


def _squeezed(text: str) -> str:
    return loose_key(text).replace(" ", "")
