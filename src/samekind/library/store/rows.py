"""Arrays with a row for each item, which an update revises without writing the unchanged rows again.

An array `NAME.npy` may have a layer over it, in two more files. `NAME-added.npy` has the rows that it lacks,
and `NAME-places.npy` has each item's row among the rows of both.
"""

import os
import shutil
from collections.abc import Container
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Ints, blocks
from samekind.library.store.checksums import reading

NEW = -1
"""In place of a position in the last generation, this marks a row that has none."""

_LARGEST_LAYER = 0.2
"""An array is written whole once its added and its unused rows together are this share of it."""

Rows = NDArray[Any]


class LayeredRows:
    """A stored array with a layer over it. Indexing it gives an ordinary array, as does `np.asarray`.

    Unlike an ordinary array's, a slice is a copy, so read many rows a block at a time.
    """

    def __init__(self, base: np.memmap[Any, Any], added: Rows, places: Ints) -> None:
        self.base = base
        self.added = added
        self.places = places
        self.shape = (len(places), *base.shape[1:])
        self.dtype = base.dtype

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, key: Any) -> Rows:
        rows, *columns = key if isinstance(key, tuple) else (key,)
        places = self.places[rows]
        if places.ndim == 0:
            return np.asarray(self[[rows], *columns][0])
        is_added = places >= len(self.base)
        found = np.asarray(self.base)[np.where(is_added, 0, places), *columns]
        if is_added.any():
            found[is_added] = self.added[places[is_added] - len(self.base), *columns]
        return found

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Rows:
        return np.asarray(self[:], dtype=dtype)

    @property
    def layer_share(self) -> float:
        """The number of added rows and of unused rows, as a share of the stored array's."""
        used = np.count_nonzero(np.bincount(self.places[self.places < len(self.base)]))
        return float(len(self.added) + len(self.base) - used) / len(self.base)


def revised(stored: Rows, origins: Ints, new: Rows) -> Rows:
    """The rows of a loaded array at `origins`, with the rows of `new` in turn where an origin is NEW."""
    old = stored if isinstance(stored, LayeredRows) else _without_layer(stored)
    places = old.places[origins]
    places[origins == NEW] = len(old.base) + len(old.added) + np.arange(len(new))
    is_added = places >= len(old.base)
    added = np.concatenate([old.added, new])[places[is_added] - len(old.base)]
    places[is_added] = len(old.base) + np.arange(len(added))
    return cast(Rows, LayeredRows(old.base, added, places))


def is_written_whole(rows: Rows) -> bool:
    """Whether `save_rows` writes every row, and not just a layer."""
    return not isinstance(rows, LayeredRows) or rows.layer_share >= _LARGEST_LAYER


def save_rows(file: Path, rows: Rows) -> None:
    """Write the array or, if it is a thin layer over a stored one, take that over and write the layer."""
    if is_written_whole(rows):
        _save_whole(file, rows)
        return
    layered = cast(LayeredRows, rows)
    take_over(Path(str(layered.base.filename)), file)
    if not np.array_equal(layered.places, np.arange(len(layered.base))):
        added_file, places_file = _layer_files(file)
        np.save(added_file, layered.added)
        np.save(places_file, layered.places)


def load_rows(file: Path, listed: Container[str]) -> Rows:
    """Map the array into memory, or raise `Damaged`. `listed` has the names of the generation's files."""
    added_file, places_file = _layer_files(file)
    with reading(file):
        base = np.load(file, mmap_mode="r")
    if places_file.name not in listed:
        return cast(Rows, base)
    with reading(added_file):
        added = np.asarray(np.load(added_file, mmap_mode="r"))
    with reading(places_file):
        return cast(Rows, LayeredRows(base, added, np.load(places_file)))


def take_over(stored: Path, file: Path) -> None:
    """Give the next generation a file of the live one: a hard link, or a copy on a disk that has none."""
    try:
        os.link(stored, file)
    except OSError:
        shutil.copyfile(stored, file)


def _without_layer(stored: Any) -> LayeredRows:
    return LayeredRows(stored, np.asarray(stored[:0]), np.arange(len(stored)))


def _layer_files(file: Path) -> tuple[Path, Path]:
    return file.with_stem(f"{file.stem}-added"), file.with_stem(f"{file.stem}-places")


def _save_whole(file: Path, rows: Rows) -> None:
    """Write a block at a time, so that no second copy is held."""
    with file.open("wb") as output:
        header = {"descr": rows.dtype.str, "fortran_order": False, "shape": rows.shape}
        np.lib.format.write_array_header_1_0(output, header)
        for block in blocks(*rows.shape):
            output.write(rows[block].tobytes())
