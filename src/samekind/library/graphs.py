"""Search of a large library that ranks by look alone: a usearch HNSW graph for each domain, by item id."""

import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints, blocks
from samekind.encoders.workers import cores
from samekind.progress import Progress

if TYPE_CHECKING:
    from usearch.index import Index

_FEWEST_OF_A_DOMAIN = 10_000
_LINKS, _BUILD_BREADTH, _SEARCH_BREADTH = 16, 64, 384
_MOST_CHANGED = 0.3
"""Past this share of a domain, its graph is built anew."""

_ADDED_TOGETHER = 1_600


class Graph:
    """A saved one, mapped now and read when it is first searched."""

    def __init__(self, file: Path) -> None:
        mapped = np.memmap(file, np.uint8, "r")
        self.content: NDArray[np.uint8] = mapped[:-4]
        self._saved_checksum = bytes(mapped[-4:])
        self._turn = threading.Lock()
        self._index: Index | None = None

    @classmethod
    def open(cls, file: Path) -> "Graph | None":
        """None if there is none, or it is empty."""
        with suppress(OSError, ValueError):
            return cls(file)
        return None

    @cached_property
    def is_sound(self) -> bool:
        """usearch would crash on a damaged file."""
        return _checksum(self.content) == self._saved_checksum

    def nearest(self, vector: Floats, count: int) -> Ints:
        """Their ids."""
        with self._turn:
            if self._index is None:
                self._index = _new_index(len(vector), enable_key_lookups=False)
                self._index.view(self.content.data)
            self._index.expansion_search = max(_SEARCH_BREADTH, count)  # type: ignore[misc]  # it has a setter
            return np.asarray(self._index.search(vector, count, threads=1).keys, dtype=np.int64)


@dataclass(frozen=True)
class Earlier:
    """What an update starts from."""

    graphs: Mapping[str, Graph]
    kept: Ints
    """The ids that have the vector and the domain that they had."""


def graph_files(folder: Path, domains: Mapping[str, object]) -> Iterator[tuple[str, Path]]:
    return ((name, folder / f"graph-{number}.usearch") for number, name in enumerate(domains))


def write_graph(
    file: Path, vectors: Floats, rows: Ints, ids: Ints, start: Graph | None, kept: Ints, progress: Progress
) -> None:
    """Of these rows, if they are many. `start` is changed only where the ids are not among `kept`."""
    if len(rows) < _FEWEST_OF_A_DOMAIN:
        return
    index, is_new = _new_index(vectors.shape[1]), ~np.isin(ids[rows], kept)
    if start is not None and start.is_sound and is_new.mean() <= _MOST_CHANGED:
        index.load(start.content.data)
        gone = np.setdiff1d(np.asarray(index.keys, dtype=np.int64), ids[rows[~is_new]])
        if len(gone) <= _MOST_CHANGED * len(rows):
            if len(gone):
                index.remove(gone.astype(np.uint64))
            rows = rows[is_new]
        else:
            index = _new_index(vectors.shape[1])
    with progress.task("Indexing", len(rows)) as advance:
        for block in blocks(len(rows), _ADDED_TOGETHER):
            index.add(ids[rows[block]].astype(np.uint64), np.asarray(vectors[rows[block]]), threads=cores())
            advance(block.stop - block.start)
    try:
        index.save(file)
    except RuntimeError as error:
        raise OSError(str(error)) from error
    checksum = _checksum(np.memmap(file, np.uint8, "r"))
    with file.open("ab") as saved:
        saved.write(checksum)


def _checksum(content: NDArray[np.uint8]) -> bytes:
    return zlib.crc32(content.data).to_bytes(4)


def _new_index(width: int, **options: Any) -> "Index":
    from usearch.index import Index

    return Index(
        ndim=width, metric="ip", dtype="f16", connectivity=_LINKS, expansion_add=_BUILD_BREADTH, **options
    )
