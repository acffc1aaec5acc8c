"""Grouping the items for the audit and the browser alike: by confusion, duplicate, shape and class."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.library.audit.leaks import cross_splits
from samekind.library.store.catalogue import Entry
from samekind.library.store.current_items import CurrentItems
from samekind.methods.samples import ABSENT

_MOST_CANDIDATES = 40
"""The examples of a class in one domain are the most typical among this many of its surest items."""


@dataclass(frozen=True)
class Confusion:
    """The flagged items that are labelled as one class and look like another, the most doubtful first.

    >>> (confusion,) = library.audit().confusions()
    >>> confusion.given_label, confusion.suggested_label, len(confusion.entries)
    ('blue', 'red', 1)
    """

    given_label: str
    suggested_label: str
    entries: list[Entry]

    @classmethod
    def of(cls, entries: list[Entry]) -> "Confusion":
        return cls(str(entries[0].label), str(entries[0].suggested_label), entries)


@dataclass(frozen=True)
class Duplicates:
    """The items that are one picture or shape, saved more than once.

    >>> (group,) = library.audit().duplicates()
    >>> [entry.path.name for entry in group.entries], group.exact, group.conflict
    (['blue0.png', 'copy.png'], True, False)
    """

    entries: list[Entry]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Duplicates":
        return cls(sorted(entries, key=lambda entry: entry.path))

    @cached_property
    def copied(self) -> set[str]:
        """The digests that occur more than once."""
        return {digest for digest, count in Counter(e.digest for e in self.entries).items() if count > 1}

    @cached_property
    def exact(self) -> bool:
        """Whether all the files have the same bytes."""
        return len({entry.digest for entry in self.entries}) == 1

    @cached_property
    def varied(self) -> bool:
        """Whether any item is in the group only as a mirrored or cropped copy."""
        return any(entry.variation for entry in self.entries)

    @cached_property
    def conflict(self) -> bool:
        """Whether the items have different labels."""
        return len({entry.label for entry in self.entries} - {None}) > 1

    @cached_property
    def leak(self) -> bool:
        """Whether the items lie in several splits."""
        return cross_splits(entry.split for entry in self.entries)


def by_label_pair(labels: Ints | int, others: Ints, positions: Ints) -> dict[tuple[int, int], Ints]:
    """Group the positions by their label and by a second number, such as their suggestion or domain."""
    width = int(others.max()) + 2
    keys = (labels + 1) * width + others + 1  # ABSENT is -1
    return {(key // width - 1, key % width - 1): group for key, group in _by_key(keys, positions).items()}


def duplicate_positions(items: CurrentItems) -> list[Ints]:
    """The positions of each group of duplicates, without the items set aside. Conflicts come first."""
    numbers = items.stored.duplicate_groups
    groups = _by_key(numbers, np.flatnonzero((numbers > 0) & ~items.set_aside)).values()
    several = [group for group in groups if len(group) > 1]
    return sorted(several, key=lambda group: len(set(items.labels[group].tolist()) - {ABSENT}) < 2)


def other_size_positions(items: CurrentItems) -> list[Ints]:
    """The positions of each group that has one shape in several sizes, without the items set aside."""
    numbers, duplicates = items.stored.shape_groups, items.stored.duplicate_groups
    groups = _by_key(numbers, np.flatnonzero((numbers > 0) & ~items.set_aside)).values()
    sizes = np.where(duplicates > 0, -duplicates, np.arange(len(numbers)))  # duplicates count as one size
    return [group for group in groups if len(np.unique(sizes[group])) > 1]


def smallest_first(entries: Iterable[Entry]) -> list[Entry]:
    """The sizes of one shape in order, with those that are stated in one unit together."""
    return sorted(entries, key=lambda entry: (entry.unit or "mm", entry.size, entry.path))


def trusted_examples(items: CurrentItems, vectors: Floats, classes: Sequence[int], count: int) -> list[int]:
    """The positions of `count` typical, unflagged items of each of the classes, from each domain in turn."""
    is_trusted = np.isin(items.labels, classes) & items.searched & ~items.flagged & ~items.no_class
    trusted = np.flatnonzero(is_trusted)
    surest_first = trusted[np.argsort(items.p_wrong[trusted], kind="stable")]
    examples = []
    for members in _by_key(items.labels, surest_first).values():
        by_domain = []
        for in_domain in list(_by_key(items.stored.domains, members).values())[:count]:
            surest = in_domain[:_MOST_CANDIDATES]
            by_domain.append(surest[np.argsort(-vectors[surest] @ vectors[surest].mean(axis=0))])
        examples += [position for position in chain(*zip_longest(*by_domain)) if position is not None][:count]
    return examples


def _by_key(keys: Ints, positions: Ints) -> dict[int, Ints]:
    """Group the positions by `keys[position]`, lowest key first. Each group keeps their order."""
    ordered = positions[np.argsort(keys[positions], kind="stable")]
    found, starts = np.unique(keys[ordered], return_index=True)
    return dict(zip(found.tolist(), np.split(ordered, starts)[1:], strict=True))
