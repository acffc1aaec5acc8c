"""Picking the hits among scored items: the filters, the top k, and one hit for each object."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.errors import InputError
from samekind.library.search.filters import Filters
from samekind.library.store.catalogue import Entry
from samekind.library.store.snapshot import Snapshot

_ITEMS_OF_AN_OBJECT = 10
"""The number of candidates to take from the index for each object that is wanted."""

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
    one_per_object: bool = False
    each_domain: bool = False

    @property
    def candidates(self) -> int:
        """The number of each domain's items to ask an index for."""
        return self.k * (_ITEMS_OF_AN_OBJECT if self.one_per_object else 2)

    def mask(self) -> Bools:
        """A mask of the items that may be hits."""
        return self.filters.mask(self.snapshot.items)

    def hits(self, positions: Ints, scores: Floats, own: int | None) -> list[Hit]:
        """The k best of the scored items or, with `each_domain`, the k best of each domain in turn."""
        if not self.each_domain:
            return self._top(positions, scores, own)
        domains = self.snapshot.items.stored.domains[positions]
        masks = (domains == domain for domain in np.flatnonzero(np.bincount(domains)))
        return [hit for mask in masks for hit in self._top(positions[mask], scores[mask], own)]

    def _top(self, positions: Ints, scores: Floats, own: int | None) -> list[Hit]:
        ranking = scores + _OWN_BONUS * (positions == own)
        best = np.arange(len(positions))
        if not self.one_per_object and self.k < len(positions):
            best = np.flatnonzero(ranking >= np.partition(ranking, -self.k)[-self.k])
        hits: list[Hit] = []
        objects: set[str] = set()
        for place in best[np.argsort(-ranking[best], kind="stable")]:
            entry = self.snapshot.items.entry(positions[place])
            if entry.object in objects:
                continue
            if self.one_per_object and entry.object is not None:
                objects.add(entry.object)
            hits.append(Hit(*(getattr(entry, one.name) for one in fields(entry)), score=float(scores[place])))
            if len(hits) == self.k:
                break
        return hits


def check_k(k: int) -> None:
    if k < 1:
        raise InputError(f"k is {k}. It must be at least 1.")
