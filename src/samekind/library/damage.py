"""Noticing that a file of a library is not as it was written, and saying which."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError

from samekind.errors import InputError
from samekind.library.flushing import flush

COMPLETE = "complete"
"""A generation's last file, which holds the checksums of the others. In format 1 it is empty."""

LARGEST_ALWAYS_CHECKED = 64 * 2**20
"""In bytes. Reading a larger file at every opening would take longer than a search does."""

_FAULTS = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    sqlite3.Error,
    SafetensorError,
)


class Damaged(InputError):
    """A fit onto the library mends it."""

    def __init__(self, file: Path, cause: str) -> None:
        super().__init__(
            f"{file} is damaged ({cause}). To mend the library, run `samekind fit` onto it again with its "
            "sources and options, which keeps the reviews."
        )


@contextmanager
def reading(file: Path) -> Iterator[Path]:
    """Blames the file for whatever goes wrong in the block."""
    try:
        yield file
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{file} cannot be read ({error.strerror}). Check its permissions.") from error
    except FileNotFoundError as error:
        raise Damaged(file, "it is missing") from error
    except _FAULTS as error:
        raise Damaged(file, str(error) or type(error).__name__) from error


def seal(folder: Path) -> None:
    """Mark a generation complete, in one step."""
    stored = {file.name: _described(file) | {"crc32": _checksum(file)} for file in sorted(folder.iterdir())}
    unfinished = folder / f"{COMPLETE}.new"
    unfinished.write_text(json.dumps(stored, indent=2), encoding="utf-8")
    flush(unfinished)
    unfinished.replace(folder / COMPLETE)
    flush(folder)


@dataclass(frozen=True)
class Checksums:
    """Those of one generation."""

    folder: Path
    files: Mapping[str, tuple[int, int, int]]
    """By name: the size, the time of writing and the CRC-32. Empty in format 1."""
    thorough: bool
    """Otherwise a large file counts as sound while it has its size and its time."""

    @classmethod
    def read(cls, folder: Path, thorough: bool) -> "Checksums":
        with reading(folder / COMPLETE) as file:
            stored = json.loads(file.read_bytes() or "{}")
            files = {name: (one["size"], one["modified"], one["crc32"]) for name, one in stored.items()}
        return cls(folder, files, thorough)

    def check(self, name: str) -> None:
        """Raises `Damaged`, unless the file is as it was written or has no checksum."""
        if name not in self.files:
            return
        size, modified, checksum = self.files[name]
        with reading(self.folder / name) as file:
            now = _described(file)
            if now["size"] != size:
                raise Damaged(file, f"it has {now['size']:,} bytes, and was written with {size:,}")
            is_trusted = size > LARGEST_ALWAYS_CHECKED and now["modified"] == modified and not self.thorough
            if not is_trusted and _checksum(file) != checksum:
                raise Damaged(file, "its content is not what was written")


def _described(file: Path) -> dict[str, int]:
    """The time is in whole seconds, which archives keep."""
    status = file.stat()
    return {"size": status.st_size, "modified": int(status.st_mtime)}


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        while block := content.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
