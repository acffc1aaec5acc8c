"""Opening a file that may be missing, empty or no file at all."""

import stat
from io import BufferedReader
from pathlib import Path

from samekind.formats.unreadable import UnreadableFile


def open_regular(path: Path) -> BufferedReader:
    """Raises `UnreadableFile`. A pipe or a device, which could block for ever, is never opened."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFile("it is not a file")
        if status.st_size == 0:
            raise UnreadableFile("the file is empty")
        return path.open("rb")
    except FileNotFoundError as error:
        raise UnreadableFile("the file does not exist") from error
    except OSError as error:
        raise UnreadableFile(f"the file cannot be opened ({error.strerror})") from error


def is_lfs_pointer(start: bytes) -> bool:
    return start.startswith(b"version https://git-lfs")
