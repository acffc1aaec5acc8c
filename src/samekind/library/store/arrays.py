"""A generation's features, domains and vectors, in `.npy` files."""

import math
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.library.store.checksums import LARGEST_ALWAYS_CHECKED, Damaged, reading
from samekind.library.store.rows import load_rows, save_rows
from samekind.methods.spaces import Space

SPACE = "space.safetensors"
_FEATURES = "features.npy"
_DOMAINS = "domains.npy"
_VECTORS = "vectors.npy"
_ROWS_EMBEDDED = 32
_LARGEST_ROUNDING = 0.05
"""The largest distance allowed between two computations of one vector. Machines differ by far less."""


@dataclass(frozen=True)
class Arrays:
    """The arrays that have a row for each item.

    After an update, `features` and `vectors` may be `LayeredRows`. So index them before computing with them.
    """

    features: Floats
    domains: Ints
    """The number of the fitted domain that each item is taken to be from."""
    vectors: Floats

    def save(self, folder: Path) -> None:
        save_rows(folder / _FEATURES, self.features)
        np.save(folder / _DOMAINS, self.domains)
        save_rows(folder / _VECTORS, self.vectors)

    @classmethod
    def load(cls, folder: Path, listed: Container[str], items: int) -> "Arrays":
        """Map the arrays into memory. An array that has not `items` rows raises `Damaged`."""
        arrays = []
        for name in (_FEATURES, _DOMAINS, _VECTORS):
            with reading(folder / name) as file:
                arrays.append(load_rows(file, listed))
                if len(arrays[-1]) != items:
                    raise Damaged(file, f"it has {len(arrays[-1]):,} rows for {items:,} items")
        return cls(*arrays)

    def check_against(self, space: Space, domain_count: int, folder: Path) -> None:
        """Raise `Damaged` unless the space still embeds the features as the stored vectors.

        This stands in for the checksums that format 1 lacks.
        """
        count = len(self.domains)
        step = 1 if self.features.nbytes <= LARGEST_ALWAYS_CHECKED else max(1, count // _ROWS_EMBEDDED)
        features, vectors = self.features[::step], self.vectors[::step]
        if not (np.isfinite(features).all() and features.any(axis=1).all()):
            raise Damaged(folder / _FEATURES, "some rows are empty, or are no numbers")
        if self.domains.min() < 0 or self.domains.max() >= domain_count:
            raise Damaged(folder / _DOMAINS, "it names domains that the fit lacks")
        # A sound vector is 0 where an item is the only one that its domain was centred on.
        odd = step * np.flatnonzero(~np.isclose(np.linalg.norm(vectors, axis=1), 1, atol=_LARGEST_ROUNDING))
        if self._differ(space, odd[:_ROWS_EMBEDDED], folder).any():
            raise Damaged(folder / _VECTORS, "some rows are no unit vectors")
        sample = np.arange(0, count, math.ceil(count / _ROWS_EMBEDDED))
        if self._differ(space, sample, folder).mean() > 1 / 4:
            raise Damaged(folder / SPACE, f"it no longer turns {_FEATURES} and {_DOMAINS} into {_VECTORS}")

    def _differ(self, space: Space, rows: Ints, folder: Path) -> Bools:
        """Whether each of these rows, embedded again, differs from its stored vector."""
        if len(rows) == 0:
            return np.zeros(0, dtype=bool)
        with reading(folder / SPACE), np.errstate(all="ignore"):
            embedded = space.embed(self.features[rows], self.domains[rows])
            distances = np.linalg.norm(embedded - self.vectors[rows], axis=1)
        return np.asarray(np.isnan(distances) | (distances > _LARGEST_ROUNDING))
