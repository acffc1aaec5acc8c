"""The two interfaces that a space is composed of, and the input that both take.

A classifier or a ranker is a pure function of `KindRows`, written against the array API standard. It must not
branch on the rows' values or count them with `len`, or it could not be traced for a batch of any size.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from samekind.arrays import Array, Bools
from samekind.methods.spaces.centring import Centring


@dataclass(frozen=True)
class KindRows:
    """Some items that are all of one kind."""

    centring: Centring
    features: Array
    """(items, width): the encoder's features."""
    domains: Array
    """(items,): each item's domain, given or inferred."""
    kind: int

    @cached_property
    def centred(self) -> Array:
        """(items, width): the unit features without their domain's offset."""
        return self.centring.subtract_offsets(self.features, self.domains)


@dataclass(frozen=True)
class FusedItems:
    """Some items of any kinds, which are fused and centred once, however many formulas are applied."""

    groups: list[tuple[Bools, KindRows]]
    """For each kind among the items, a mask of its items and their rows."""

    def apply(self, formula: Callable[[KindRows], Array]) -> Array:
        """The formula's values for all the items, in their order."""
        values = [formula(rows) for _, rows in self.groups]
        if len(values) == 1:
            return values[0]
        places = np.concatenate([np.flatnonzero(mask) for mask, _ in self.groups])
        return np.concatenate(values)[np.argsort(places)]


class Classifier(Protocol):
    def probabilities(self, rows: KindRows) -> Array:
        """(items, classes): how likely each item is to be of each class, by its features alone."""


class Ranker(Protocol):
    def vectors(self, rows: KindRows) -> Array:
        """(items, dimensions): unit vectors, whose dot products rank the items."""
