"""Pictures and point clouds that a data set lacks as files. They are made once, and kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar

from samekind.library.outputs import writing
from samekind.progress import Progress

POINTS_IN_A_CLOUD = 1024  # as in RONO's paper

T = TypeVar("T")


@dataclass(frozen=True)
class Derived:
    """The folder that holds one data set's derived files."""

    folder: Path
    progress: Progress

    def each(self, originals: Sequence[T]) -> Iterator[T]:
        """Iterate over the originals, and show the progress."""
        with self.progress.task("Making pictures and clouds", len(originals)) as advance:
            for original in originals:
                yield original
                advance(1)

    def file(self, name: str, write: Callable[[BinaryIO], object]) -> Path:
        """The path of a derived file, which `write` fills if it does not exist yet."""
        path = self.folder / name
        if not path.exists():
            # Another bench that shares the folder may have written the same file in the meantime.
            with writing(path, [], None, is_own=lambda file: True) as file:
                write(file)
        return path
