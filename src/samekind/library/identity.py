"""Which file is which, and which class, from one generation to the next."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from samekind.collection import Item, name_key
from samekind.library.catalogue import Entry
from samekind.library.reviews import Identified, ReviewedFile

_Key = Callable[[Path, str], Hashable]

# Content comes before a path alone, or renumbering a folder would hand each review to the next file.
_BY_CONTENT: list[_Key] = [
    lambda path, digest: (path, digest),
    lambda path, digest: (path.parts[-2:], digest),
    lambda path, digest: (path.parent, digest),
    lambda path, digest: (path.name, digest),
    lambda path, digest: digest,
]

_FEWEST_MERGED = 5
"""Fewer items that leave their class for an existing one were more likely corrected than merged."""


def inherited_ids(
    files: Sequence[tuple[Path, str]],
    previous: Sequence[Identified],
    reviewed: Sequence[ReviewedFile],
    next_id: int,
) -> tuple[list[int], int]:
    """An id for each path and digest, and the next unused one.

    A reviewed file that had left the library gets its id back, but only by content: its name may have passed
    to another file since.
    """
    present = {item.id for item in previous}
    known: list[Identified] = [*previous, *(file for file in reviewed if file.id not in present)]
    passes = [(key, known) for key in _BY_CONTENT] + [(lambda path, _: path, list(previous))]
    ids: dict[int, int] = {}
    for key, candidates in passes:
        taken, free = set(ids.values()), defaultdict(list)
        for candidate in reversed(candidates):
            if candidate.id not in taken:
                free[key(candidate.path, candidate.digest)].append(candidate.id)
        for row, file in enumerate(files):
            if row not in ids and (matches := free.get(key(*file))):
                ids[row] = matches.pop()
    _reunite(ids, [digest for _, digest in files], reviewed)
    next_id = max([next_id, *(file.id + 1 for file in reviewed)])
    new = [row for row in range(len(files)) if row not in ids]
    ids |= {row: next_id + number for number, row in enumerate(new)}
    return [ids[row] for row in range(len(files))], next_id + len(new)


def _reunite(ids: dict[int, int], digests: Sequence[str], reviewed: Sequence[ReviewedFile]) -> None:
    """A reviewed label goes to the very content that the person saw, if its own file no longer holds that."""
    rows, spoken_for = {id_: row for row, id_ in ids.items()}, {file.id for file in reviewed}
    free = {digest: row for row, digest in enumerate(digests) if ids.get(row) not in spoken_for}
    for file in reviewed:
        holder = rows.get(file.id)
        if file.labelled_digest not in free or (
            holder is not None and digests[holder] == file.labelled_digest
        ):
            continue
        if holder is None or free[file.labelled_digest] not in ids:
            ids.pop(-1 if holder is None else holder, None)
            ids[free.pop(file.labelled_digest)] = file.id


def renamed_classes(previous: Sequence[Entry], items: Sequence[Item], ids: Sequence[int]) -> dict[str, str]:
    """The classes that the sources no longer have, all of whose items now bear one other label."""
    before = {entry.id: entry.source_label for entry in previous}
    successors = defaultdict(list)
    for item, id_ in zip(items, ids, strict=True):
        if old := before.get(id_):
            successors[old].append(item.label)
    old_classes = {name_key(name) for name in set(before.values()) if name}
    classes = {name_key(name) for name in {item.label for item in items} if name}
    return {
        old: labels[0]
        for old, labels in successors.items()
        if labels[0] and len(set(labels)) == 1 and name_key(old) not in classes
        if name_key(labels[0]) not in old_classes or len(labels) >= _FEWEST_MERGED
    }
