"""The verdict on each label: from a new fit, from the last generation, or from a fitted space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Doubles, Floats, Ints, blocks
from samekind.collection import Item
from samekind.library.store.arrays import Arrays
from samekind.library.store.catalogue import Verdict
from samekind.library.store.generation import Generation
from samekind.library.store.record import FitRecord
from samekind.library.store.rows import NEW
from samekind.library.store.stored_items import LabelColumn, StoredItems
from samekind.library.store.tables import ItemTable, taken
from samekind.methods.model import Model
from samekind.methods.noise import NoiseModel
from samekind.methods.prediction import confidence_of, merge_columns
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.verdicts import Verdicts, flag_threshold


def stored_verdicts(generation: Generation, table: ItemTable, positions: Ints) -> list[Verdict | None]:
    """The verdict that the generation, whose table this is, has at each position, or None where it is NEW."""
    stored, rows = StoredItems(generation, table), positions[positions != NEW]
    judged = rows[stored.has_alternative[rows]]
    alternatives, shares = np.full((2, len(table.ids)), None)
    alternatives[judged] = np.array(generation.record.fit.classes, dtype=object)[stored.alternatives(judged)]
    shares[judged] = stored.alternative_shares(judged)
    verdicts = map(Verdict, table.suggested_labels, table.p_wrong, table.flagged, alternatives, shares)
    return taken(list(verdicts), positions, None)


@dataclass(frozen=True)
class LabelJudge:
    """Judges labels that the method did not: those of new items, of test items and of reviewed items."""

    space: Space
    fit: FitRecord
    noise: NoiseModel | None
    """The model of how labels go wrong. It is None if there are no classes."""
    threshold: float
    """The `p_wrong` above which the library's labels are flagged."""

    def verdicts(self, items: Sequence[Item], arrays: Arrays, rows: Sequence[int]) -> dict[int, Verdict]:
        """The verdicts on these rows. Test items are judged apart, so that they change no other verdict."""
        verdicts: dict[int, Verdict] = {}
        for held_out in (False, True):
            part = [row for row in rows if items[row].held_out == held_out]
            found = self._together([items[row] for row in part], arrays.features[part], arrays.domains[part])
            verdicts.update(zip(part, found, strict=True))
        return verdicts

    def _together(self, items: Sequence[Item], features: Floats, domains: Ints) -> list[Verdict]:
        """Judge the items. A label stands if the fit lacks its class, or could not judge its own labels."""
        classes = self.fit.classes
        verdicts = [Verdict(item.label, 0.0, False, None, None) for item in items]
        if self.noise is None or len(set(classes)) < 2 or not items:
            return verdicts
        labels = LabelColumn.of([item.label for item in items]).class_numbers(classes)
        # The space in front keeps an object's name apart from the number of an item that has no object.
        names = [f"{row}" if item.object is None else f" {item.object}" for row, item in enumerate(items)]
        objects = np.unique(names, return_inverse=True)[1]
        beliefs = self.noise.judge(self._probabilities(features, domains), labels, objects)
        found = Verdicts.of(beliefs, labels, self.threshold)
        shares = _alternative_shares(beliefs, labels, found.alternatives, found.p_wrong)
        _calibrate_unlabelled(shares, beliefs, labels, self.space, features, domains)
        for row, item in enumerate(items):
            if item.label is None or (self.fit.judged and labels[row] != ABSENT):
                is_kept = item.label is not None and not found.flagged[row]
                verdicts[row] = Verdict(
                    item.label if is_kept else classes[found.suggested[row]],
                    float(found.p_wrong[row]),
                    bool(found.flagged[row]),
                    None if found.alternatives[row] == ABSENT else classes[found.alternatives[row]],
                    shares[row],
                )
        return verdicts

    def _probabilities(self, features: Floats, domains: Ints) -> Floats:
        """The space's class probabilities, with those of merged classes added up in one column."""
        probabilities = self.space.probabilities(features, domains)
        merge_columns(probabilities, LabelColumn.of(self.fit.classes).class_numbers(self.fit.classes))
        return probabilities


def fit_verdicts(
    model: Model, fit: FitRecord, items: Sequence[Item], arrays: Arrays, reviewed: Sequence[bool]
) -> list[Verdict]:
    """The verdicts on the sources' labels of the fitted items, followed by those of the test items.

    The fit took the reviewed labels on trust, but a review may be undone, so those items are judged again.
    """
    given = [item.label for item in items[: len(model.p_wrong)]]
    labels = LabelColumn.of(given).class_numbers(fit.classes)
    alternatives = LabelColumn.of(model.alternative_labels).class_numbers(fit.classes)
    shares = _alternative_shares(model.beliefs, labels, alternatives, model.p_wrong)
    _calibrate_unlabelled(shares, model.beliefs, labels, model.space, arrays.features, arrays.domains)
    p_wrong, flagged = model.p_wrong.tolist(), model.flagged.tolist()
    own = map(Verdict, model.suggested_labels, p_wrong, flagged, model.alternative_labels, shares)
    noise = model.noise or counted_noise(model.suggested_labels, given, fit.classes)
    judge = LabelJudge(model.space, fit, noise, flag_threshold(model.p_wrong))
    rows = [row for row, item in enumerate(items) if reviewed[row] or item.held_out]
    return list((dict(enumerate(own)) | judge.verdicts(items, arrays, rows)).values())


def counted_noise(
    suggested: Sequence[str | None], given: Sequence[str | None], classes: Sequence[str]
) -> NoiseModel | None:
    """A noise model for a method that keeps none, from how often each suggestion met each given label."""
    true = LabelColumn.of(suggested).class_numbers(classes)
    labels = LabelColumn.of(given).class_numbers(classes)
    known = (true != ABSENT) & (labels != ABSENT)
    counts = np.zeros((len(classes), len(classes)), dtype=np.float32)
    np.add.at(counts, (true[known], labels[known]), 1)
    return NoiseModel.from_counts(counts) if classes else None


def _calibrate_unlabelled(
    shares: list[float | None], beliefs: Floats, labels: Ints, space: Space, features: Floats, domains: Ints
) -> None:
    """Set each unlabelled row's share to the calibrated confidence in its suggestion."""
    unlabelled = np.flatnonzero(labels == ABSENT)
    for block in blocks(len(unlabelled), features.shape[1]) if beliefs.shape[1] > 1 else ():
        rows = unlabelled[block]
        confidences = confidence_of(beliefs[rows], space, features[rows], domains[rows])
        for row, confidence in zip(rows.tolist(), confidences.tolist(), strict=True):
            shares[row] = confidence


def _alternative_shares(
    beliefs: Floats, labels: Ints, alternatives: Ints, p_wrong: Doubles
) -> list[float | None]:
    """The probability of each row's alternative, given that its label is wrong or missing."""
    if beliefs.shape[1] == 0:
        return [None] * len(labels)
    in_others = beliefs.sum(axis=1, dtype=np.float64) * np.where(labels == ABSENT, 1, p_wrong)
    shares = np.full(len(labels), 1 / beliefs.shape[1])  # where no other class has any belief
    rows = np.flatnonzero(in_others > 0)
    shares[rows] = np.minimum(beliefs[rows, alternatives[rows]] / in_others[rows], 1)
    return list(shares.tolist())
