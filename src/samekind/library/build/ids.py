"""Which id each file gets in a new generation."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path

from samekind.library.store.catalogue import Entry
from samekind.library.store.pairing import PATH_KEYS, paired
from samekind.library.store.reviews.database import ReviewedFile


def inherited_ids(
    files: Sequence[tuple[Path, str]],
    previous: Sequence[Entry | ReviewedFile],
    reviewed: Iterable[ReviewedFile],
    next_id: int,
    content_of: Callable[[str], str] = str,
) -> tuple[list[int], int]:
    """An id for each path and digest in `files`, and the next unused id.

    Content counts before a path alone, or renumbering a folder would hand each id to the next file. A
    reviewed file that had left the library gets its id back, but only by content. `content_of` maps the
    digests of resaves of one file to one digest.
    """
    present = {item.id for item in previous}
    returning = [file for file in reviewed if file.id > 0 and file.id not in present]
    by_content = [partial(_with_content, key, content_of) for key in PATH_KEYS]
    ids: dict[int, int] = {}
    for known, keys in ((previous, by_content), (returning, by_content), (previous, [lambda file: file[0]])):
        taken = set(ids.values())
        rows = [row for row in range(len(files)) if row not in ids]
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
