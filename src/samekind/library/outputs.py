"""Writing a result to a file that the user names: atomically, and never over the user's own work."""

import csv
import io
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from samekind.collection import LIBRARY_MARKER, protect_cell
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.library.sources import PathLike
from samekind.library.store.flushing import flush
from samekind.library.store.reviews.database import REVIEW_FILES, REVIEWS

IsOwn = Callable[[Path], bool]
"""A function that tells whether a file is an unedited earlier output of the same command."""


@contextmanager
def writing(
    file: PathLike, sources: Sequence[Path], overwrite: bool | None, is_own: IsOwn | None = None
) -> Iterator[BinaryIO]:
    """Open a temporary file beside the target, which replaces the target if the block raises nothing.

    An existing file is replaced only if `is_own` accepts it or `overwrite` is true. A source, an item or a
    part of a library is never replaced. `overwrite` is None for a command that has no such option.
    """
    path = Path(file).expanduser()
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as output:
                yield output
            return
        target = Path(os.path.realpath(path))
        _check_may_write(path, target, sources, overwrite, is_own)
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".samekind-{secrets.token_hex(8)}.part")
        try:
            with unfinished.open("xb") as output:
                if target.exists():
                    shutil.copymode(target, unfinished)
                yield output
            flush(unfinished)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}), and is as it was. Check that there is free space "
            "and that you may write there, or name another file."
        ) from error


def _check_may_write(
    path: Path, target: Path, sources: Sequence[Path], overwrite: bool | None, is_own: IsOwn | None
) -> None:
    if reason := _why_kept(target, sources, is_own):
        raise InputError(f"{path} {reason}, and is not overwritten. Name another file.")
    if target.exists() and target.stat().st_size and not overwrite and not (is_own and is_own(target)):
        advice = "Move it away" if overwrite is None else "Name another file, or pass --overwrite"
        raise InputError(f"{path} may hold someone's work, and is not overwritten. {advice}.")


def _why_kept(path: Path, sources: Sequence[Path], is_own: IsOwn | None) -> str | None:
    """The reason why even `overwrite` may not replace this file, or None if it may."""
    is_stored = path.parent.parent.name == "generations" and (path.parents[2] / LIBRARY_MARKER).exists()
    is_of_reviews = path.name in REVIEW_FILES and path.with_name(LIBRARY_MARKER).exists()
    if is_stored or is_of_reviews or path.name in (LIBRARY_MARKER, REVIEWS):
        return "is part of a library"
    if not path.exists():
        return None
    if any(source.exists() and path.samefile(source) for source in sources):
        return "is one of the sources"
    if kind_of(path) and not (is_own and is_own(path)):
        return "is a picture or a 3D file"
    return None if os.access(path, os.W_OK) else "is read-only"


def opens_with(path: Path, *texts: bytes) -> bool:
    """Whether all of the byte strings occur in the file's first 64 kB."""
    with path.open("rb") as file:
        opening = file.read(2**16)
    return all(text in opening for text in texts)


def write_table(
    file: PathLike,
    rows: Iterable[Sequence[object]],
    sources: Sequence[Path],
    overwrite: bool,
    is_own: IsOwn | None = None,
) -> None:
    """Write the rows as a CSV file, with the protections of `writing`."""
    if Path(file).suffix.lower().startswith(".xls"):
        raise InputError(
            f"{file} would be a CSV under a workbook's name. End it in .csv, which Excel opens too."
        )
    content = table_bytes(rows)
    with writing(file, sources, overwrite, is_own) as output:
        output.write(content)


def table_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """The rows as CSV, with every cell protected from being run as a spreadsheet formula."""
    table = io.StringIO()
    csv.writer(table).writerows(
        ["" if cell is None else protect_cell(str(cell)) for cell in row] for row in rows
    )
    text = table.getvalue()
    # Excel misreads UTF-8 that has no byte order mark; plain ASCII is spared one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="surrogateescape")
