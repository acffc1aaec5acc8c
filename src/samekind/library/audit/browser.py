"""Looking through a library of any size: counts, and one page of items at a time."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from samekind.arguments import checked_methods
from samekind.arrays import Bools, Ints
from samekind.errors import InputError
from samekind.library.audit.groups import (
    Duplicates,
    by_label_pair,
    duplicate_positions,
    other_size_positions,
    smallest_first,
    trusted_examples,
)
from samekind.library.audit.tsne_map import tsne_map
from samekind.library.store.catalogue import Entry
from samekind.library.store.snapshot import Snapshot
from samekind.methods.samples import ABSENT

Status = Literal["all", "flagged", "unlabelled", "no_class", "reviewed", "set_aside", "spot_check"]
"""Which items to browse. `spot_check` is the labels that are judged and not yet reviewed."""


@dataclass(frozen=True)
class Page:
    """Some consecutive entries out of all that match a request.

    >>> page = library.browse().items(label="red", limit=4)
    >>> len(page.entries), page.total, page.before
    (4, 6, 0)
    """

    entries: list[Entry]
    total: int
    before: int
    """The number of matching items that come before the first entry."""


@dataclass(frozen=True)
class Group:
    """The number of items that have one label and one suggestion. None stands for no label, or for any.

    >>> library.browse().groups(by_label=False)
    [Group(label=None, suggested_label='red', items=1)]
    """

    label: str | None
    suggested_label: str | None
    items: int


@dataclass(frozen=True)
class Tally:
    """The counts of one class in one domain. The unlabelled items have the label None.

    >>> blue, red = library.browse().tallies()
    >>> blue.items, blue.flagged
    (8, 1)
    """

    label: str | None
    domain: str
    items: int
    flagged: int
    estimated_wrong: float


@dataclass(frozen=True)
class Dot:
    """An item on the map, at `x` and `y` from 0 to 1.

    >>> dot = library.browse().map()[0]
    >>> dot.id, 0 <= dot.x <= 1
    (1, True)
    """

    id: int
    x: float
    y: float
    domain: str
    label: str | None
    suggested_label: str | None
    flagged: bool


@checked_methods()
class Browser:
    """A view of the library as it was when `Library.browse` was called. It reads only what it returns.

    >>> library.browse().classes
    ['blue', 'red']
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._items = snapshot.items
        self._stored = snapshot.items.stored
        self._domains = list(snapshot.generation.record.kinds)

    @property
    def classes(self) -> list[str]:
        """Every class that a decision may name, including those that no item has now."""
        return self._items.classes

    @property
    def fit_version(self) -> str:
        """A short string that changes with every fit or update."""
        return hashlib.sha256(str(self._snapshot.opened.stamp).encode()).hexdigest()[:12]

    def counts(self) -> dict[str, int]:
        """The number of items with each status.

        >>> library.browse().counts()["flagged"]
        1
        """
        return {status: int(self._having(status).sum()) for status in get_args(Status)}

    def items(
        self,
        status: Status = "all",
        *,
        label: str | None = None,
        suggested_label: str | None = None,
        domain: str | None = None,
        first: int | None = None,
        limit: int = 100,
    ) -> Page:
        """A page of the items that match, the most doubtful first.

        Reviewed items come by their last decision instead, and spot checks in their own order. The page
        starts at the item with the id `first`, so decisions on earlier pages do not shift it.

        >>> [entry.path.name for entry in library.browse().items("flagged").entries]
        ['misfiled.png']
        """
        chosen = self._having(status) & self._stored.in_domain(domain)
        for name, numbers in ((label, self._items.labels), (suggested_label, self._items.suggested)):
            if name is not None:
                chosen &= numbers == self._items.class_number(name)
        order = self._order(status)
        places = np.flatnonzero(chosen[order])
        passed = np.flatnonzero(self._stored.ids[order] == (first or 0))
        before = int(np.searchsorted(places, passed[0])) if len(passed) else 0
        return Page(self._entries(order[places[before:][:limit]]), len(places), before)

    def groups(self, status: Status = "flagged", *, by_label: bool = True) -> list[Group]:
        """The items of this status, counted by label and suggestion, or by suggestion alone.

        The groups are ordered by their sizes before any review, so they keep their order while being worked
        off.

        >>> library.browse().groups()
        [Group(label='blue', suggested_label='red', items=1)]
        """
        items = self._items
        labels, source_labels = (items.labels, items.source_labels) if by_label else (ABSENT, ABSENT)
        groups = by_label_pair(labels, items.suggested, np.flatnonzero(self._having(status)))
        counted = self._having("all")
        if status == "flagged":  # otherwise the rightly labelled would be counted too
            counted = self._stored.judged & (items.source_labels != items.source_suggested)
        before_reviews = by_label_pair(source_labels, items.source_suggested, np.flatnonzero(counted))
        pairs = sorted(groups, key=lambda pair: -len(before_reviews.get(pair, ())))
        return [Group(items.name(pair[0]), items.name(pair[1]), len(groups[pair])) for pair in pairs]

    def examples(self, label: str, count: int = 4) -> list[Entry]:
        """Typical items of a class whose labels are not in doubt, from each domain in turn.

        >>> [entry.label for entry in library.browse().examples("red", 2)]
        ['red', 'red']
        """
        vectors = self._snapshot.generation.arrays.vectors
        return self._entries(trusted_examples(self._items, vectors, [self._items.class_number(label)], count))

    def sample(self, domain: str | None = None, count: int = 12) -> list[Entry]:
        """A random sample of the items that a search can find, which is the same at every call.

        >>> len(library.browse().sample(count=3))
        3
        """
        chosen = self._stored.in_domain(domain) & self._items.searched
        order = self._stored.shuffled
        return self._entries(order[chosen[order]][:count])

    def tallies(self) -> list[Tally]:
        """The counts of each class in each domain, without the test items and the items set aside.

        >>> [(tally.label, tally.items) for tally in library.browse().tallies()]
        [('blue', 8), ('red', 6)]
        """
        items = self._items
        cells = by_label_pair(items.labels, self._stored.domains, np.flatnonzero(items.searched))
        tallies = []
        for (label, domain), cell in cells.items():
            flagged, wrong = int(items.flagged[cell].sum()), float(items.p_wrong[cell].sum())
            tallies.append(Tally(items.name(label), self._domains[domain], len(cell), flagged, wrong))
        return tallies

    def duplicates(self, start: int = 0, limit: int = 20) -> tuple[list[Duplicates], int]:
        """A page of the groups of duplicates, in the order of `Audit.duplicates`, and the number of all.

        >>> groups, total = library.browse().duplicates()
        >>> len(groups[0].entries), total
        (2, 1)
        """
        groups = duplicate_positions(self._items)
        return [Duplicates.of(self._entries(group)) for group in groups[start:][:limit]], len(groups)

    def other_sizes(self, start: int = 0, limit: int = 20) -> tuple[list[list[Entry]], int]:
        """A page of the groups of `Audit.other_sizes`, and the number of all.

        >>> library.browse().other_sizes()
        ([], 0)
        """
        groups = other_size_positions(self._items)
        return [smallest_first(self._entries(group)) for group in groups[start:][:limit]], len(groups)

    def map(self) -> list[Dot]:
        """Up to 2,000 items in the unit square, with similar ones close together. The first call is slow.

        >>> len(library.browse().map())
        14
        """
        items = self._items
        return [
            Dot(
                int(self._stored.ids[position]),
                x=round(float(place[0]), 4),
                y=round(float(place[1]), 4),
                domain=self._domains[self._stored.domains[position]],
                label=items.name(items.labels[position]),
                suggested_label=items.name(items.suggested[position]),
                flagged=bool(items.flagged[position]),
            )
            for position, place in zip(*tsne_map(self._snapshot.opened), strict=True)
            if not items.set_aside[position]
        ]

    def _having(self, status: Status) -> Bools:
        """A mask of the items with this status."""
        items = self._items
        masks = {
            "all": np.ones_like(items.reviewed),
            "flagged": items.flagged,
            "unlabelled": (items.labels == ABSENT) & ~items.reviewed,
            "no_class": items.no_class,
            "reviewed": items.reviewed,
            "set_aside": items.set_aside,
            "spot_check": items.judged_unreviewed,
        }
        if status not in masks:
            raise InputError(f'The status is "{status}". It must be one of: {", ".join(masks)}.')
        return np.asarray(masks[status])

    def _order(self, status: Status) -> Ints:
        """The positions in the order in which items of this status are listed."""
        if status in ("reviewed", "set_aside"):
            return self._items.latest_reviewed
        return self._stored.by_spot_check if status == "spot_check" else self._stored.by_p_wrong

    def _entries(self, positions: Sequence[int] | Ints) -> list[Entry]:
        return [self._items.entry(position) for position in positions]
