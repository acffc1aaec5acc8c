"""Looking through a library of any size: counts, and one page of items at a time."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from samekind.arguments import checked_methods
from samekind.arrays import Bools, Ints
from samekind.collection import name_key
from samekind.errors import InputError
from samekind.library.audit.browsed_columns import browsed_columns
from samekind.library.audit.groups import (
    Duplicates,
    by_label_pair,
    duplicate_positions,
    other_size_positions,
    smallest_first,
    trusted_examples,
)
from samekind.library.audit.item_masks import decision_masks, finding_masks, name_mask
from samekind.library.audit.tsne_map import tsne_map
from samekind.library.audit.unlabelled_queue import unlabelled_order
from samekind.library.search.conditions import Condition
from samekind.library.search.filters import Filters, conditions, further_columns
from samekind.library.store.catalogue import Entry
from samekind.library.store.columns import columns_of
from samekind.library.store.current_items import CurrentItems
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.stored_items import known_name
from samekind.methods.samples import ABSENT

Status = Literal[
    "all",
    "undecided",
    "flagged",
    "unlabelled",
    "no_class",
    "leak",
    "defect",
    "reviewed",
    "set_aside",
    "spot_check",
]
"""A queue of items to review. `spot_check` is the labels that are judged and not yet reviewed.

An item leaves every queue but `all`, `reviewed` and `set_aside` once it is decided.
"""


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
class Choices:
    """The values that each filter of `Browser.items` can take, with the number of items that have each.

    >>> library.browse().choices().decision
    {'undecided': 14}
    """

    label: dict[str, int]
    domain: dict[str, int]
    split: dict[str, int]
    finding: dict[str, int]
    decision: dict[str, int]
    added_lately: int
    columns: dict[str, list[str]]
    """The commonest values of each of the manifests' further columns."""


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
        self._browsed = browsed_columns(snapshot)
        self._items = snapshot.items
        self._stored = snapshot.items.stored
        self._domains = list(snapshot.generation.record.kinds)

    @property
    def classes(self) -> list[str]:
        """Every class that a decision may name, including those that no item has now."""
        return self._items.classes

    @property
    def classes_in_use(self) -> list[str]:
        """The classes that some item has, or that were stated for the fit. An emptied class is left out.

        >>> _ = library.decide({entry.id: "blue" for entry in library.browse().items(label="red").entries})
        >>> _ = library.decide({8: "blue"})
        >>> library.browse().classes_in_use
        ['blue']
        """
        items = self._items
        filled = _counted(items.classes, items.labels[items.labelled])
        stated = set(map(name_key, self._snapshot.generation.record.fit.stated_classes))
        return [name for name in items.classes if name in filled or name_key(name) in stated]

    @property
    def fit_version(self) -> str:
        """A short string that changes with every fit or update."""
        return hashlib.sha256(str(self._snapshot.opened.stamp).encode()).hexdigest()[:12]

    def counts(self) -> dict[str, int]:
        """The number of items with each status.

        >>> library.browse().counts()["flagged"]
        1
        """
        return {status: int(np.count_nonzero(self._having(status))) for status in get_args(Status)}

    def choices(self) -> Choices:
        """The values by which `items` can narrow this library, each with its number of items.

        >>> choices = library.browse().choices()
        >>> choices.label, choices.finding["duplicate"]
        ({'blue': 8, 'red': 6}, 2)
        """
        items = self._items
        splits = columns_of(self._snapshot.generation.catalogue).splits
        further = further_columns(self._snapshot)
        return Choices(
            label=_counted(items.classes, items.labels[items.labelled]),
            domain=_counted(self._domains, self._stored.domains),
            split=_counted(splits.values, splits.codes),
            finding=self.findings(),
            decision=_sizes(decision_masks(items)),
            added_lately=int(self._browsed.added_lately.sum()),
            columns={title: self._browsed.commonest(column) for title, column in further.items()},
        )

    def findings(self) -> dict[str, int]:
        """The number of items with each finding that occurs.

        >>> library.browse().findings()["flagged"]
        1
        """
        return _sizes(finding_masks(self._snapshot))

    def items(
        self,
        status: Status = "all",
        *,
        label: str | None = None,
        suggested_label: str | None = None,
        domain: str | None = None,
        split: str | None = None,
        finding: str | None = None,
        decision: str | None = None,
        added_lately: bool = False,
        where: str | Sequence[str] | None = None,
        text: str | None = None,
        sort: str | None = None,
        first: int | None = None,
        start: int = 0,
        limit: int = 100,
    ) -> Page:
        """A page of the items that match all the filters. `choices` lists their values.

        `where` holds conditions on columns, as in a search. `text` is looked for in the files' names, the
        objects and the columns. `added_lately` keeps the items that joined the library last.

        `sort` is `doubt`, `class`, `name`, `newest`, `copies`, `column:TITLE` or `-column:TITLE`. Without it,
        each status has its own order: by doubt, or else by the last decision for reviewed items, by what
        their labels would teach for unlabelled ones, and the sample's order for a spot check.

        The page starts `start` items into the list. With `first`, it counts from the item with that id, so
        that decisions on earlier pages do not shift it.

        >>> [entry.path.name for entry in library.browse().items("flagged").entries]
        ['misfiled.png']
        >>> [entry.path.name for entry in library.browse().items(finding="duplicate", sort="name").entries]
        ['blue0.png', 'copy.png']
        """
        if min(start, limit) < 0:
            raise InputError(f"start is {start} and limit is {limit}. Neither may be negative.")
        in_split = () if split is None else (Condition("split", "=", split),)
        filters = Filters(domain, label, (*conditions(where), *in_split))
        chosen = self._having(status) & filters.met(self._snapshot)
        if suggested_label is not None:
            chosen &= self._items.suggested == self._items.class_number(suggested_label)
        if finding is not None:
            chosen &= _named(finding_masks(self._snapshot), finding, "finding")
        if decision is not None:
            chosen &= _named(decision_masks(self._items), decision, "decision")
        if added_lately:
            chosen &= self._browsed.added_lately
        if text:
            chosen &= name_mask(self._snapshot, text)
        order = self._order(status) if sort is None else self._sorted(sort)
        places = np.flatnonzero(chosen[order])
        if first is not None and len(passed := np.flatnonzero(self._stored.ids[order] == first)):
            start += int(np.searchsorted(places, passed[0]))
        before = min(start, len(places))
        return Page(self._entries(order[places[before:][:limit]]), len(places), before)

    def copies(self, id_: int, limit: int = 20) -> list[Entry]:
        """The other items in an item's group of duplicates, without those set aside.

        >>> [entry.path.name for entry in library.browse().copies(1)]
        ['copy.png']
        """
        group = self._snapshot.find(id_).duplicate_group
        if group is None:
            return []
        others = (self._stored.duplicate_groups == group) & (self._stored.ids != id_) & ~self._items.set_aside
        return self._entries(np.flatnonzero(others)[:limit])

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
        if status in ("leak", "defect"):
            return finding_masks(self._snapshot)[status] & ~items.reviewed
        masks = {
            "all": np.ones_like(items.reviewed),
            "undecided": ~items.reviewed,
            "flagged": items.flagged,
            "unlabelled": (items.labels == ABSENT) & ~items.reviewed,
            "no_class": items.no_class,
            "reviewed": items.reviewed,
            "set_aside": items.set_aside,
            "spot_check": items.judged_unreviewed,
        }
        if status not in masks:
            raise InputError(f'The status is "{status}". It must be one of: {", ".join(get_args(Status))}.')
        return np.asarray(masks[status])

    def _order(self, status: Status) -> Ints:
        """The positions in the order in which items of this status are listed."""
        if status in ("reviewed", "set_aside"):
            return self._items.latest_reviewed
        if status == "unlabelled":
            return unlabelled_order(self._snapshot)
        if status == "spot_check":
            return self._stored.by_spot_check
        # This order ignores the reviews, so that `first` keeps its place once that item has been decided.
        return self._browsed.copies_together if status == "leak" else self._stored.by_p_wrong

    def _sorted(self, sort: str) -> Ints:
        """All positions, in the order that `sort` names."""
        prefix, _, title = sort.partition(":")
        if prefix in ("column", "-column"):
            further = further_columns(self._snapshot)
            column = further[known_name(title, list(further), "column")]
            return self._browsed.by_column(column, descending=prefix == "-column")
        if sort == "doubt":
            # A decided item is in no doubt, whatever the fit thought of it.
            by_p_wrong = self._stored.by_p_wrong
            return by_p_wrong[np.argsort(self._items.reviewed[by_p_wrong], kind="stable")]
        if sort == "class":
            return _by_class(self._items)
        if sort == "name":
            return self._browsed.by_column(columns_of(self._snapshot.generation.catalogue).file_stems)
        if sort == "newest":
            return self._browsed.newest_first
        if sort == "copies":
            return self._browsed.copies_together
        raise InputError(
            f'The order is "{sort}". It must be one of: doubt, class, name, newest, copies, column:TITLE, '
            "-column:TITLE."
        )

    def _entries(self, positions: Sequence[int] | Ints) -> list[Entry]:
        return [self._items.entry(position) for position in positions]


def _by_class(items: CurrentItems) -> Ints:
    """All positions by class, with the unlabelled items last."""
    unlabelled = len(items.classes)
    labels = np.where(items.labelled, items.labels, unlabelled)
    # NumPy sorts integers of up to 16 bits in linear time.
    return np.argsort(labels.astype(np.min_scalar_type(unlabelled)), kind="stable")


def _named(masks: Mapping[str, Bools], name: str, noun: str) -> Bools:
    if name not in masks:
        raise InputError(f'The {noun} is "{name}". It must be one of: {", ".join(masks)}.')
    return masks[name]


def _sizes(masks: Mapping[str, Bools]) -> dict[str, int]:
    """The number of items in each mask that has any."""
    return {name: int(np.count_nonzero(mask)) for name, mask in masks.items() if mask.any()}


def _counted(names: Sequence[str], numbers: Ints) -> dict[str, int]:
    """How often each name occurs, given its indices in `names`. Empty and unused names are left out."""
    sizes = np.bincount(numbers, minlength=len(names)).tolist()
    return {name: size for name, size in zip(names, sizes, strict=True) if name and size}
