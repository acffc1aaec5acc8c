"""Pairing earlier files with present ones, by ever looser likenesses of their paths."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def _last_parts(count: int, path: Path) -> Hashable:
    return path.parts[-count:]


# Enough parts for source/split/domain/class/file, in a project that has moved.
PATH_SUFFIX_KEYS: list[Callable[[Path], Hashable]] = [partial(_last_parts, parts) for parts in (5, 4, 3, 2)]
PATH_KEYS: list[Callable[[Path], Hashable]] = [
    lambda path: path,
    *PATH_SUFFIX_KEYS,
    lambda path: path.parent,
    lambda path: path.name,
    lambda path: None,
]
"""Keys that tell files of one content apart, from the whole path down to a key that all paths share."""


def paired(
    old: Sequence[T], new: Sequence[T], keys: Iterable[Callable[[T], Hashable]]
) -> list[tuple[int, int]]:
    """Pairs of positions in `old` and `new`, in which each position occurs at most once.

    Each key in turn pairs the elements that it finds equal, among those that the earlier keys left unpaired.
    """
    pairs: dict[int, int] = {}
    unpaired = list(range(len(new)))
    for key in keys:
        if not unpaired or len(pairs) == len(old):
            break
        free = defaultdict(list)
        for position in reversed(range(len(old))):
            if position not in pairs:
                free[key(old[position])].append(position)
        left = []
        for position in unpaired:
            if matches := free.get(key(new[position])):
                pairs[matches.pop()] = position
            else:
                left.append(position)
        unpaired = left
    return list(pairs.items())


def shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    """The number of leading parts that two paths have in common."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
