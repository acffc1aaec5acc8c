"""Verdicts on labels from a space that is already fitted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints, blocks, normalised
from samekind.collection import Item
from samekind.library.arrays import Arrays
from samekind.library.columns import Spelt
from samekind.library.record import Fit
from samekind.methods.learning import Model
from samekind.methods.noise import NoiseModel
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.verdicts import Verdicts, flag_threshold

_Filings = Counter[tuple[str | None, str | None]]


class Verdict(NamedTuple):
    suggested_label: str | None
    p_wrong: float
    flagged: bool
    alternative_label: str | None
    """The likeliest other class, to be suggested if reviews show the label to be in doubt after all."""
    alternative_share: float | None
    """That class's probability, given that the label is wrong or missing."""


def alternative_shares(beliefs: Floats, labels: Ints) -> list[float | None]:
    """For each row, the likeliest other class's share of the belief in all the others."""
    shares: list[float | None] = []
    for block in blocks(*beliefs.shape) if beliefs.shape[1] else ():
        others = beliefs[block] * (labels[block, None] != np.arange(beliefs.shape[1]))
        shares += normalised(others).max(axis=1).tolist()
    return shares or [None] * len(labels)


@dataclass(frozen=True)
class Judge:
    space: Space
    fit: Fit
    noise: NoiseModel | None
    """The fit's, if it kept one."""
    threshold: float
    """The doubt above which the library's labels are flagged."""

    def verdicts(
        self,
        items: Sequence[Item],
        features: Floats,
        domains: Ints,
        earlier: Iterable[tuple[str | None, str | None]],
    ) -> list[Verdict]:
        """`earlier` holds the suggested and the given label of each item that was judged before.

        A label stands if the fit does not know its class, or could not judge its own labels. Test items come
        last, and are judged apart, so that they change no other verdict.
        """
        count, filings = sum(not item.held_out for item in items), Counter(earlier)
        parts = (slice(count), slice(count, None))
        return [one for p in parts for one in self._together(items[p], features[p], domains[p], filings)]

    def _together(
        self, items: Sequence[Item], features: Floats, domains: Ints, earlier: _Filings
    ) -> list[Verdict]:
        standing, classes = [Verdict(item.label, 0.0, False, None, None) for item in items], self.fit.classes
        if len(set(classes)) < 2 or not items:
            return standing
        labels = Spelt.of([item.label for item in items]).among(classes)
        objects = np.unique(
            [f"{row}" if item.object is None else f" {item.object}" for row, item in enumerate(items)],
            return_inverse=True,
        )[1]
        noise = self.noise or NoiseModel.from_counts(_counts(earlier, classes))
        probabilities = self.space.probabilities(features, domains)
        for column, merged_into in enumerate(Spelt.of(classes).among(classes)):
            if column != merged_into:
                probabilities[:, merged_into] += probabilities[:, column]
                probabilities[:, column] = 0
        beliefs = noise.judge(probabilities, labels, objects)
        verdicts, shares = Verdicts.of(beliefs, labels, self.threshold), alternative_shares(beliefs, labels)
        for row, item in enumerate(items):
            if item.label is None or (self.fit.judged and labels[row] != ABSENT):
                is_kept = item.label is not None and not verdicts.flagged[row]
                alternative = verdicts.alternatives[row]
                standing[row] = Verdict(
                    item.label if is_kept else classes[verdicts.suggested[row]],
                    float(verdicts.p_wrong[row]),
                    bool(verdicts.flagged[row]),
                    None if alternative == ABSENT else classes[alternative],
                    shares[row],
                )
        return standing


def fit_verdicts(
    model: Model, fit: Fit, items: Sequence[Item], arrays: Arrays, reviewed: Sequence[bool]
) -> list[Verdict]:
    """On the sources' labels, of the items that the model was fitted on and then of the test items.

    The fit took the reviewed labels on trust, but a review may be undone, so those are judged again.
    """
    fitted = items[: len(model.p_wrong)]
    shares = alternative_shares(model.beliefs, Spelt.of([item.label for item in fitted]).among(fit.classes))
    p_wrong, flagged = model.p_wrong.tolist(), model.flagged.tolist()
    own = map(Verdict, model.suggested_labels, p_wrong, flagged, model.alternative_labels, shares)
    verdicts = dict(enumerate(own))
    rows = [row for row, item in enumerate(items) if reviewed[row] or item.held_out]
    earlier = zip(model.suggested_labels, (item.label for item in fitted), strict=True)
    judge = Judge(model.space, fit, model.noise, flag_threshold(model.p_wrong))
    again = judge.verdicts([items[row] for row in rows], arrays.features[rows], arrays.domains[rows], earlier)
    verdicts.update(zip(rows, again, strict=True))
    return list(verdicts.values())


def _counts(counted: _Filings, classes: Sequence[str]) -> Floats:
    """(first label, second label)."""
    counts = np.zeros((len(classes), len(classes)), dtype=np.float32)
    first, second = (Spelt.of([pair[side] for pair in counted]).among(classes) for side in (0, 1))
    known = (first != ABSENT) & (second != ABSENT)
    np.add.at(counts, (first[known], second[known]), np.array(list(counted.values()))[known])
    return counts
