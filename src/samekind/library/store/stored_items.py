"""A generation's items as arrays, as they were stored and without any review."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints, blocks, normalised
from samekind.collection import find_name, fitted_domain, name_key
from samekind.errors import InputError
from samekind.library.store.generation import Generation
from samekind.library.store.tables import ItemTable
from samekind.methods.calibration import spot_check_order
from samekind.methods.noise import alike_classes
from samekind.methods.objects import WHOLE_CLASS
from samekind.methods.samples import ABSENT
from samekind.shapes.measurement import Measurements

_MOST_LISTED = 30


class LabelColumn(NamedTuple):
    """A column of labels, dictionary-encoded: `codes` gives each label's index in `spellings`."""

    spellings: list[str | None]
    codes: Ints

    @classmethod
    def of(cls, names: Sequence[str | None]) -> "LabelColumn":
        codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
        return cls(list(codes), np.array([codes[name] for name in names], dtype=np.int64))

    def class_numbers(self, classes: Sequence[str]) -> Ints:
        """Each label's index in `classes`, in any spelling. It is ABSENT for no label or another class."""
        by_key = {name_key(name): number for number, name in enumerate(classes)}
        numbers = [by_key.get(name_key(name or ""), ABSENT) for name in self.spellings]
        return np.array(numbers, dtype=np.int64)[self.codes]


class StoredItems:
    """The catalogue's columns as arrays by position. Each is read once, when it is first needed."""

    def __init__(self, generation: Generation, table: ItemTable | None = None) -> None:
        """`table` is the generation's, and spares reading it again."""
        self._generation = generation
        self._fit = generation.record.fit
        self._column = table.column if table else generation.catalogue.column
        domains = {name: number for number, name in enumerate(generation.record.kinds)}
        self.ids: Ints = np.array(self._column("id"))
        self.domains: Ints = np.array([domains[name] for name in self._column("domain")])
        self.train = slice(len(self.ids) - generation.record.test_items)
        """The positions of all but the test items."""
        self.held_out: Bools = np.arange(len(self.ids)) >= self.train.stop
        self._by_id = np.argsort(self.ids)
        self._sorted_ids = self.ids[self._by_id]

    @cached_property
    def fitted(self) -> Bools:
        """A mask of the items that the fit saw: neither test items, nor those that updates have added."""
        return np.asarray(~self.held_out & (self.ids < self._fit.next_id))

    @cached_property
    def labels(self) -> LabelColumn:
        return LabelColumn.of(self._column("label"))

    @cached_property
    def suggested(self) -> LabelColumn:
        return LabelColumn.of(self._column("suggested_label"))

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
    def defects(self) -> dict[str, Bools]:
        """For each of `DEFECTS`, a mask of the pictures that have it."""
        return self._generation.catalogue.defect_masks()

    @cached_property
    def duplicate_groups(self) -> Ints:
        """Each item's duplicate group, or 0 if it has no duplicate."""
        return np.array([group or 0 for group in self._column("duplicate_group")])

    @cached_property
    def shape_groups(self) -> Ints:
        """Each item's shape group, or 0 if the library has its shape in no other size."""
        return np.array([group or 0 for group in self._column("shape_group")])

    @cached_property
    def measured(self) -> tuple[Ints, Measurements]:
        """The positions of the 3D items that have been measured, in order, and their measurements."""
        rows = self._generation.catalogue.measurements()
        return np.array(list(rows), dtype=np.int64), Measurements(np.array(list(rows.values())))

    @cached_property
    def fit_labels(self) -> Ints:
        """Each label's index in the fit's classes, or ABSENT."""
        return self.labels.class_numbers(self._fit.classes)

    @cached_property
    def judged(self) -> Bools:
        """A mask of the items whose `p_wrong` is a verdict: those with a label that the fit judged."""
        return np.asarray((self.fit_labels != ABSENT) & self._fit.judged)

    @cached_property
    def objects(self) -> Ints:
        """A number for each item, which the copies or shots of one object share if they share a label."""
        own = np.arange(len(self.ids))
        labels = 2 * self.labels.codes + self.held_out  # a test item shares no object with a fitted one
        objects = own.copy()
        firsts: dict[Hashable, int] = {}
        for position, group in self._generation.catalogue.grouped():
            objects[position] = firsts.setdefault((group, labels[position]), position)
        # An object that makes up most of a class is no object, but the class under another name.
        is_class = np.bincount(objects)[objects] > WHOLE_CLASS * np.bincount(labels)[labels]
        return np.where(is_class, own, objects)

    @cached_property
    def has_alternative(self) -> Bools:
        """A mask of the judged items, and of the unlabelled items that have a suggestion."""
        is_unlabelled = np.array([label is None for label in self.labels.spellings])
        classes = self._fit.classes
        is_suggested = (self.suggested.class_numbers(classes) != ABSENT) & (len(classes) > 1)
        return np.asarray(self.judged | (is_suggested & is_unlabelled[self.labels.codes]))

    def alternatives(self, positions: Ints) -> Ints:
        """The likeliest other class of each of these items, as an index in the fit's classes.

        The items must be in `has_alternative`. Format 1 stores few of these classes, so the rest are computed
        from the space, once.
        """
        known = self._alternatives
        for rows, scores in self._probabilities(positions[known[positions] == ABSENT]):
            # Classes that cannot be told from the label come after all others, and the label itself last.
            scores -= 2 * self.indistinguishable[self.fit_labels[rows]]
            scores[np.arange(len(rows)), self.fit_labels[rows]] = -np.inf
            known[rows] = scores.argmax(axis=1)
        return known[positions]

    def alternative_shares(self, positions: Ints) -> Doubles:
        """The probability of each item's likeliest other class, given that its label is wrong or missing."""
        known = self._alternative_shares
        for rows, scores in self._probabilities(positions[np.isnan(known[positions])]):
            labels = self.fit_labels[rows]
            others = normalised(scores * ~(self.indistinguishable[labels] & (labels != ABSENT)[:, None]))
            known[rows] = others[np.arange(len(rows)), self.alternatives(rows)]
        return known[positions]

    @cached_property
    def indistinguishable(self) -> Bools:
        """A (classes, classes) mask of the fitted classes that are merged or cannot be told apart."""
        classes = self._fit.classes
        numbers = LabelColumn.of(classes).class_numbers(classes)  # merged classes share one
        pairs = [
            (numbers[classes.index(a)], numbers[classes.index(b)]) for a, b in self._fit.indistinguishable
        ]
        return alike_classes(len(classes), pairs)[np.ix_(numbers, numbers)]

    def positions(self, ids: Sequence[int] | Ints) -> Ints:
        """The position of each id, or ABSENT for an id that no item has."""
        wanted = np.array(ids, dtype=np.int64)
        found = self._by_id[np.searchsorted(self._sorted_ids, wanted) % len(self.ids)]
        return np.where(self.ids[found] == wanted, found, ABSENT)

    def domain_mask(self, name: str | None) -> Bools:
        """A mask of the domains that the name stands for. None stands for all of them."""
        kinds = self._generation.record.kinds
        named = kinds if name is None else domains_named(name, kinds)
        return np.array([domain in named for domain in kinds])

    def in_domain(self, name: str | None) -> Bools:
        """A mask of the items in the named domain, or of all items if the name is None."""
        if name is None:
            return np.ones(len(self.domains), dtype=bool)
        named = np.flatnonzero(self.domain_mask(name))
        return np.asarray(np.any([self.domains == number for number in named], axis=0))

    @cached_property
    def by_p_wrong(self) -> Ints:
        """All positions, the highest `p_wrong` first. Recalibration keeps this order."""
        return np.argsort(-self.p_wrong, kind="stable")

    @cached_property
    def by_spot_check(self) -> Ints:
        """The positions of the judged items, test items aside, in the order of spot checks."""
        judged = np.flatnonzero(self.judged[self.train])
        return judged[spot_check_order(self.ids[judged], self.p_wrong[judged])]

    @cached_property
    def by_domain(self) -> list[Ints]:
        """The positions of each domain's items, without the test items."""
        domains = self.domains[self.train]
        sizes = np.bincount(domains, minlength=len(self._generation.record.kinds))
        return np.split(np.argsort(domains, kind="stable"), sizes.cumsum()[:-1])

    @cached_property
    def searched_kinds(self) -> dict[str, str]:
        """The kind of each domain that holds more than test items."""
        kinds = zip(self._generation.record.kinds.items(), self.by_domain, strict=True)
        return {name: kind for (name, kind), by_domain in kinds if len(by_domain)}

    @cached_property
    def shuffled(self) -> Ints:
        """All positions, in a fixed random order."""
        return np.random.default_rng(0).permutation(len(self.ids))

    @cached_property
    def _alternatives(self) -> Ints:
        return LabelColumn.of(self._column("alternative_label")).class_numbers(self._fit.classes)

    @cached_property
    def _alternative_shares(self) -> Doubles:
        return np.array(self._column("alternative_share"), dtype=np.float64)  # NULL becomes NaN

    def _probabilities(self, positions: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Yield the positions in blocks, each with the space's class probabilities for its items."""
        space, arrays = self._generation.space, self._generation.arrays
        for block in blocks(len(positions), max(arrays.features.shape[1], len(self._fit.classes))):
            rows = positions[block]
            yield rows, space.probabilities(arrays.features[rows], arrays.domains[rows])


def domains_named(name: str, kinds: Mapping[str, str]) -> list[str]:
    """The domains that a name stands for. There are several if a source of mixed kinds was split by kind."""
    parts = (fitted_domain(name, kind, kinds) for kind in sorted(set(kinds.values())))
    return [part for part in parts if part] or [known_name(name, list(kinds), "domain")]


def known_name(name: str, known: Sequence[str], noun: str) -> str:
    """The library's spelling of a domain's or a class's name. An unknown name raises `InputError`."""
    if (found := find_name(name, known)) is None:
        listed = ", ".join([*known[:_MOST_LISTED], "..."] if len(known) > _MOST_LISTED else known)
        raise InputError(f'The library has no {noun} "{name}". It has: {listed or "none"}.')
    return found
