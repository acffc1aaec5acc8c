"""What is known of every item, as arrays, so that counting and filtering never visit the items one by one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Ints
from samekind.collection import name_key
from samekind.library.generation import Generation
from samekind.library.reviews import Review
from samekind.methods.samples import ABSENT


class Columns:
    """A generation's items before any review, by position. It is read once, however many reviews follow."""

    def __init__(self, generation: Generation) -> None:
        column = generation.catalogue.column
        domains = {name: number for number, name in enumerate(generation.record.kinds)}
        self.ids: Ints = np.array(column("id"))
        self.domains: Ints = np.array([domains[name] for name in column("domain")])
        spellings: dict[str | None, int] = {}
        self.labels, self.suggested = (
            np.array([spellings.setdefault(name, len(spellings)) for name in names])
            for names in (column("label"), column("suggested_label"))
        )
        self.spellings = list(spellings)
        self.p_wrong: NDArray[np.float64] = np.array(column("p_wrong"))
        self.flagged: Bools = np.array(column("flagged"), dtype=bool)
        self.no_class: Bools = np.array(column("no_class"), dtype=bool)
        self.duplicate_groups: Ints = np.array([group or 0 for group in column("duplicate_group")])
        self._by_id = np.argsort(self.ids)
        self._sorted_ids = self.ids[self._by_id]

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


@dataclass(frozen=True)
class Ledger:
    """The columns with the reviews laid over them, as `with_review` lays one over an entry."""

    fitted: Columns
    classes: list[str]
    numbers: Ints
    """Of the class that each of the columns' spellings names."""
    labels: Ints
    suggested: Ints
    p_wrong: NDArray[np.float64]
    reviewed: Bools
    set_aside: Bools
    latest_reviewed: Ints
    """Positions, the last decision first."""

    @classmethod
    def of(cls, fitted: Columns, classes: list[str], reviews: Mapping[int, Review]) -> "Ledger":
        by_key = {name_key(name): number for number, name in enumerate(classes)}
        names = {*fitted.spellings, *(review.label for review in reviews.values())}
        number_of = {name: by_key.get(name_key(name or ""), ABSENT) for name in names}
        numbers = np.array([number_of[name] for name in fitted.spellings])
        labels, suggested, p_wrong = numbers[fitted.labels], numbers[fitted.suggested], fitted.p_wrong.copy()

        positions = fitted.positions(list(reviews))
        decided = np.array([number_of[review.label] for review in reviews.values()], dtype=np.int64)
        positions, decided = positions[positions != ABSENT], decided[positions != ABSENT]
        reviewed = np.zeros(len(labels), dtype=bool)
        labels[positions] = suggested[positions] = decided
        p_wrong[positions], reviewed[positions] = 0, True
        set_aside = reviewed & (labels == ABSENT)
        return cls(fitted, classes, numbers, labels, suggested, p_wrong, reviewed, set_aside, positions[::-1])

    @property
    def labelled(self) -> Bools:
        return np.asarray(self.labels != ABSENT)

    @property
    def flagged(self) -> Bools:
        return self.fitted.flagged & ~self.reviewed

    def name(self, number: int) -> str | None:
        return None if number == ABSENT else self.classes[number]
