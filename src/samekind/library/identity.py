"""Which file is which, and which class, from one generation to the next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from samekind.collection import name_key

T = TypeVar("T")


def _ending(parts: int, path: Path) -> Hashable:
    return path.parts[-parts:]


# Enough parts for source/split/domain/class/file, in a project that has moved.
BY_ENDING: list[Callable[[Path], Hashable]] = [partial(_ending, parts) for parts in (5, 4, 3, 2)]
BY_PATH: list[Callable[[Path], Hashable]] = [
    lambda path: path,
    *BY_ENDING,
    lambda path: path.parent,
    lambda path: path.name,
    lambda path: None,
]
"""Ever looser likenesses, by which files of one content are told apart."""

_FEWEST_MERGED = 5
"""Fewer items that leave their class for an existing one were more likely corrected than merged."""
_MOST = 2 / 3
"""A class whose items part more evenly than this was split, and has no one new name."""


class Identified(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def path(self) -> Path: ...
    @property
    def digest(self) -> str: ...


def paired(
    old: Sequence[T], new: Sequence[T], keys: Iterable[Callable[[T], Hashable]]
) -> list[tuple[int, int]]:
    """Positions in `old` and `new`, each used once. Every key pairs, in order, what the earlier ones left."""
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


def inherited_ids(
    files: Sequence[tuple[Path, str]],
    previous: Sequence[Identified],
    reviewed: Iterable[Identified],
    next_id: int,
    content_of: Callable[[str], str] = str,
) -> tuple[list[int], int]:
    """An id for each path and digest, and the next unused one.

    Content comes before a path alone, or renumbering a folder would hand each id to the next file. A reviewed
    file that had left the library gets its id back, but only by content. `content_of` gives one digest for
    those that are known to be resaves of each other.
    """
    present = {item.id for item in previous}
    returning = [file for file in reviewed if file.id > 0 and file.id not in present]
    by_content = [partial(_with_content, key, content_of) for key in BY_PATH]
    ids: dict[int, int] = {}
    for known, keys in ((previous, by_content), (returning, by_content), (previous, [lambda file: file[0]])):
        taken, rows = set(ids.values()), [row for row in range(len(files)) if row not in ids]
        free = [one for one in known if one.id not in taken]
        pairs = paired([(one.path, one.digest) for one in free], [files[row] for row in rows], keys)
        ids |= {rows[new]: free[old].id for old, new in pairs}
    next_id = max([next_id, *(file.id + 1 for file in returning)])
    added = [row for row in range(len(files)) if row not in ids]
    ids |= {row: next_id + number for number, row in enumerate(added)}
    return [ids[row] for row in range(len(files))], next_id + len(added)


def _with_content(
    key: Callable[[Path], Hashable], content_of: Callable[[str], str], file: tuple[Path, str]
) -> Hashable:
    return key(file[0]), content_of(file[1])


def renamed_classes(
    filings: Iterable[tuple[str | None, str | None]], old_classes: Iterable[str], classes: Iterable[str]
) -> dict[str, str]:
    """By `name_key`: the classes that the sources have lost, whose items mostly bear one other label.

    `filings` holds items' earlier and present labels.
    """
    old_keys, keys = set(map(name_key, old_classes)), set(map(name_key, classes))
    successors: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for (old, new), count in Counter(filings).items():
        if old and name_key(old) not in keys:
            successors[name_key(old)][new] += count
    renamed = {}
    for old, labels in successors.items():
        # Files that were refiled in the same tidy-up do not count against a new name.
        fresh = Counter({name: n for name, n in labels.items() if name and name_key(name) not in old_keys})
        (name, count), *_ = (fresh if 2 * fresh.total() >= labels.total() else labels).most_common(1)
        is_renamed = name in fresh and count >= _MOST * fresh.total()
        if name and (is_renamed or count >= max(_FEWEST_MERGED, _MOST * labels.total())):
            renamed[old] = name
    return renamed
