"""Hashes and measures a file's content, together with the other files that hold its geometry."""

import hashlib
from contextlib import suppress
from pathlib import Path

from samekind.formats.opening import open_regular
from samekind.formats.readers import FORMAT_BY_SUFFIX
from samekind.formats.unreadable import UnreadableFile


def content_digest(path: Path) -> str:
    """The SHA-256, in hex, of the file and of any others that hold its geometry, such as a glTF's buffers.

    Raises `OSError` as `open` does. Any other fault is left for the file's reader to report.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "a.xyz")
    ...     _ = path.write_bytes(b"abc")
    ...     content_digest(path)[:16]
    'ba7816bf8f01cfea'
    """
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    for companion in companions_of(path):
        try:
            with open_regular(companion) as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except (UnreadableFile, ValueError):
            digest.update(b"unreadable")
    return digest.hexdigest()


def stored_bytes(path: Path) -> int:
    """The size in bytes of the file and its companions. Raises `OSError` as `stat` does.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "a.xyz")
    ...     _ = path.write_bytes(b"abc")
    ...     stored_bytes(path)
    3
    """
    size = path.stat().st_size
    for companion in companions_of(path):
        with suppress(OSError, ValueError):
            size += companion.stat().st_size
    return size


def companions_of(path: Path) -> list[Path]:
    """The other files that hold some of a model's geometry. A file that cannot be read has none.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "chair.gltf")
    ...     _ = path.write_text('{"buffers": [{"uri": "oak%20chair.bin"}]}')
    ...     [companion.name for companion in companions_of(path)]
    ['oak chair.bin']
    """
    shape_format = FORMAT_BY_SUFFIX.get(path.suffix.lower())
    if shape_format is not None and shape_format.companions is not None:
        with suppress(Exception), open_regular(path) as file:
            return shape_format.companions(file)
    return []
