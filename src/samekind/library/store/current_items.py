"""A library's items as they stand: the stored verdicts, recalibrated by the reviews and overridden by them.

Every reader of a library gets its labels from here. The module works on arrays, so that counting and
filtering never visit the items one by one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from samekind.arrays import Bools, Doubles, Ints
from samekind.collection import name_key
from samekind.library.store.catalogue import Entry
from samekind.library.store.generation import Generation
from samekind.library.store.stored_items import LabelColumn, StoredItems, known_name
from samekind.methods.calibration import Calibration, Evidence, coverage
from samekind.methods.samples import ABSENT
from samekind.methods.verdicts import flag_threshold


class CurrentItems:
    """The items' labels and verdicts as arrays by position. A label is an index in `classes`, or ABSENT."""

    def __init__(self, stored: StoredItems, generation: Generation) -> None:
        self.stored = stored
        self.classes = generation.class_names()
        self._catalogue = generation.catalogue
        self._fit = generation.record.fit
        self._reviews = generation.matched.reviews
        self._positions = stored.positions(list(self._reviews))
        self._decided = LabelColumn.of([review.label for review in self._reviews.values()])
        self._replaced = LabelColumn.of([review.source_label for review in self._reviews.values()])
        self.latest_reviewed: Ints = self._positions[::-1]
        """The positions of the reviewed items, the latest decision first."""
        self.reviewed: Bools = np.zeros(len(stored.ids), dtype=bool)
        self.set_aside: Bools = self.reviewed.copy()
        self.reviewed[self._positions] = True
        self.set_aside[self._positions] = self._decided.class_numbers(self.classes) == ABSENT

    def entry(self, position: int) -> Entry:
        return self.current(position, self._catalogue.entry(position))

    def entries(self) -> list[Entry]:
        return [self.current(position, stored) for position, stored in enumerate(self._catalogue.entries())]

    def entries_at(self, positions: Sequence[int]) -> list[Entry]:
        """The items at these positions, in the library's order."""
        return [self.current(*found) for found in self._catalogue.entries_at(positions).items()]

    def current(self, position: int, stored: Entry) -> Entry:
        """The stored entry with reviews and recalibration applied. Without reviews, it reads nothing."""
        if len(self._positions) == 0:
            return stored
        entry = replace(
            stored,
            label=self.name(self.labels[position]),
            suggested_label=self.name(self.suggested[position]),
            p_wrong=float(self.p_wrong[position]),
            flagged=bool(self.flagged[position]),
        )
        if (review := self._reviews.get(stored.id)) is None:
            return entry
        expected = {name_key(label or "") for label in (review.source_label, review.label)}
        return replace(
            entry,
            no_class=False,
            reviewed=True,
            set_aside=bool(self.set_aside[position]),
            clashes=name_key(stored.source_label or "") not in expected,
        )

    def name(self, number: int) -> str | None:
        """The name of the class with this number, or None for ABSENT."""
        return None if number == ABSENT else self.classes[number]

    def class_number(self, name: str) -> int:
        """The number of the class with this name, in any spelling. An unknown name raises `InputError`."""
        return self.classes.index(known_name(name, self.classes, "class"))

    @cached_property
    def labels(self) -> Ints:
        return self._as_reviewed(self.source_labels)

    @cached_property
    def suggested(self) -> Ints:
        return self._as_reviewed(self.source_suggested)

    @cached_property
    def p_wrong(self) -> Doubles:
        return np.where(self.reviewed, 0, self._source_p_wrong)

    @cached_property
    def flagged(self) -> Bools:
        return self._source_flagged & ~self.reviewed

    @cached_property
    def no_class(self) -> Bools:
        """A mask of the unreviewed items that look like none of the classes."""
        return self.stored.no_class & ~self.reviewed

    @cached_property
    def confidence(self) -> Doubles:
        """The probability of each suggestion. It is NaN where there is none, or the label was not judged."""
        stored = self.stored
        is_kept = self.labelled & (self.suggested == self.labels)
        confidence = np.where(is_kept & (stored.judged | self.reviewed), 1 - self.p_wrong, np.nan)
        others = np.flatnonzero(stored.has_alternative & ~is_kept & ~self.reviewed)
        p_wrong = np.where(self.labelled[others], self.p_wrong[others], 1)
        confidence[others] = p_wrong * stored.alternative_shares(others)
        return confidence

    @cached_property
    def searched(self) -> Bools:
        """A mask of the items that a search can find."""
        return ~self.set_aside & ~self.stored.held_out

    @property
    def labelled(self) -> Bools:
        return np.asarray(self.labels != ABSENT)

    @property
    def judged_unreviewed(self) -> Bools:
        """A mask of the labels that the fit has judged and no person has, without the test items."""
        return self.stored.judged & ~self.reviewed & ~self.stored.held_out

    @cached_property
    def source_labels(self) -> Ints:
        return self.stored.labels.class_numbers(self.classes)

    @cached_property
    def source_suggested(self) -> Ints:
        """The suggestions after recalibration, as they would be if no item's own review overrode them."""
        suggested = self.stored.suggested.class_numbers(self.classes)
        was_flagged, is_flagged = self.stored.flagged, self._source_flagged
        np.copyto(suggested, self.source_labels, where=was_flagged & ~is_flagged)
        if len(raised := np.flatnonzero(is_flagged & ~was_flagged)):
            fit_classes = LabelColumn.of(self._fit.classes).class_numbers(self.classes)
            suggested[raised] = fit_classes[self.stored.alternatives(raised)]
        return suggested

    @cached_property
    def estimated_noise(self) -> float | None:
        """The expected share of wrong labels, test items aside. None if the labels were not judged."""
        p_wrong = self.p_wrong[self.labelled & ~self.stored.held_out]
        return float(p_wrong.mean()) if len(p_wrong) and self._fit.judged else None

    @cached_property
    def noise_range(self) -> tuple[float, float] | None:
        """A 90% range for the share of wrong labels. None if the labels were not judged."""
        if self.estimated_noise is None:
            return None
        p_wrong = self.stored.p_wrong[self.judged_unreviewed]
        objects = self.stored.objects[self.judged_unreviewed]
        labels = int(self.labelled[self.stored.train].sum())
        return self._calibration.noise_range(p_wrong, objects, labels, self.estimated_noise)

    @cached_property
    def _source_p_wrong(self) -> Doubles:
        """The recalibrated probability that each source's label is wrong, for reviewed items too."""
        if not self._calibration.has_evidence:
            return self.stored.p_wrong
        return np.where(self.stored.judged, self._calibration.apply(self.stored.p_wrong), 0)

    @cached_property
    def _source_flagged(self) -> Bools:
        """A mask of the sources' labels that are flagged after recalibration.

        Reviewed labels count toward the threshold, or it would sink as the flags are worked off.
        """
        if not self._calibration.has_evidence:
            return self.stored.flagged
        return self._source_p_wrong > flag_threshold(self._source_p_wrong[self.stored.train])

    @cached_property
    def _calibration(self) -> Calibration:
        prior = Calibration.prior(self._fit.calibration_spread)
        return prior.given(self._evidence()) if len(self._positions) else prior

    def _evidence(self) -> Evidence:
        """The stored `p_wrong` of each reviewed label, and whether the label proved wrong."""
        stored = self.stored
        eligible = stored.judged & ~self.set_aside & ~stored.held_out
        # Once a source has been edited, the verdict is on another label than the one that the person judged.
        is_unedited = self._replaced.class_numbers(self.classes) == self.source_labels[self._positions]
        answered = np.zeros_like(eligible)
        answered[self._positions] = is_unedited & eligible[self._positions]
        decided = np.full(len(answered), ABSENT)
        decided[self._positions] = self._decided.class_numbers(self._fit.classes)
        given, decided = stored.fit_labels[answered], decided[answered]
        # The fit claims nothing about mistakes between classes that it cannot tell apart.
        is_right = (decided != ABSENT) & stored.indistinguishable[given, decided]
        orders = (order[eligible[order]] for order in (stored.by_spot_check, stored.by_p_wrong))
        covered = coverage(answered, *orders)
        return Evidence(stored.p_wrong[answered], ~is_right, covered, stored.objects[answered])

    def _as_reviewed(self, numbers: Ints) -> Ints:
        """A copy of these class numbers, in which each reviewed item has the class that was decided."""
        reviewed = numbers.copy()
        reviewed[self._positions] = self._decided.class_numbers(self.classes)
        return reviewed
