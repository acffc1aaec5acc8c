"""Opens a file that may be missing, empty, a Git LFS pointer or no regular file at all."""

import stat
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from samekind.formats.unreadable import UnreadableFile


def open_regular(path: Path) -> BufferedReader:
    """Opens a regular file that is not empty, or raises `UnreadableFile` with the reason.

    A pipe or a device is never opened, since that could block for ever.
    """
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


def refuse_lfs_pointer(file: BinaryIO, content: str) -> None:
    """Raises `UnreadableFile` if a newly opened file is a Git LFS pointer, and otherwise rewinds it.

    `content` is what the message calls the missing content, such as "the model".
    """
    if file.read(64).startswith(b"version https://git-lfs"):
        raise UnreadableFile(f"the file is a Git LFS pointer; fetch {content} with git lfs pull")
    file.seek(0)
