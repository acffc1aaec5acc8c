"""What a query was taken for, and which of its hits are that, rather than merely the nearest items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.library.search.names import NameMatches
from samekind.library.search.ranking import look_view
from samekind.library.search.selection import Hit
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.stored_items import LabelColumn
from samekind.methods.samples import ABSENT
from samekind.methods.spaces.parts import FusedItems

_LEAST_COSINE_OF_A_COPY = 0.95
"""How close the looks of two pictures must be for one to count as a copy of the other.

On grocery and furniture photos, pictures that are saved again pass it, as do most that are also shrunk to
70%. The nearest other shot passes it for 1 or 2 pictures in 100.
"""


class Examples(NamedTuple):
    """What it takes to tell the copies of a query's examples."""

    looks: Floats
    """Each example's row in `look_view`."""
    positions: list[int | None]
    """Each example's position in the library, or None if the library lacks it."""


@dataclass(frozen=True)
class Meaning:
    """What a query was taken for."""

    confident: bool
    label: str | None = None
    names: NameMatches | None = None
    """The items that the query's words name, if they name any that can be found."""
    examples: Examples | None = None
    """The query's examples, whose copies are matches whatever their class."""

    def marked(self, snapshot: Snapshot, hits: Sequence[Hit]) -> list[Hit]:
        """The hits, each with whether and why it is a match."""
        positions = snapshot.items.stored.positions([hit.id for hit in hits])
        copies = np.zeros(len(hits), dtype=bool)
        if self.examples is not None and hits:
            is_picture = np.array([hit.kind == "image" for hit in hits])
            copies = _copies(snapshot, self.examples, positions, is_picture)
        return [self._marked(*one) for one in zip(hits, positions.tolist(), copies.tolist(), strict=True)]

    def _marked(self, hit: Hit, position: int, is_copy: bool) -> Hit:
        if self.names is not None and self.names.closeness[position]:
            column, value = self.names.matched(position, hit)
            return replace(hit, match=True, matched_by="name", matched_column=column, matched_value=value)
        if is_copy:
            return replace(hit, match=True, matched_by="copy")
        if self.label is None:
            # Where neither a class nor a name parts the hits, all of a confident query's hits count.
            return replace(hit, match=self.confident and self.names is None)
        # Every item has a suggestion, even one that looks like no class.
        is_stray = hit.no_class and hit.label != hit.suggested_label
        if hit.suggested_label == self.label and not is_stray:
            return replace(hit, match=True, matched_by="class")
        return hit


def class_of_examples(
    snapshot: Snapshot, examples: FusedItems, positions: Sequence[int | None]
) -> str | None:
    """The present name of the class that is likeliest for the examples together.

    An example that is an item of the library counts for the class that it is reviewed or suggested as.
    """
    generation, items = snapshot.generation, snapshot.items
    if generation.space.classifier is None:
        return None
    probabilities = examples.apply(generation.space.classifier.probabilities)
    numbers = LabelColumn.of(generation.record.fit.classes).class_numbers(items.classes)
    votes = np.zeros(len(items.classes))
    for row, own in zip(probabilities, positions, strict=True):
        if own is not None and items.suggested[own] != ABSENT:
            votes[items.suggested[own]] += 1
        else:
            votes += np.bincount(numbers, row, len(votes))  # merged classes share a number
    return items.classes[int(votes.argmax())]


def _copies(snapshot: Snapshot, examples: Examples, positions: Ints, is_picture: Bools) -> Bools:
    """Whether each of these items is an example, a duplicate of one, or a picture just like one."""
    cosines = look_view(snapshot).rows(positions) @ examples.looks.T
    # Two sizes of a part look alike, so a shape is a copy only if the fit has measured that it is.
    copies: Bools = is_picture & (cosines.max(axis=1) >= _LEAST_COSINE_OF_A_COPY)
    catalogue = snapshot.generation.catalogue
    for own in examples.positions:
        if own is not None:
            copies |= positions == own
            if group := catalogue.entry(own).duplicate_group:
                copies |= snapshot.items.stored.duplicate_groups[positions] == group
    return copies
