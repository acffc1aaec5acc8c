"""A library's folder: generations side by side, of which the last complete one is live."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError

from samekind.collection import LIBRARY_MARKER
from samekind.errors import InputError
from samekind.library.flushing import flush
from samekind.library.generation import Generation, read_generation
from samekind.library.reviews import REVIEW_FILES
from samekind.progress import Progress

FORMAT_VERSION = 2
"""The version that is written. Every earlier one is read."""

_LOCK = "samekind.lock"
_UNFINISHED_MARKER = f"{LIBRARY_MARKER}.new"
_COMPLETE = "complete"
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, sqlite3.Error, SafetensorError)


def read_live(library: Path) -> Generation:
    if not (library / LIBRARY_MARKER).is_file():
        state = "is not a library" if library.exists() else "does not exist"
        raise InputError(f"{library} {state}. Name a folder that `samekind fit` made.")
    version = _readable_version(library)
    while (live := _live_folder(library)) is not None:
        try:
            return read_generation(live, library, version)
        except InputError:  # about the reviews, which no fit mends
            raise
        except _DAMAGE as error:
            if _live_folder(library) == live:  # otherwise a writer has just replaced it
                raise InputError(
                    f"The library {library} is damaged ({error}). Run `samekind fit` onto it again, which "
                    "keeps its reviews."
                ) from error
    raise InputError(f"The first fit of {library} has not finished. Wait for it, or run it again.")


def live_stamp(library: Path) -> tuple[object, ...] | None:
    """Differs for each generation and format, even if the library was made anew. None without one."""
    with suppress(OSError):
        if (live := _live_folder(library)) is not None:
            status = (live / _COMPLETE).stat()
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
        if (library / LIBRARY_MARKER).exists():
            _readable_version(library)
        elif any(not name.startswith(".") for name in names - {_LOCK, _UNFINISHED_MARKER} - REVIEW_FILES):
            raise InputError(f"{library} holds other files and is not a library. Name a new or empty folder.")
    except OSError as error:
        raise InputError(f"{library} cannot be used ({error.strerror}). Name another folder.") from error


@contextmanager
def sole_writer(library: Path, progress: Progress) -> Iterator[None]:
    """A second writer is told, and waits its turn. The lock ends with its process, however that ends."""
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
            if not (library / LIBRARY_MARKER).exists():
                _write_marker(library)
            yield
        finally:
            lock.release()
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"{library} could not be written ({error}), and is as it was. Free some space, and try again."
        ) from error


@contextmanager
def new_generation(library: Path) -> Iterator[Path]:
    """For the sole writer: an empty folder that goes live, whole, if the block ends well."""
    number = max((int(folder.name) for folder in _folders(library)), default=0) + 1
    folder = library / "generations" / str(number)
    _remove_all_but_live(library)
    try:
        folder.mkdir(parents=True)
        yield folder
        for path in (*folder.iterdir(), folder, folder.parent, library):
            flush(path)
        # Before the generation goes live, so that an older samekind never meets files that it cannot read.
        if _readable_version(library) != FORMAT_VERSION:
            _write_marker(library)
        (folder / _COMPLETE).touch()
        flush(folder)
    finally:
        _remove_all_but_live(library)


def _folders(library: Path) -> list[Path]:
    """Oldest first."""
    numbered = (folder for folder in library.glob("generations/*") if folder.name.isdecimal())
    return sorted(numbered, key=lambda folder: int(folder.name))


def _live_folder(library: Path) -> Path | None:
    folders, earlier = _folders(library), None
    while folders != earlier:
        # From old to new, as writers go, so that one who overtakes us cannot hide both.
        if complete := [folder for folder in folders if (folder / _COMPLETE).exists()]:
            return complete[-1]
        folders, earlier = _folders(library), folders
    return None


def _remove_all_but_live(library: Path) -> None:
    live = _live_folder(library)
    for folder in _folders(library):
        if folder != live:
            # Windows refuses while a reader has it open; the next writer tries again.
            shutil.rmtree(folder, ignore_errors=True)


def _write_marker(library: Path) -> None:
    marker = library / _UNFINISHED_MARKER
    marker.write_text(json.dumps({"format_version": FORMAT_VERSION}), encoding="utf-8")
    flush(marker)
    marker.replace(library / LIBRARY_MARKER)
    flush(library)


def _readable_version(library: Path) -> int:
    try:
        version = json.loads((library / LIBRARY_MARKER).read_bytes())["format_version"]
    except _DAMAGE as error:
        raise InputError(
            f"The library {library} is damaged: {LIBRARY_MARKER} cannot be read ({error}). Restore that file."
        ) from error
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{library} has format version {version}, and this samekind reads versions up to "
            f"{FORMAT_VERSION}. Upgrade samekind."
        )
    return int(version)
