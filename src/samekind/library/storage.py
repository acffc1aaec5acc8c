"""A library's folder: generations side by side, and a pointer to the live one."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from safetensors import SafetensorError

from samekind.collection import LIBRARY_MARKER
from samekind.errors import InputError
from samekind.library.generation import Generation, read_generation

FORMAT_VERSION = 1

_LOCK = "samekind.lock"
_NEXT_MARKER = f"{LIBRARY_MARKER}.next"
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, sqlite3.Error, SafetensorError)


def read_live(library: Path) -> Generation:
    if not (library / LIBRARY_MARKER).is_file():
        state = "is not a library" if library.exists() else "does not exist"
        raise InputError(f"{library} {state}. Name a folder that `samekind fit` made.")
    while True:
        number = _live_number(library)
        if number == 0:
            raise InputError(f"The first fit of {library} has not finished. Wait for it, or run it again.")
        try:
            return read_generation(_folder(library, number), library)
        except _DAMAGE as error:
            if _live_number(library) == number:  # otherwise a fit has just replaced it
                raise _damaged(library, error) from error


def check_writable(library: Path) -> None:
    """Refuse, before any long work, a place that cannot take a library or holds something else."""
    try:
        nearest = next(folder for folder in (library, *library.parents) if folder.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file. Name a new folder for the library.")
        if not os.access(nearest, os.W_OK):
            raise InputError(f"{nearest} cannot be written to. Name another place for the library.")
        if (library / LIBRARY_MARKER).exists():
            _live_number(library)
        elif nearest == library and {path.name for path in library.iterdir()} - {_LOCK, _NEXT_MARKER}:
            raise InputError(f"{library} holds other files and is not a library. Name a new or empty folder.")
    except OSError as error:
        raise InputError(f"{library} cannot be used ({error.strerror}). Name another folder.") from error


@contextmanager
def new_generation(library: Path) -> Iterator[Path]:
    """An empty folder that goes live, whole, if the block ends well. A second writer waits its turn."""
    check_writable(library)
    try:
        library.mkdir(parents=True, exist_ok=True)
        with FileLock(library / _LOCK):
            if not (library / LIBRARY_MARKER).exists():
                _point_at(library, 0)
            number = _live_number(library) + 1
            folder = _folder(library, number)
            try:
                shutil.rmtree(folder, ignore_errors=True)  # left by a crash
                folder.mkdir(parents=True)
                yield folder
                for path in folder.iterdir():
                    _flush(path)
                _point_at(library, number)
            finally:
                live = _folder(library, _live_number(library))
                for other in folder.parent.glob("*"):
                    if other != live and other.name.isdecimal():
                        # Windows refuses while a reader has it open; the next fit tries again.
                        shutil.rmtree(other, ignore_errors=True)
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"{library} could not be written ({error}), and is as it was. Free some space, or name another "
            "folder; the files will not be encoded again."
        ) from error


def _folder(library: Path, number: int) -> Path:
    return library / "generations" / str(number)


def _live_number(library: Path) -> int:
    try:
        marker = json.loads((library / LIBRARY_MARKER).read_bytes())
        version = marker["format_version"]
        if version == FORMAT_VERSION:
            return int(marker["generation"])
    except _DAMAGE as error:
        raise _damaged(library, error) from error
    raise InputError(
        f"{library} has format version {version}, and this samekind reads version {FORMAT_VERSION}. "
        "Upgrade samekind."
    )


def _point_at(library: Path, number: int) -> None:
    marker = library / _NEXT_MARKER
    marker.write_text(json.dumps({"format_version": FORMAT_VERSION, "generation": number}), encoding="utf-8")
    _flush(marker)
    marker.replace(library / LIBRARY_MARKER)


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _damaged(library: Path, error: Exception) -> InputError:
    return InputError(f"The library {library} is damaged ({error}). Restore it, or fit into a new folder.")
