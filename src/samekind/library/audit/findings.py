"""What a library has found: the verdict on each label, the confusions, the duplicates and the leaks."""

from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from samekind.errors import InputError
from samekind.library.audit.groups import (
    Confusion,
    Duplicates,
    by_label_pair,
    duplicate_positions,
    other_size_positions,
    smallest_first,
    trusted_examples,
)
from samekind.library.audit.summary import Summary
from samekind.library.audit.unlabelled_queue import unlabelled_order
from samekind.library.store.catalogue import DEFECTS, Entry
from samekind.library.store.snapshot import Snapshot

_EXAMPLES_OF_A_CLASS = 3


@dataclass(frozen=True)
class Findings:
    """The findings at one moment, as plain data that stays readable after the library has been closed."""

    library: Path
    entries: list[Entry]
    """Every item, test items included, the most doubtful first. Those in `unlabelled` come last."""
    confidence: dict[int, float]
    """The probability of each `suggested_label`, by id. An item whose label was not judged has none."""
    estimated_noise: float | None
    """The expected share of wrong labels, from 0 to 1, test items aside. None if they were not judged."""
    noise_range: tuple[float, float] | None
    """A 90% range for the share of wrong labels. Spot checks narrow it."""
    indistinguishable: list[tuple[str, str]]
    """The pairs of classes that cannot be told apart, between which labels are not judged."""
    caveat: str | None
    """What a person should know before relying on the verdicts."""
    examples: list[Entry]
    """A few trusted items of each class that takes part in a confusion."""
    summary: Summary
    _confusions: list[Confusion]
    _duplicates: list[Duplicates]
    _other_sizes: list[list[Entry]]
    _to_check: list[Entry]
    """The judged and unreviewed items, in the order in which spot checks take them."""
    _snapshot: Snapshot = field(compare=False, repr=False)

    @classmethod
    def of(cls, library: Path, snapshot: Snapshot) -> Self:
        items, stored = snapshot.items, snapshot.items.stored
        fit = snapshot.generation.record.fit
        entries = np.array(items.entries(), dtype=object)
        # Verdicts that recalibration rounds to one value keep the order in which they are browsed.
        order = stored.by_p_wrong[np.argsort(-items.p_wrong[stored.by_p_wrong], kind="stable")]
        queue = unlabelled_order(snapshot)
        order = np.concatenate([order[~np.isin(order, queue)], queue])
        ranks = np.argsort(order)
        confused = by_label_pair(items.labels, items.suggested, order[items.flagged[order]])
        largest_first = sorted(confused.values(), key=lambda group: (-len(group), ranks[group[0]]))
        vectors = snapshot.generation.arrays.vectors
        examples = trusted_examples(items, vectors, list(chain(*confused)), _EXAMPLES_OF_A_CLASS)
        known = ~np.isnan(items.confidence)
        return cls(
            library=library,
            entries=list(entries[order]),
            confidence=dict(zip(stored.ids[known].tolist(), items.confidence[known].tolist(), strict=True)),
            estimated_noise=items.estimated_noise,
            noise_range=items.noise_range,
            indistinguishable=fit.indistinguishable,
            caveat=fit.caveat,
            examples=list(entries[examples]),
            summary=Summary.of(snapshot),
            _confusions=[Confusion.of(list(entries[group])) for group in largest_first],
            _duplicates=[Duplicates.of(entries[group]) for group in duplicate_positions(items)],
            _other_sizes=[smallest_first(entries[group]) for group in other_size_positions(items)],
            _to_check=list(entries[stored.by_spot_check[items.judged_unreviewed[stored.by_spot_check]]]),
            _snapshot=snapshot,
        )

    @property
    def flagged(self) -> list[Entry]:
        """The items whose labels are probably wrong, the most doubtful first."""
        return [entry for entry in self.entries if entry.flagged]

    @property
    def unlabelled(self) -> list[Entry]:
        """The items that have no label and were not set aside. Those whose labels teach most come first."""
        return [entry for entry in self.entries if entry.label is None and not entry.set_aside]

    @property
    def no_class(self) -> list[Entry]:
        """The items that look like none of the classes."""
        return [entry for entry in self.entries if entry.no_class]

    @property
    def defective(self) -> list[Entry]:
        """The pictures that are dark, overexposed, blurred, blank or tiny, without those set aside."""
        return [entry for entry in self.entries if entry.defects and not entry.set_aside]

    @property
    def reviewed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.reviewed]

    @property
    def clashes(self) -> list[Entry]:
        """The reviewed items whose sources have given them a third label since the review."""
        return [entry for entry in self.entries if entry.clashes]

    @property
    def leaks(self) -> list[Entry]:
        """The items that have a copy in another split, or are listed in several. Copies come together."""
        copies = [entry for group in self.duplicates() if group.leak for entry in group.entries]
        listed = [entry for entry in self.entries if entry.listed_across_splits and not entry.set_aside]
        return list({entry.id: entry for entry in (*copies, *listed)}.values())

    def confusions(self) -> list[Confusion]:
        """The flagged items, grouped by their label and suggestion, the largest group first.

        >>> [(one.given_label, one.suggested_label) for one in library.audit().confusions()]
        [('blue', 'red')]
        """
        return list(self._confusions)

    def duplicates(self) -> list[Duplicates]:
        """The groups of duplicates, without the items set aside. Groups whose labels conflict come first.

        >>> [len(group.entries) for group in library.audit().duplicates()]
        [2]
        """
        return list(self._duplicates)

    def defects(self) -> dict[str, list[Entry]]:
        """The `defective` pictures under the name of each defect that occurs. One may be under several.

        >>> library.audit().defects()
        {}
        """
        defective = self.defective
        by_name = {name: [entry for entry in defective if name in entry.defects] for name in DEFECTS}
        return {name: entries for name, entries in by_name.items() if entries}

    def other_sizes(self) -> list[list[Entry]]:
        """The groups of 3D items that are one shape in several sizes, each with the smallest first.

        >>> library.audit().other_sizes()
        []
        """
        return list(self._other_sizes)

    def sample(self, count: int) -> list[Entry]:
        """A spot check: the next `count` labels for a person to judge, or as many as are left.

        The order is fixed, so the sample stays the same until its items are reviewed, and then goes on.

        >>> len(library.audit().sample(5))
        5
        """
        if count < 1:
            raise InputError(f"The sample's size is {count}. It must be at least 1.")
        if all(entry.label is None for entry in self.entries):
            raise InputError("No item has a label, so there is nothing to spot-check.")
        if self.estimated_noise is None:
            raise InputError(f"There are no verdicts for a spot check to correct. {self.caveat}")
        if not self._to_check:
            raise InputError("Every judged label has been reviewed, so there is nothing left to spot-check.")
        return list(self._to_check[:count])
