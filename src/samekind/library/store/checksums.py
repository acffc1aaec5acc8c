"""Detecting that a file of a library is not as it was written, and naming that file."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError

from samekind.errors import InputError
from samekind.library.store.flushing import flush

COMPLETE = "complete"
"""The file that a generation gets last, which holds the others' checksums. In format 1 it is empty."""

LARGEST_ALWAYS_CHECKED = 64 * 2**20
"""A size in bytes. Reading a larger file at every opening would take longer than a search does."""

_FILE_ERRORS = (OSError, EOFError, sqlite3.Error, SafetensorError)
_CONTENT_ERRORS = (ValueError, LookupError, TypeError, AttributeError)


class Damaged(InputError):
    """A file of a generation is damaged. Fitting onto the library again repairs it."""

    def __init__(self, file: Path, cause: str) -> None:
        super().__init__(
            f"{file} is damaged ({cause}). To mend the library, run `samekind fit` onto it again with its "
            "sources and options, which keeps the reviews."
        )


@contextmanager
def reading(file: Path) -> Iterator[Path]:
    """Turn any error that reading or parsing the file raises in the block into `Damaged`."""
    try:
        yield file
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{file} cannot be read ({error.strerror}). Check its permissions.") from error
    except FileNotFoundError as error:
        raise Damaged(file, "it is missing") from error
    except _FILE_ERRORS + _CONTENT_ERRORS as error:
        raise Damaged(file, str(error) or type(error).__name__) from error


def mark_complete(folder: Path, live: Path | None = None) -> None:
    """Write the generation's checksums atomically, which makes it the live one.

    A file that it shares with the `live` generation keeps its checksum, and is not read again.
    """
    earlier: Mapping[str, tuple[int, int, int]] = {}
    with suppress(Damaged):
        earlier = Checksums.read(live, thorough=False).files if live else {}
    stored = {}
    for file in sorted(folder.iterdir()):
        is_shared = live and file.name in earlier and _is_same(file, live / file.name)
        checksum = earlier[file.name][2] if is_shared else _checksum(file)
        stored[file.name] = _size_and_time(file) | {"crc32": checksum}
    unfinished = folder / f"{COMPLETE}.new"
    unfinished.write_text(json.dumps(stored, indent=2), encoding="utf-8")
    flush(unfinished)
    unfinished.replace(folder / COMPLETE)
    flush(folder)


@dataclass(frozen=True)
class Checksums:
    """The checksums of one generation's files."""

    folder: Path
    files: Mapping[str, tuple[int, int, int]]
    """Each file's size, modification time and CRC-32, by name. Format 1 has none."""
    thorough: bool
    """Whether large files are read too. Otherwise one is trusted while it keeps its size and time."""

    @classmethod
    def read(cls, folder: Path, thorough: bool) -> "Checksums":
        with reading(folder / COMPLETE) as file:
            stored = json.loads(file.read_bytes() or "{}")
            files = {name: (one["size"], one["modified"], one["crc32"]) for name, one in stored.items()}
        return cls(folder, files, thorough)

    def check(self, name: str) -> None:
        """Raise `Damaged` if the file has a checksum and is not as it was written."""
        if name not in self.files:
            return
        size, modified, checksum = self.files[name]
        with reading(self.folder / name) as file:
            now = _size_and_time(file)
            if now["size"] != size:
                raise Damaged(file, f"it has {now['size']:,} bytes, and was written with {size:,}")
            is_trusted = size > LARGEST_ALWAYS_CHECKED and now["modified"] == modified and not self.thorough
            if not is_trusted and _checksum(file) != checksum:
                raise Damaged(file, "its content is not what was written")


def _is_same(file: Path, other: Path) -> bool:
    return other.exists() and file.samefile(other)


def _size_and_time(file: Path) -> dict[str, int]:
    """The file's size, and its modification time in whole seconds, which archives preserve."""
    status = file.stat()
    return {"size": status.st_size, "modified": int(status.st_mtime)}


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        while block := content.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
