"""What is known of every item, as arrays, so that counting and filtering never visit the items one by one."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools, Doubles, Ints
from samekind.collection import name_key
from samekind.library.generation import Generation
from samekind.library.reviews import Review
from samekind.methods.samples import ABSENT


class Spelt(NamedTuple):
    """Labels and suggestions, as places among their spellings."""

    spellings: list[str | None]
    labels: Ints
    suggested: Ints


class Columns:
    """A generation's items before any review, by position. Each column is read once, and only if needed."""

    def __init__(self, generation: Generation) -> None:
        self._column = generation.catalogue.column
        domains = {name: number for number, name in enumerate(generation.record.kinds)}
        self.ids: Ints = np.array(self._column("id"))
        self.domains: Ints = np.array([domains[name] for name in self._column("domain")])
        self._by_id = np.argsort(self.ids)
        self._sorted_ids = self.ids[self._by_id]

    @cached_property
    def spelt(self) -> Spelt:
        spellings: dict[str | None, int] = {}
        labels, suggested = (
            np.array([spellings.setdefault(name, len(spellings)) for name in names])
            for names in (self._column("label"), self._column("suggested_label"))
        )
        return Spelt(list(spellings), labels, suggested)

    @cached_property
    def p_wrong(self) -> Doubles:
        return np.array(self._column("p_wrong"))

    @cached_property
    def flagged(self) -> Bools:
        return np.array(self._column("flagged"), dtype=bool)

    @cached_property
    def no_class(self) -> Bools:
        return np.array(self._column("no_class"), dtype=bool)

    @cached_property
    def duplicate_groups(self) -> Ints:
        return np.array([group or 0 for group in self._column("duplicate_group")])

    def positions(self, ids: Sequence[int] | Ints) -> Ints:
        """ABSENT for an id that no item has."""
        wanted = np.array(ids, dtype=np.int64)
        found = self._by_id[np.searchsorted(self._sorted_ids, wanted) % len(self.ids)]
        return np.where(self.ids[found] == wanted, found, ABSENT)

    @cached_property
    def by_doubt(self) -> Ints:
        """Positions, most doubtful first."""
        return np.argsort(-self.p_wrong, kind="stable")

    @cached_property
    def members(self) -> list[Ints]:
        """The positions in each domain."""
        return np.split(np.argsort(self.domains, kind="stable"), np.bincount(self.domains).cumsum()[:-1])

    @cached_property
    def shuffled(self) -> Ints:
        return np.random.default_rng(0).permutation(len(self.ids))


class Ledger:
    """The columns with the reviews laid over them, as `with_review` lays one over an entry."""

    def __init__(self, fitted: Columns, classes: list[str], reviews: Mapping[int, Review]) -> None:
        self.fitted, self.classes = fitted, classes
        self._by_key = {name_key(name): number for number, name in enumerate(classes)}
        positions = fitted.positions(list(reviews))
        self._decided = self._numbers([review.label for review in reviews.values()])[positions != ABSENT]
        self._positions = positions[positions != ABSENT]
        self.latest_reviewed: Ints = self._positions[::-1]
        """Positions, the last decision first."""
        self.reviewed: Bools = np.zeros(len(fitted.ids), dtype=bool)
        self.set_aside: Bools = self.reviewed.copy()
        self.reviewed[self._positions], self.set_aside[self._positions] = True, self._decided == ABSENT

    @cached_property
    def numbers(self) -> Ints:
        """Of the class that each of the columns' spellings names."""
        return self._numbers(self.fitted.spelt.spellings)

    @cached_property
    def labels(self) -> Ints:
        return self._as_reviewed(self.fitted.spelt.labels)

    @cached_property
    def suggested(self) -> Ints:
        return self._as_reviewed(self.fitted.spelt.suggested)

    @cached_property
    def p_wrong(self) -> Doubles:
        return np.where(self.reviewed, 0, self.fitted.p_wrong)

    @property
    def labelled(self) -> Bools:
        return np.asarray(self.labels != ABSENT)

    @property
    def flagged(self) -> Bools:
        return self.fitted.flagged & ~self.reviewed

    def name(self, number: int) -> str | None:
        return None if number == ABSENT else self.classes[number]

    def _numbers(self, names: Sequence[str | None]) -> Ints:
        known = {name: self._by_key.get(name_key(name or ""), ABSENT) for name in set(names)}
        return np.array([known[name] for name in names], dtype=np.int64)

    def _as_reviewed(self, spelt: Ints) -> Ints:
        numbers = self.numbers[spelt]
        numbers[self._positions] = self._decided
        return numbers
