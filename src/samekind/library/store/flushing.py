"""Forcing what was written onto the disk."""

import os
from contextlib import suppress
from pathlib import Path


def flush(path: Path) -> None:
    """Sync a file's content, or a folder's list of names, to the disk."""
    if not path.is_dir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows and some network disks have no such call for a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
