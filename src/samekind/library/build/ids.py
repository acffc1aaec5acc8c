"""Which id each file gets in a new generation."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samekind.arrays import Ints
from samekind.library.build.scan import Found
from samekind.library.store.pairing import PATH_KEYS, paired
from samekind.library.store.reviews.database import ReviewedFile
from samekind.library.store.rows import NEW
from samekind.library.store.tables import ItemTable, is_kept, left_out, taken


class Inherited(NamedTuple):
    """The items' ids, and where the previous generation has them."""

    ids: list[int]
    positions: Ints
    """The previous position of each id, or NEW."""
    next_id: int


def inherit(
    found: Found,
    previous: ItemTable,
    reviewed: Iterable[ReviewedFile],
    next_id: int,
    content_of: Callable[[str], str] = str,
) -> Inherited:
    """An item with its earlier path and content keeps its id. `inherited_ids` matches the others."""
    positions = np.where(is_kept(previous.digests, found.positions, found.digests), found.positions, NEW)
    rows = np.flatnonzero(positions == NEW).tolist()
    free = {previous.ids[position]: position for position in left_out(positions, len(previous.ids))}
    gone = [ReviewedFile(id_, Path(previous.locations[at]), previous.digests[at]) for id_, at in free.items()]
    present = set(previous.ids)
    absent = [file for file in reviewed if file.id not in present]
    files = [(found.items[row].path, found.digests[row]) for row in rows]
    matched, next_id = inherited_ids(files, gone, absent, next_id, content_of)
    ids = taken(previous.ids, positions, 0)
    for row, id_ in zip(rows, matched, strict=True):
        ids[row] = id_
        positions[row] = free.get(id_, NEW)
    return Inherited(ids, positions, next_id)


def inherited_ids(
    files: Sequence[tuple[Path, str]],
    previous: Sequence[ReviewedFile],
    absent: Iterable[ReviewedFile],
    next_id: int,
    content_of: Callable[[str], str] = str,
) -> tuple[list[int], int]:
    """An id for each path and digest in `files`, and the next unused id.

    Content counts before a path alone, or renumbering a folder would hand each id to the next file. A
    reviewed file that was `absent` from the library gets its id back, but only by content. `content_of` maps
    the digests of resaves of one file to one digest.
    """
    returning = [file for file in absent if file.id > 0]
    by_content = [partial(_with_content, key, content_of) for key in PATH_KEYS]
    ids: dict[int, int] = {}
    for known, keys in ((previous, by_content), (returning, by_content), (previous, [lambda file: file[0]])):
        given = set(ids.values())
        rows = [row for row in range(len(files)) if row not in ids]
        free = [one for one in known if one.id not in given]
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
