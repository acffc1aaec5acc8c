"""Pictures and clouds that a data set lacks as files. They are made once, and kept."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TypeVar

from samekind.progress import Progress

T = TypeVar("T")


@dataclass(frozen=True)
class Derived:
    folder: Path
    progress: Progress

    def each(self, things: Sequence[T]) -> Iterator[T]:
        with self.progress.task("Making pictures and clouds", len(things)) as advance:
            for thing in things:
                yield thing
                advance(1)

    def file(self, name: str, write: Callable[[BinaryIO], object]) -> Path:
        path = self.folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with (unfinished := path.with_suffix(f".{os.getpid()}")).open("wb") as file:
                write(file)
            unfinished.replace(path)
        return path
