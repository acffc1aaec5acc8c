"""The small pixels of many files, which are read once and then kept in a temporary file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import numpy as np

from samekind.arrays import Ints
from samekind.encoders.adapted import Views, read_views
from samekind.encoders.pipelines import check_unchanged
from samekind.encoders.workers import Workers
from samekind.errors import InputError
from samekind.formats import UnreadableFile
from samekind.progress import Progress

_FILES_A_BATCH = 16


@dataclass(frozen=True)
class ViewStore:
    """Each file's views. They are read and not mapped, so that they take no memory however many there are."""

    _file: BinaryIO
    _size: int
    _offsets: Ints
    _view_counts: Ints

    def read(self, numbers: Iterable[int]) -> list[Views]:
        """The views of the files with these places in the list that was stored."""
        found = []
        for number in numbers:
            self._file.seek(self._offsets[number])
            content = self._file.read(self._view_counts[number] * self._size**2 * 3)
            found.append(np.frombuffer(content, np.uint8).reshape(-1, self._size, self._size, 3))
        return found


@contextmanager
def stored_views(
    files: Sequence[tuple[Path, str]], size: int, folder: Path, progress: Progress
) -> Iterator[ViewStore]:
    """Read the files, each with its digest, in parallel. The store lies in `folder` until the block ends."""
    offsets = np.zeros(len(files), np.int64)
    view_counts = np.zeros(len(files), np.int64)
    work = partial(_views_of, files, size)
    with TemporaryFile(dir=folder) as file:
        with progress.task("Preparing files", len(files)) as advance:
            for done in Workers().map_batches(work, range(len(files)), _FILES_A_BATCH):
                for number, views in done:
                    offsets[number], view_counts[number] = file.tell(), len(views)
                    file.write(views.tobytes())
                advance(len(done))
        yield ViewStore(file, size, offsets, view_counts)


def _views_of(files: Sequence[tuple[Path, str]], size: int, numbers: Sequence[int]) -> list[Views]:
    views = []
    for path, digest in (files[number] for number in numbers):
        try:
            views.append(read_views(path, size))
            check_unchanged(path, digest)
        except (UnreadableFile, OSError) as error:
            raise InputError(
                f"{path} could be read a moment ago, and cannot be now ({error}). Run this again."
            ) from error
    return views
