"""The three views of the items that a query is compared with, each by a dot product."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from samekind.arrays import Floats, Ints, blocks
from samekind.library.store.arrays import Arrays
from samekind.methods.spaces import Space
from samekind.methods.spaces.parts import FusedItems


@dataclass(frozen=True)
class View(ABC):
    """A row for each item, which is computed from the stored arrays when it is asked for."""

    name: ClassVar[str]
    sketch_width: ClassVar[int] = 32
    """The bytes of each item that a query scans."""
    arrays: Arrays

    @abstractmethod
    def rows(self, positions: Ints) -> Floats:
        """(positions, width): the rows of the items at these positions."""

    def parts(self, count: int) -> list[slice]:
        """Slices of `count` positions, each short enough to ask for its rows at once."""
        return list(blocks(count, self.arrays.features.shape[1]))

    def scores(self, positions: Ints, query: Floats) -> Floats:
        """The dot product of the query with each of these items' rows."""
        scores = np.empty(len(positions), dtype=np.float32)
        for part in self.parts(len(positions)):
            scores[part] = self.rows(positions[part]) @ query
        return scores


@dataclass(frozen=True)
class VectorView(View):
    """The vectors of the learnt space."""

    name = "vectors"

    def rows(self, positions: Ints) -> Floats:
        return np.asarray(self.arrays.vectors[positions])

    def scores(self, positions: Ints, query: Floats) -> Floats:
        vectors = self.arrays.vectors
        if isinstance(vectors, np.ndarray) and len(positions) > len(vectors) // 4:
            return np.asarray(vectors @ query)[positions]  # picking out the rows would cost more
        return super().scores(positions, query)


@dataclass(frozen=True)
class LookView(View):
    """The fused and centred features of the encoder, without the adapted block."""

    name = "look"
    space: Space
    is_adapted: bool

    def rows(self, positions: Ints) -> Floats:
        features, domains = np.asarray(self.arrays.features[positions]), self.arrays.domains[positions]
        return self.rows_of(self.space.fused_items(features, domains))

    def rows_of(self, items: FusedItems) -> Floats:
        """The rows that these items have, whether or not the library holds them."""
        without = slice(-1, None) if self.is_adapted else slice(0)
        return self.space.without_blocks(items.apply(lambda rows: rows.centred), without)


@dataclass(frozen=True)
class WordView(View):
    """The columns of the features that a text is comparable with, at unit length, less their domain's mean.

    Cosines to a text run higher in some domains than in others, which the means make up for.
    """

    name = "words"
    sketch_width = 96  # a text depends more than a picture on the axes along which the items vary little
    domains: Ints
    """The number of each item's own domain."""
    means: Floats
    """(domains, width)."""

    @classmethod
    def of(cls, arrays: Arrays, domains: Ints, searched: int, width: int) -> "WordView":
        """The view whose means are those of the first `searched` items."""
        count = domains.max() + 1
        sums = np.zeros((count, width), dtype=np.float32)
        for block in blocks(searched, width):
            rows = np.asarray(arrays.features[block, :width])
            places = (domains[block], np.arange(len(rows)))
            sums += sparse.coo_array((1 / _lengths(rows), places), (count, len(rows))) @ rows
        sizes = np.maximum(np.bincount(domains[:searched], minlength=count), 1)
        return cls(arrays, domains, (sums / sizes[:, None]).astype(np.float32))

    def rows(self, positions: Ints) -> Floats:
        leading = np.asarray(self.arrays.features[positions, : self.means.shape[1]])
        leading /= _lengths(leading)[:, None]
        leading -= self.means[self.domains[positions]]
        return leading


def _lengths(rows: Floats) -> Floats:
    """Each row's length, or a tiny one for a row of zeros. Unlike `np.linalg.norm`, it copies nothing."""
    return np.asarray(np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12))
