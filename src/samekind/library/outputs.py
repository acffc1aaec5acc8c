"""Writing a result where the person asked: whole or not at all, and never over their own work."""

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
from samekind.library.flushing import flush
from samekind.library.reviews import REVIEW_FILES, REVIEWS
from samekind.library.sources import PathLike

IsOwn = Callable[[Path], bool]
"""Whether a file is an earlier output of the same command, with nobody's work in it."""


@contextmanager
def writing(
    file: PathLike, sources: Sequence[Path], overwrite: bool | None, is_own: IsOwn | None = None
) -> Iterator[BinaryIO]:
    """A file beside the target, which takes its place if the block ends well.

    `overwrite` gives up a file that is not the command's own, but no source, item or library. It is None
    for a command that has no such option.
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
        cure = "Move it away" if overwrite is None else "Name another file, or pass --overwrite"
        raise InputError(f"{path} may hold someone's work, and is not overwritten. {cure}.")


def _why_kept(path: Path, sources: Sequence[Path], is_own: IsOwn | None) -> str | None:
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


def opens_with(path: Path, *marks: bytes) -> bool:
    """Whether all of these are in the file's first 64 kB."""
    with path.open("rb") as file:
        opening = file.read(2**16)
    return all(mark in opening for mark in marks)


def write_table(
    file: PathLike,
    rows: Iterable[Sequence[object]],
    sources: Sequence[Path],
    overwrite: bool,
    is_own: IsOwn | None = None,
) -> None:
    if Path(file).suffix.lower().startswith(".xls"):
        raise InputError(
            f"{file} would be a CSV under a workbook's name. End it in .csv, which Excel opens too."
        )
    content = table_bytes(rows)
    with writing(file, sources, overwrite, is_own) as output:
        output.write(content)


def table_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """As CSV, with every text protected from being run as a formula."""
    table = io.StringIO()
    csv.writer(table).writerows(
        ["" if cell is None else protect_cell(str(cell)) for cell in row] for row in rows
    )
    text = table.getvalue()
    # Excel misreads UTF-8 that has no byte order mark; plain ASCII is spared one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="surrogateescape")
