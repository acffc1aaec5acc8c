"""A library's folder: its format version, its lock, and its generations, of which one is live.

The live generation is the last complete one.
"""

import errno
import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from samekind.collection import LIBRARY_MARKER
from samekind.errors import InputError
from samekind.library.sources import exists
from samekind.library.store.checksums import COMPLETE, Damaged, mark_complete, reading
from samekind.library.store.flushing import flush
from samekind.library.store.generation import Generation, read_generation
from samekind.library.store.reviews.database import REVIEW_FILES
from samekind.progress import Progress

FORMAT_VERSION = 2
"""The format version that is written. Every earlier one is read too."""

_LOCK = "samekind.lock"
_UNFINISHED_MARKER = f"{LIBRARY_MARKER}.new"
_GENERATIONS = "generations"
_LACK_OF_SPACE = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


def read_live(library: Path, thorough: bool = False) -> Generation:
    """Open the live generation, or raise `Damaged`. With `thorough`, large files are checked in full too."""
    if not _is_library(library):
        state = "is not a library" if exists(library) else "does not exist"
        raise InputError(f"{library} {state}. Name a folder that `samekind fit` made.")
    version = _readable_version(library)
    while (live := _live_folder(library)) is not None:
        try:
            return read_generation(live, library, version, thorough)
        except Damaged:
            if _live_folder(library) == live:  # otherwise a writer has just replaced it
                raise
    last = last_folder(library) or library / _GENERATIONS / "1"
    raise Damaged(last / COMPLETE, "it is missing; if the first fit is still running, wait for it")


def last_folder(library: Path) -> Path | None:
    """The folder of the live generation or, if none is complete, of the newest one."""
    return _live_folder(library) or next(reversed(_folders(library)), None)


def live_stamp(library: Path) -> tuple[object, ...] | None:
    """A value that changes with the live generation or the format version. None if none is live."""
    with suppress(OSError):
        if (live := _live_folder(library)) is not None:
            status = (live / COMPLETE).stat()
            return live.name, status.st_ino, status.st_mtime_ns, (library / LIBRARY_MARKER).read_bytes()
    return None


def check_writable(library: Path) -> None:
    """Refuse, before any long work, a place that cannot take a library or holds something else."""
    try:
        nearest = next(folder for folder in (library, *library.parents) if folder.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file. Name a new folder for the library.")
        if not os.access(nearest, os.W_OK):
            raise InputError(f"{nearest} cannot be written to. Name another place for the library.")
        # Listed first: another fit may be making the library at this moment.
        names = {path.name for path in library.iterdir()} if nearest == library else set()
        if _is_library(library):
            with suppress(Damaged):  # the writer repairs the marker
                _readable_version(library)
        elif any(not name.startswith(".") for name in names - {_LOCK, _UNFINISHED_MARKER} - REVIEW_FILES):
            raise InputError(f"{library} holds other files and is not a library. Name a new or empty folder.")
    except OSError as error:
        raise InputError(f"{library} cannot be used ({error.strerror}). Name another folder.") from error


@contextmanager
def sole_writer(library: Path, progress: Progress) -> Iterator[None]:
    """Hold the library's write lock, after waiting for any other writer.

    The lock ends with its process, however that ends. A failure to write is reported as an `InputError`.
    """
    check_writable(library)
    try:
        library.mkdir(parents=True, exist_ok=True)
        lock = FileLock(library / _LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            progress.note(f"Another samekind is writing {library}. Waiting for it to finish.")
            lock.acquire()
        try:
            _repair_marker(library)
            yield
        finally:
            lock.release()
    except (OSError, sqlite3.Error) as error:
        is_full = isinstance(error, sqlite3.Error) or error.errno in (None, *_LACK_OF_SPACE)
        advice = "Free some space" if is_full else "Check that path, and that you may write there"
        raise InputError(
            f"{library} could not be written ({error}), and is as it was. {advice}, and try again."
        ) from error


@contextmanager
def new_generation(library: Path) -> Iterator[Path]:
    """Give the sole writer an empty folder, which goes live atomically if the block raises nothing."""
    number = max((int(folder.name) for folder in _folders(library)), default=0) + 1
    folder = library / _GENERATIONS / str(number)
    remove_all_but_live(library)
    try:
        if folder.parent.is_file():
            folder.parent.unlink()
        folder.mkdir(parents=True)
        yield folder
        for path in (*folder.iterdir(), folder, folder.parent, library):
            flush(path)
        # Before the generation goes live, so that an older samekind never meets files that it cannot read.
        if _readable_version(library) != FORMAT_VERSION:
            _write_marker(library)
        mark_complete(folder, _live_folder(library))
    finally:
        remove_all_but_live(library)


def _folders(library: Path) -> list[Path]:
    """The generations' folders, oldest first."""
    numbered = (folder for folder in library.glob(f"{_GENERATIONS}/*") if folder.name.isdecimal())
    return sorted(numbered, key=lambda folder: int(folder.name))


def _live_folder(library: Path) -> Path | None:
    folders, earlier = _folders(library), None
    while folders != earlier:
        # From old to new, as writers go, so that one who overtakes us cannot hide both.
        if complete := [folder for folder in folders if (folder / COMPLETE).exists()]:
            return complete[-1]
        folders, earlier = _folders(library), folders
    return None


def remove_all_but_live(library: Path) -> None:
    """Delete the older generations and the unfinished ones. The caller holds the write lock."""
    live = _live_folder(library)
    for folder in _folders(library):
        if folder != live:
            # Windows refuses while a reader has it open; the next writer tries again.
            shutil.rmtree(folder, ignore_errors=True)


def _is_library(folder: Path) -> bool:
    """Whether the folder has a library's marker file or, having lost it, a generation."""
    with suppress(OSError):
        return (folder / LIBRARY_MARKER).exists() or any(folder.glob(f"{_GENERATIONS}/*/items.sqlite"))
    return False


def _repair_marker(library: Path) -> None:
    """Rewrite a damaged marker file, with version 1 if the live generation is in format 1."""
    try:
        _readable_version(library)
    except Damaged:
        live = _live_folder(library)
        _write_marker(library, 1 if live and not (live / COMPLETE).stat().st_size else FORMAT_VERSION)


def _write_marker(library: Path, version: int = FORMAT_VERSION) -> None:
    marker = library / _UNFINISHED_MARKER
    marker.write_text(json.dumps({"format_version": version}), encoding="utf-8")
    flush(marker)
    marker.replace(library / LIBRARY_MARKER)
    flush(library)


def _readable_version(library: Path) -> int:
    """The library's format version. A version that is too new raises `InputError`."""
    with reading(library / LIBRARY_MARKER) as marker:
        version = json.loads(marker.read_bytes())["format_version"]
    if not isinstance(version, int) or version < 1:
        raise Damaged(marker, "it names no format version")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{library} has format version {version}, and this samekind reads versions up to "
            f"{FORMAT_VERSION}. Upgrade samekind."
        )
    return int(version)
