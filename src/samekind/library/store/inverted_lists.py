"""The files of a large library's search index: a second copy of the vectors, sorted into inverted lists."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints, blocks

_CLASS_LIST_FILES = ("shelves.npy", "shelf-places.npy")
_CLUSTER_LIST_FILES = ("clusters.npy", "cluster-places.npy")
_CENTROIDS = "cluster-centroids.npy"
_GRAPH_PREFIX = "graph-"
"""Formats 1 and 2 may have an HNSW graph for each domain, in files that start so. They are not read."""


class InvertedLists(NamedTuple):
    """The searched items' vectors, sorted by the key of the list that each is in."""

    keys: Ints
    positions: Ints
    """The position in the catalogue of each row's item."""
    vectors: Floats
    centroids: Floats | None
    """The centroids, if the lists are clusters. If they are classes, None."""


def is_index_file(name: str) -> bool:
    """Whether a generation's file belongs to an index, so that search can do without it."""
    return name in (*_CLASS_LIST_FILES, *_CLUSTER_LIST_FILES, _CENTROIDS) or name.startswith(_GRAPH_PREFIX)


def save_lists(folder: Path, keys: Ints, vectors: Floats, centroids: Floats | None) -> None:
    """Write the vectors in the order of their keys, a block at a time so that no second copy is held."""
    vectors_name, places_name = _CLASS_LIST_FILES if centroids is None else _CLUSTER_LIST_FILES
    if centroids is not None:
        np.save(folder / _CENTROIDS, centroids)
    order = np.argsort(keys, kind="stable")
    np.save(folder / places_name, np.stack([keys[order], order]))
    with (folder / vectors_name).open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": vectors.shape}
        np.lib.format.write_array_header_1_0(file, header)
        for block in blocks(*vectors.shape):
            file.write(vectors[order[block]].astype("<f4", copy=False).data)


def load_lists(folder: Path) -> InvertedLists | None:
    """Map the generation's lists into memory. None if it has none, or their files are cut short."""
    with suppress(OSError, ValueError, EOFError):
        centroids = np.load(folder / _CENTROIDS) if (folder / _CENTROIDS).exists() else None
        names = _CLASS_LIST_FILES if centroids is None else _CLUSTER_LIST_FILES
        vectors, (keys, positions) = (np.asarray(np.load(folder / name, mmap_mode="r")) for name in names)
        return InvertedLists(keys, positions, vectors, centroids)
    return None
