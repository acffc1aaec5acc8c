"""A generation's items as arrays, before any review."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints, blocks, normalised
from samekind.collection import name_key
from samekind.library.generation import Generation
from samekind.methods.calibration import spot_check_order
from samekind.methods.noise import alike_classes
from samekind.methods.objects import WHOLE_CLASS
from samekind.methods.samples import ABSENT


class Spelt(NamedTuple):
    """A column of labels, as places among their spellings."""

    spellings: list[str | None]
    places: Ints

    @classmethod
    def of(cls, names: Sequence[str | None]) -> "Spelt":
        places = {name: place for place, name in enumerate(dict.fromkeys(names))}
        return cls(list(places), np.array([places[name] for name in names], dtype=np.int64))

    def among(self, classes: Sequence[str]) -> Ints:
        """The number of each label's class, in any spelling. ABSENT for none, or for any other class."""
        by_key = {name_key(name): number for number, name in enumerate(classes)}
        numbers = [by_key.get(name_key(name or ""), ABSENT) for name in self.spellings]
        return np.array(numbers, dtype=np.int64)[self.places]


class Columns:
    """By position. Each column is read once, and only if it is needed."""

    def __init__(self, generation: Generation) -> None:
        self._generation, self._fit = generation, generation.record.fit
        self._column = generation.catalogue.column
        domains = {name: number for number, name in enumerate(generation.record.kinds)}
        self.ids: Ints = np.array(self._column("id"))
        self.domains: Ints = np.array([domains[name] for name in self._column("domain")])
        self.trained = slice(len(self.ids) - generation.record.test_items)
        """The positions of all but the test items."""
        self.held_out: Bools = np.arange(len(self.ids)) >= self.trained.stop
        self._by_id = np.argsort(self.ids)
        self._sorted_ids = self.ids[self._by_id]

    @cached_property
    def labels(self) -> Spelt:
        return Spelt.of(self._column("label"))

    @cached_property
    def suggested(self) -> Spelt:
        return Spelt.of(self._column("suggested_label"))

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

    @cached_property
    def fit_labels(self) -> Ints:
        """The labels as numbers of the fit's classes."""
        return self.labels.among(self._fit.classes)

    @cached_property
    def judged(self) -> Bools:
        """Whether `p_wrong` is a verdict. It is none without a label, or for a class that the fit lacked."""
        return np.asarray((self.fit_labels != ABSENT) & self._fit.judged)

    @cached_property
    def objects(self) -> Ints:
        """A number for each item, which the copies or shots of one object share if they share a label."""
        own, labels = np.arange(len(self.ids)), 2 * self.labels.places + self.held_out
        objects = own.copy()
        firsts: dict[Hashable, int] = {}
        for position, group in self._generation.catalogue.grouped():
            objects[position] = firsts.setdefault((group, labels[position]), position)
        is_class = np.bincount(objects)[objects] > WHOLE_CLASS * np.bincount(labels)[labels]
        return np.where(is_class, own, objects)

    @cached_property
    def has_alternative(self) -> Bools:
        """The judged items, and the unlabelled ones that have a suggestion."""
        is_unlabelled = np.array([label is None for label in self.labels.spellings])
        is_suggested = (self.suggested.among(self._fit.classes) != ABSENT) & (len(self._fit.classes) > 1)
        return np.asarray(self.judged | (is_suggested & is_unlabelled[self.labels.places]))

    def alternatives(self, positions: Ints) -> Ints:
        """The likeliest other class of these items, which have one, as numbers of the fit's classes.

        Where none is stored, as in format 1, the space is asked once.
        """
        known = self._alternatives
        for rows, scores in self._probabilities(positions[known[positions] == ABSENT]):
            # Classes that cannot be told from the label come after all others, and the label itself last.
            scores -= 2 * self.alike[self.fit_labels[rows]]
            scores[np.arange(len(rows)), self.fit_labels[rows]] = -np.inf
            known[rows] = scores.argmax(axis=1)
        return known[positions]

    def alternative_shares(self, positions: Ints) -> Doubles:
        """The probabilities of those classes, given that the label is wrong or missing."""
        known = self._alternative_shares
        for rows, scores in self._probabilities(positions[np.isnan(known[positions])]):
            labels = self.fit_labels[rows]
            others = normalised(scores * ~(self.alike[labels] & (labels != ABSENT)[:, None]))
            known[rows] = others[np.arange(len(rows)), self.alternatives(rows)]
        return known[positions]

    @cached_property
    def alike(self) -> Bools:
        """(classes, classes) of the fit: whether the two are one class, or cannot be told apart."""
        classes = self._fit.classes
        numbers = Spelt.of(classes).among(classes)  # merged classes share one
        pairs = [
            (numbers[classes.index(a)], numbers[classes.index(b)]) for a, b in self._fit.indistinguishable
        ]
        return alike_classes(len(classes), pairs)[np.ix_(numbers, numbers)]

    def positions(self, ids: Sequence[int] | Ints) -> Ints:
        """ABSENT for an id that no item has."""
        wanted = np.array(ids, dtype=np.int64)
        found = self._by_id[np.searchsorted(self._sorted_ids, wanted) % len(self.ids)]
        return np.where(self.ids[found] == wanted, found, ABSENT)

    @cached_property
    def by_doubt(self) -> Ints:
        """Positions, most doubtful first. Recalibration keeps this order."""
        return np.argsort(-self.p_wrong, kind="stable")

    @cached_property
    def by_lot(self) -> Ints:
        """The judged items' positions, in the order in which spot checks ask about them. No test item's."""
        judged = np.flatnonzero(self.judged[self.trained])
        return judged[spot_check_order(self.ids[judged], self.p_wrong[judged])]

    @cached_property
    def members(self) -> list[Ints]:
        """The positions in each domain, without the test items."""
        domains = self.domains[self.trained]
        sizes = np.bincount(domains, minlength=len(self._generation.record.kinds))
        return np.split(np.argsort(domains, kind="stable"), sizes.cumsum()[:-1])

    @cached_property
    def searched_kinds(self) -> dict[str, str]:
        """Each domain's kind, without the domains that only test items are in."""
        kinds = zip(self._generation.record.kinds.items(), self.members, strict=True)
        return {name: kind for (name, kind), members in kinds if len(members)}

    @cached_property
    def shuffled(self) -> Ints:
        return np.random.default_rng(0).permutation(len(self.ids))

    @cached_property
    def _alternatives(self) -> Ints:
        return Spelt.of(self._column("alternative_label")).among(self._fit.classes)

    @cached_property
    def _alternative_shares(self) -> Doubles:
        return np.array(self._column("alternative_share"), dtype=np.float64)  # NaN for none

    def _probabilities(self, positions: Ints) -> Iterator[tuple[Ints, Floats]]:
        """A block of the positions at a time, with the space's probabilities for them."""
        space, arrays = self._generation.space, self._generation.arrays
        for block in blocks(len(positions), max(arrays.features.shape[1], len(self._fit.classes))):
            rows = positions[block]
            yield rows, space.probabilities(arrays.features[rows], arrays.domains[rows])
