"""The items as they stand: the stored verdicts, recalibrated by the reviews, with the reviews laid over them.

Only this module combines the three. It works on arrays, so that counting and filtering never visit the items
one by one.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from samekind.arrays import Bools, Doubles, Ints
from samekind.collection import name_key
from samekind.library.catalogue import Entry
from samekind.library.columns import Columns, Spelt
from samekind.library.generation import Generation
from samekind.methods.calibration import Calibration, Evidence, coverage
from samekind.methods.samples import ABSENT
from samekind.methods.verdicts import flag_threshold


class Ledger:
    """Its arrays are by position, and its labels are numbers of `classes`, or ABSENT."""

    def __init__(self, fitted: Columns, generation: Generation) -> None:
        self.fitted, self.classes = fitted, generation.class_names()
        self._catalogue, self._fit, self._reviews = (
            generation.catalogue,
            generation.record.fit,
            generation.reviews,
        )
        positions = fitted.positions(list(self._reviews))
        present = [r for r, here in zip(self._reviews.values(), positions != ABSENT, strict=True) if here]
        self._positions = positions[positions != ABSENT]
        self._decided = Spelt.of([review.label for review in present])
        self._replaced = Spelt.of([review.source_label for review in present])
        self.latest_reviewed: Ints = self._positions[::-1]
        """Positions, the last decision first."""
        self.reviewed: Bools = np.zeros(len(fitted.ids), dtype=bool)
        self.set_aside: Bools = self.reviewed.copy()
        self.reviewed[self._positions] = True
        self.set_aside[self._positions] = self._decided.among(self.classes) == ABSENT

    def entry(self, position: int) -> Entry:
        return self.current(position, self._catalogue.entry(position))

    def entries(self) -> list[Entry]:
        return [self.current(position, stored) for position, stored in enumerate(self._catalogue.entries())]

    def current(self, position: int, stored: Entry) -> Entry:
        """A stored entry as it stands now. Without reviews, no column is read for it."""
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
        agreeable = {name_key(label or "") for label in (review.source_label, review.label)}
        return replace(
            entry,
            no_class=False,
            reviewed=True,
            set_aside=bool(self.set_aside[position]),
            clashes=name_key(stored.source_label or "") not in agreeable,
        )

    def name(self, number: int) -> str | None:
        return None if number == ABSENT else self.classes[number]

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
    def confidence(self) -> Doubles:
        """The probability of each suggestion. NaN where there is none, or the label was not judged."""
        fitted, is_kept = self.fitted, self.labelled & (self.suggested == self.labels)
        confidence = np.where(is_kept & (fitted.judged | self.reviewed), 1 - self.p_wrong, np.nan)
        others = np.flatnonzero(fitted.has_alternative & ~is_kept & ~self.reviewed)
        doubts = np.where(self.labelled[others], self.p_wrong[others], 1)
        confidence[others] = doubts * fitted.alternative_shares(others)
        return confidence

    @cached_property
    def searched(self) -> Bools:
        """The items that a search can find."""
        return ~self.set_aside & ~self.fitted.held_out

    @property
    def labelled(self) -> Bools:
        return np.asarray(self.labels != ABSENT)

    @property
    def in_question(self) -> Bools:
        """The labels that the fit has judged and no person has, without the test items'."""
        return self.fitted.judged & ~self.reviewed & ~self.fitted.held_out

    @cached_property
    def source_labels(self) -> Ints:
        return self.fitted.labels.among(self.classes)

    @cached_property
    def source_suggested(self) -> Ints:
        """The suggestions on the sources' labels after recalibration, for reviewed items too."""
        suggested = self.fitted.suggested.among(self.classes)
        was_flagged, is_flagged = self.fitted.flagged, self._source_flagged
        np.copyto(suggested, self.source_labels, where=was_flagged & ~is_flagged)
        if len(raised := np.flatnonzero(is_flagged & ~was_flagged)):
            suggested[raised] = Spelt.of(self._fit.classes).among(self.classes)[
                self.fitted.alternatives(raised)
            ]
        return suggested

    @cached_property
    def estimated_noise(self) -> float | None:
        doubts = self.p_wrong[self.labelled & ~self.fitted.held_out]
        return float(doubts.mean()) if len(doubts) and self._fit.judged else None

    @cached_property
    def noise_range(self) -> tuple[float, float] | None:
        if self.estimated_noise is None:
            return None
        p_wrong, objects = self.fitted.p_wrong[self.in_question], self.fitted.objects[self.in_question]
        labels = int(self.labelled[self.fitted.trained].sum())
        return self._calibration.noise_range(p_wrong, objects, labels, self.estimated_noise)

    @cached_property
    def _source_p_wrong(self) -> Doubles:
        if not self._calibration.has_evidence:
            return self.fitted.p_wrong
        return np.where(self.fitted.judged, self._calibration.apply(self.fitted.p_wrong), 0)

    @cached_property
    def _source_flagged(self) -> Bools:
        """The reviewed labels count toward the threshold, or it would sink as the flags are worked off."""
        if not self._calibration.has_evidence:
            return self.fitted.flagged
        return self._source_p_wrong > flag_threshold(self._source_p_wrong[self.fitted.trained])

    @cached_property
    def _calibration(self) -> Calibration:
        prior = Calibration.prior(self._fit.calibration_spread)
        return prior.given(self._evidence()) if len(self._positions) else prior

    def _evidence(self) -> Evidence:
        fitted = self.fitted
        eligible = fitted.judged & ~self.set_aside & ~fitted.held_out
        # Once a source has been edited, the verdict is on another label than the one that the person judged.
        answered = np.zeros_like(eligible)
        answered[self._positions] = self._replaced.among(self.classes) == self.source_labels[self._positions]
        answered &= eligible
        decided = np.full(len(answered), ABSENT)
        decided[self._positions] = self._decided.among(self._fit.classes)
        # The fit claims nothing about mistakes between classes that it cannot tell apart.
        is_right = (decided[answered] != ABSENT) & fitted.alike[
            fitted.fit_labels[answered], decided[answered]
        ]
        orders = (order[eligible[order]] for order in (fitted.by_lot, fitted.by_doubt))
        return Evidence(
            fitted.p_wrong[answered], ~is_right, coverage(answered, *orders), fitted.objects[answered]
        )

    def _as_reviewed(self, numbers: Ints) -> Ints:
        reviewed = numbers.copy()
        reviewed[self._positions] = self._decided.among(self.classes)
        return reviewed
