"""Picking the hits among scored items: the filters, the top k, and one hit for each object or label."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral
from typing import Literal

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints
from samekind.errors import InputError
from samekind.library.search.filters import Filters
from samekind.library.store.catalogue import Entry
from samekind.library.store.columns import columns_of
from samekind.library.store.snapshot import Snapshot
from samekind.methods.samples import ABSENT

Grouping = Literal["object", "label"]
MatchedBy = Literal["name", "copy", "class"]

_ITEMS_OF_A_GROUP = 10
"""The number of candidates to take from the index for each group that is wanted."""

_PRIORITY_BONUS = 100.0
"""What each step of priority adds to an item's rank. It is more than any two scores differ by."""

_OWN_BONUS = 1e-4
"""What is added to the score of a query that is itself an item, so that it ranks before its copies."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit(Entry):
    """An entry that a search has found, with its score. A higher score means more alike.

    >>> hit = library.search(item=9)[0]
    >>> hit.path.name, round(hit.score, 2)
    ('red0.png', 1.0)
    """

    score: float
    match: bool = False
    """Whether it is what the query asks for, and not merely the nearest that the library has."""
    matched_by: MatchedBy | None = None
    """Why it is a match: the words name it, it is a copy of the query, or it is of the query's class."""
    matched_column: str | None = None
    """Where the words name it: `file name`, `object` or the title of a column."""
    matched_value: str | None = None
    """Its value in `matched_column`."""


@dataclass(frozen=True)
class Results:
    """The hits of one query, best first. It can be iterated and indexed like the list of them.

    >>> results = library.search("query.png", k=3)
    >>> results.query, [hit.suggested_label for hit in results]
    ('query.png', ['red', 'red', 'red'])
    """

    query: str
    confident: bool
    """False if the query looks like none of the library's classes. A search by shape ignores the classes."""
    hits: list[Hit]
    label: str | None = None
    """The class that the query was taken for. It is None if there is none, or the classes played no part."""
    offset: int = 0
    """The number of better hits that were skipped."""
    more: bool = False
    """Whether further hits follow these."""

    @property
    def matches(self) -> list[Hit]:
        """The hits that are what the query asks for.

        >>> {hit.suggested_label for hit in library.search(item=9, k=14).matches}
        {'red'}
        """
        return [hit for hit in self.hits if hit.match]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, rank: int) -> Hit:
        return self.hits[rank]


@dataclass(frozen=True)
class Selection:
    """Picks the k best of the items that pass the filters.

    `own` is the query's position where the query is itself an item of the library, and otherwise None.
    """

    snapshot: Snapshot
    filters: Filters
    k: int
    group: Grouping | None = None
    each_domain: bool = False
    priority: Ints | None = None
    """A number for each item. A higher one ranks first, whatever the scores."""

    @property
    def candidates(self) -> int:
        """The number of each domain's items to ask an index for."""
        return self.k * (_ITEMS_OF_A_GROUP if self.group else 2)

    def mask(self) -> Bools:
        """A mask of the items that may be hits. It must not be changed."""
        return self._mask

    def hits(self, positions: Ints, scores: Floats, own: int | None) -> list[Hit]:
        """The k best of the scored items or, with `each_domain`, the k best of each domain in turn."""
        if self.filters.where or self.group == "label":  # an index's candidates have not passed these
            allowed = self._mask[positions]
            positions, scores = positions[allowed], scores[allowed]
        if not self.each_domain:
            return self._top(positions, scores, own)
        domains = self.snapshot.items.stored.domains[positions]
        masks = (domains == domain for domain in np.flatnonzero(np.bincount(domains)))
        return [hit for mask in masks for hit in self._top(positions[mask], scores[mask], own)]

    @cached_property
    def _mask(self) -> Bools:
        allowed = self.filters.mask(self.snapshot)
        if self.group != "label":
            return allowed
        # Misfiled items of the query's class would otherwise stand for every other label.
        items = self.snapshot.items
        has_sound_item = np.isin(items.labels, items.labels[allowed & ~items.flagged])
        passed_over = items.flagged & has_sound_item
        if self.priority is not None:
            passed_over &= self.priority == 0
        return allowed & ~passed_over

    def _top(self, positions: Ints, scores: Floats, own: int | None) -> list[Hit]:
        ranking = scores + _OWN_BONUS * (positions == own)
        if self.priority is not None:
            ranking += _PRIORITY_BONUS * self.priority[positions]
        best = self._best_of_each_group(positions, ranking)
        if self.k < len(best):
            best = best[ranking[best] >= np.partition(ranking[best], -self.k)[-self.k]]
        hits = []
        for place in best[np.argsort(-ranking[best], kind="stable")[: self.k]]:
            entry = self.snapshot.items.entry(positions[place])
            hits.append(Hit(*(getattr(entry, one.name) for one in fields(entry)), score=float(scores[place])))
        return hits

    def _best_of_each_group(self, positions: Ints, ranking: Doubles) -> Ints:
        """The places in `positions`, in order, of each group's best item and of the items in no group."""
        if self.group is None:
            return np.arange(len(positions))
        groups = self._groups(positions)
        highest = np.full(groups.max(initial=0) + 1, -np.inf)
        grouped = np.flatnonzero(groups != ABSENT)
        np.maximum.at(highest, groups[grouped], ranking[grouped])
        tied = grouped[ranking[grouped] == highest[groups[grouped]]]
        _, firsts = np.unique(groups[tied], return_index=True)
        kept = groups == ABSENT
        kept[tied[firsts]] = True
        return np.flatnonzero(kept)

    def _groups(self, positions: Ints) -> Ints:
        """The number of each item's group, or ABSENT. An unlabelled item goes by its suggested label."""
        if self.group == "label":
            labels = self.snapshot.items.labels[positions]
            return np.where(labels == ABSENT, self.snapshot.items.suggested[positions], labels)
        objects = columns_of(self.snapshot.generation.catalogue).objects
        codes = objects.codes[positions]
        return np.where(objects.filled[codes], codes, ABSENT)


def check_k(k: int) -> None:
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k is {k!r}. It must be at least 1, and a whole number.")
