"""Which file is which, from one generation to the next."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from samekind.library.reviews import Identified

_Key = Callable[[Path, str], Hashable]

# Content comes before a path alone, or renumbering a folder would hand each review to the next file.
_BY_CONTENT: list[_Key] = [
    lambda path, digest: (path, digest),
    lambda path, digest: (path.parts[-2:], digest),
    lambda path, digest: (path.name, digest),
    lambda path, digest: digest,
]


def inherited_ids(
    files: Sequence[tuple[Path, str]],
    previous: Sequence[Identified],
    reviewed: Sequence[Identified],
    next_id: int,
) -> tuple[list[int], int]:
    """An id for each path and digest, and the next unused one.

    A reviewed file that had left the library gets its id back, but only by content: its name may have passed
    to another file since.
    """
    present = {item.id for item in previous}
    departed = [file for file in reviewed if file.id not in present]
    passes = [(key, [*previous, *departed]) for key in _BY_CONTENT] + [(lambda path, _: path, list(previous))]
    ids: dict[int, int] = {}
    for key, candidates in passes:
        taken, free = set(ids.values()), defaultdict(list)
        for candidate in reversed(candidates):
            if candidate.id not in taken:
                free[key(candidate.path, candidate.digest)].append(candidate.id)
        for row, file in enumerate(files):
            if row not in ids and (matches := free.get(key(*file))):
                ids[row] = matches.pop()
    next_id = max([next_id, *(file.id + 1 for file in reviewed)])
    new = [row for row in range(len(files)) if row not in ids]
    ids |= {row: next_id + number for number, row in enumerate(new)}
    return [ids[row] for row in range(len(files))], next_id + len(new)
