"""Which columns of the features each kind of item fills."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samekind.arrays import Array, Bools, Floats, Ints, namespace, spans, unit


@dataclass(frozen=True)
class Kinds:
    """The layout of the features, whose columns come in parts, such as an encoder's block and the geometry.

    An item is all zero in a part that it lacks.
    """

    widths: Ints
    """(parts,): the number of columns in each part."""
    held: Bools
    """(kinds, parts): whether the items of a kind have a part."""
    by_domain: Ints
    """(domains,): each domain's kind."""

    @classmethod
    def fit(cls, features: Floats, domains: Ints, widths: Sequence[int], by_domain: Ints) -> "Kinds":
        """Find the parts that each kind has, from its items' features."""
        held = np.zeros((by_domain.max() + 1, len(widths)), dtype=bool)
        kinds = cls(np.array(widths), held, by_domain)
        np.logical_or.at(held, by_domain[domains], kinds.parts_of(features))
        # A photo may search a library of meshes alone, so the first part by itself is a kind too.
        first_alone = np.arange(len(widths)) == 0
        if (held == first_alone).all(axis=1).any() or not held[:, 0].any():
            return kinds
        return cls(kinds.widths, np.vstack([held, first_alone]), by_domain)

    def __len__(self) -> int:
        return len(self.held)

    @cached_property
    def spans(self) -> list[slice]:
        """The columns of each part."""
        return spans(self.widths)

    def columns(self, kind: int) -> Bools:
        """(width,): a mask of the columns that the items of a kind fill."""
        return np.repeat(self.held[kind], self.widths)

    def parts_of(self, features: Floats) -> Bools:
        """(items, parts): whether each item has each part."""
        return np.column_stack([features[:, span].any(axis=1) for span in self.spans])

    def filled(self, features: Floats) -> Bools:
        """(items, width): a mask of the columns of the parts that each item has."""
        return np.repeat(self.parts_of(features), self.widths, axis=1)

    def of(self, features: Floats, domains: Ints) -> Ints:
        """Each item's kind, which is its domain's unless another kind has more nearly the same parts."""
        differences = (self.parts_of(features)[:, None] != self.held).sum(axis=2)
        is_own = self.by_domain[domains, None] == np.arange(len(self))
        return np.asarray((2 * differences - is_own).argmin(axis=1))

    def normalise_parts(self, features: Array) -> Array:
        """The features with each part at unit length, so that no encoder's scale outweighs another's."""
        parts = [unit(features[:, span]) for span in self.spans]
        return parts[0] if len(parts) == 1 else namespace(features).concat(parts, axis=1)
