"""The files of the search indexes. An index holds one view of the items in 8 bits, with its clusters."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from samekind.arrays import Floats, Ints
from samekind.library.store.checksums import reading
from samekind.library.store.rows import load_rows, save_rows

_PREFIX = "index-"
_SUFFIX = ".safetensors"
_SKETCHES = "-axes.npy"
_UNREAD_PREFIXES = ("graph-", "shel", "cluster")
"""Formats 1 and 2 may have an index of another sort, in files whose names start so. They are not read."""

_SMALL_ARRAYS = ("steps", "clusters", "centroids", "encoding", "decoding", "domain_means", "domain_sizes")


@dataclass(frozen=True)
class StoredIndex:
    """The index of one view. An item's row in the view is about `steps[position] * codes[position]`."""

    codes: NDArray[np.int8]
    """(items, width)."""
    steps: Floats
    """(items,)."""
    clusters: NDArray[np.int16]
    """(items,): the number of each item's cluster."""
    centroids: Floats
    """(clusters, width): the clusters' means. A small library has one cluster, and no axes."""
    sketches: NDArray[np.int8]
    """(axes, items): each item's offset from its centroid on a few axes, sorted as `order` is.

    Each item's sketch sums to zero, but for rounding.
    """
    encoding: Floats
    """(width, axes): turns an offset into its sketch."""
    decoding: Floats
    """(width, axes): its transpose turns a sketch back into about that offset."""
    domain_means: Floats
    """(domains, width): what the view takes from each domain's rows. Only the view of words has any."""
    domain_sizes: Ints
    """(domains,): the number of items that each of those is the mean of."""

    @cached_property
    def order(self) -> Ints:
        """The items' positions, sorted by cluster."""
        return np.argsort(self.clusters, kind="stable")

    @cached_property
    def places(self) -> Ints:
        """Each item's place in `order`."""
        places = np.empty_like(self.order)
        places[self.order] = np.arange(len(places))
        return places

    @cached_property
    def sizes(self) -> Ints:
        """The number of items in each cluster."""
        return np.bincount(self.clusters, minlength=len(self.centroids))

    def save(self, folder: Path, view: str) -> None:
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in _SMALL_ARRAYS}
        (folder / f"{_PREFIX}{view}{_SUFFIX}").write_bytes(save(arrays))
        save_rows(folder / f"{_PREFIX}{view}.npy", self.codes)
        np.save(folder / f"{_PREFIX}{view}{_SKETCHES}", self.sketches)


def is_index_file(name: str) -> bool:
    """Whether a generation's file belongs to an index, so that search can do without it."""
    return name.startswith((_PREFIX, *_UNREAD_PREFIXES))


def load_indexes(folder: Path, listed: Collection[str]) -> dict[str, StoredIndex]:
    """A generation's indexes by view. `listed` has the names of its files.

    An index that has no `-axes.npy` is of another sort, and is not read.
    """
    indexes = {}
    for name in listed:
        if name.startswith(_PREFIX) and name.endswith(_SUFFIX):
            if name.removesuffix(_SUFFIX) + _SKETCHES not in listed:
                continue
            with reading(folder / name) as file:
                codes = load_rows(file.with_suffix(".npy"), listed)
                sketches = np.asarray(np.load(folder / f"{file.stem}{_SKETCHES}", mmap_mode="r"))
                index = StoredIndex(codes=codes, sketches=sketches, **load_file(file))
                indexes[file.stem.removeprefix(_PREFIX)] = index
    return indexes
