"""Looking through a library of any size: counts, and a page of items at a time."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal, get_args

import numpy as np

from samekind.arrays import Bools, Ints
from samekind.errors import InputError
from samekind.library.audit import Duplicates
from samekind.library.catalogue import Entry
from samekind.library.searching import position_of
from samekind.library.snapshot import Snapshot
from samekind.methods.samples import ABSENT

Status = Literal["all", "flagged", "unlabelled", "no_class", "reviewed", "set_aside", "spot_check"]

_SUREST = 40
"""Of a class in one domain. The examples are the most typical among these."""


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    total: int
    before: int
    """How many of the total come before the first entry."""


@dataclass(frozen=True)
class Group:
    """Items that are filed as one class and look like another. None stands for any label, or for none."""

    label: str | None
    suggested_label: str | None
    items: int


@dataclass(frozen=True)
class Tally:
    """Of one class in one domain. The unlabelled items have the label None."""

    label: str | None
    domain: str
    items: int
    flagged: int
    estimated_wrong: float


@dataclass(frozen=True)
class Dot:
    id: int
    x: float
    y: float
    domain: str
    label: str | None
    suggested_label: str | None
    flagged: bool


class Browser:
    """The library as it was when `Library.browse` was called."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._ledger = snapshot, snapshot.ledger
        self._fitted, self._domains = snapshot.ledger.fitted, list(snapshot.generation.record.kinds)

    @property
    def classes(self) -> list[str]:
        """All that a decision may name, among them those that no item has now."""
        return self._ledger.classes

    @property
    def fit_version(self) -> str:
        """Changes with every fit or update."""
        return hashlib.sha256(str(self._snapshot.unreviewed.stamp).encode()).hexdigest()[:12]

    def counts(self) -> dict[str, int]:
        """Items of each status."""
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
        """Most doubtful first; the reviewed ones by their last decision, and spot checks by lot.

        The page starts at the item with the id `first`, so decisions on earlier pages do not shift it.
        """
        chosen = self._having(status) & self._in(domain)
        for name, numbers in ((label, self._ledger.labels), (suggested_label, self._ledger.suggested)):
            if name is not None:
                chosen &= numbers == position_of(name, self.classes, "class")
        order = self._order(status)
        places = np.flatnonzero(chosen[order])
        passed = np.flatnonzero(self._fitted.ids[order] == (first or 0))
        before = int(np.searchsorted(places, passed[0])) if len(passed) else 0
        return Page(self._entries(order[places[before:][:limit]]), len(places), before)

    def groups(self, status: Status = "flagged", *, by_label: bool = True) -> list[Group]:
        """Largest first, counting decided items too, so that they keep their order while worked off."""
        ledger, width = self._ledger, len(self.classes) + 1

        def pairs(labels: Ints, suggested: Ints) -> Ints:
            return (labels + 1) * by_label * width + suggested + 1

        found, counts = np.unique(
            pairs(ledger.labels, ledger.suggested)[self._having(status)], return_counts=True
        )
        at_first = pairs(ledger.source_labels, ledger.source_suggested)
        if status == "flagged":  # otherwise the rightly labelled would be counted too
            at_first = at_first[self._fitted.judged & (ledger.source_labels != ledger.source_suggested)]
        at_first.sort()
        sizes = np.searchsorted(at_first, found, side="right") - np.searchsorted(at_first, found)
        order = np.argsort(-sizes, kind="stable")
        return [
            Group(ledger.name(pair // width - 1), ledger.name(pair % width - 1), count)
            for pair, count in zip(found[order].tolist(), counts[order].tolist(), strict=True)
        ]

    def examples(self, label: str, count: int = 4) -> list[Entry]:
        """Typical items whose label is not in doubt, from each domain in turn."""
        ledger, vectors = self._ledger, self._snapshot.generation.arrays.vectors
        trusted = ~ledger.flagged & ~self._having("no_class") & ledger.searched
        members = np.flatnonzero(trusted & (ledger.labels == position_of(label, self.classes, "class")))
        members = members[np.argsort(ledger.p_wrong[members], kind="stable")]
        by_domain = []
        for domain in np.unique(self._fitted.domains[members])[:count]:
            surest = members[self._fitted.domains[members] == domain][:_SUREST]
            by_domain.append(surest[np.argsort(-vectors[surest] @ vectors[surest].mean(axis=0))][:count])
        in_turn = [position for position in chain(*zip_longest(*by_domain)) if position is not None]
        return self._entries(in_turn[:count])

    def sample(self, domain: str | None = None, count: int = 12) -> list[Entry]:
        """Some of the items that a search can find. They are the same at every call."""
        chosen, order = self._in(domain) & self._ledger.searched, self._fitted.shuffled
        return self._entries(order[chosen[order]][:count])

    def tallies(self) -> list[Tally]:
        """Test items, and items that were set aside, are left out."""
        ledger, kept, width = self._ledger, self._ledger.searched, len(self._domains)
        cells, members = np.unique(
            ((ledger.labels + 1) * width + self._fitted.domains)[kept], return_inverse=True
        )
        sums = (np.bincount(members, weights[kept]) for weights in (kept, ledger.flagged, ledger.p_wrong))
        return [
            Tally(ledger.name(cell // width - 1), self._domains[cell % width], int(n), int(f), float(wrong))
            for cell, n, f, wrong in zip(cells.tolist(), *sums, strict=True)
        ]

    def duplicates(self, start: int = 0, limit: int = 20) -> tuple[list[Duplicates], int]:
        """Some groups, in the order of `Audit.duplicates`, and the number of all."""
        ledger = self._ledger
        groups = np.where(ledger.set_aside, 0, self._fitted.duplicate_groups)
        sizes = np.bincount(groups)
        labelled = (groups > 0) & ledger.labelled
        filings = np.unique(np.stack([groups[labelled], ledger.labels[labelled]]), axis=1)[0]
        conflict = np.bincount(filings, minlength=len(sizes)) > 1
        found = np.flatnonzero(sizes[1:] > 1) + 1
        shown = found[np.argsort(~conflict[found], kind="stable")][start:][:limit]
        members = (self._entries(np.flatnonzero(groups == group)) for group in shown)
        return [Duplicates(sorted(entries, key=lambda e: e.path)) for entries in members], len(found)

    def map(self) -> list[Dot]:
        """Up to 2,000 items in the unit square, alike ones close together. The first call takes seconds."""
        ledger, flagged = self._ledger, self._ledger.flagged
        return [
            Dot(
                int(self._fitted.ids[position]),
                x=round(float(place[0]), 4),
                y=round(float(place[1]), 4),
                domain=self._domains[self._fitted.domains[position]],
                label=ledger.name(ledger.labels[position]),
                suggested_label=ledger.name(ledger.suggested[position]),
                flagged=bool(flagged[position]),
            )
            for position, place in zip(*self._snapshot.unreviewed.layout, strict=True)
            if not ledger.set_aside[position]
        ]

    def _having(self, status: Status) -> Bools:
        ledger = self._ledger
        masks = {
            "all": np.ones_like(ledger.reviewed),
            "flagged": ledger.flagged,
            "unlabelled": (ledger.labels == ABSENT) & ~ledger.reviewed,
            "no_class": self._fitted.no_class & ~ledger.reviewed,
            "reviewed": ledger.reviewed,
            "set_aside": ledger.set_aside,
            "spot_check": ledger.in_question,
        }
        if status not in masks:
            raise InputError(f'The status is "{status}". It must be one of: {", ".join(masks)}.')
        return np.asarray(masks[status])

    def _order(self, status: Status) -> Ints:
        if status in ("reviewed", "set_aside"):
            return self._ledger.latest_reviewed
        return self._fitted.by_lot if status == "spot_check" else self._fitted.by_doubt

    def _in(self, domain: str | None) -> Bools:
        return self._snapshot.index.in_domain(domain)

    def _entries(self, positions: Sequence[int] | Ints) -> list[Entry]:
        return [self._ledger.entry(position) for position in positions]
