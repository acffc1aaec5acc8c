"""Verdicts on labels from a space that is already fitted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item
from samekind.library.columns import Spelt
from samekind.library.record import Fit
from samekind.methods.noise import NoiseModel
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.verdicts import Verdicts


class Verdict(NamedTuple):
    suggested_label: str | None
    p_wrong: float
    flagged: bool
    alternative_label: str | None
    """The likeliest other class, to be suggested if reviews show the label to be in doubt after all."""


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

        A label stands if the fit does not know its class, or could not judge its own labels.
        """
        standing, classes = [Verdict(item.label, 0.0, False, None) for item in items], self.fit.classes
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
        verdicts = Verdicts.of(beliefs, labels, self.threshold)
        for row, item in enumerate(items):
            if item.label is None or (self.fit.judged and labels[row] != ABSENT):
                is_kept = item.label is not None and not verdicts.flagged[row]
                alternative = verdicts.alternatives[row]
                standing[row] = Verdict(
                    item.label if is_kept else classes[verdicts.suggested[row]],
                    float(verdicts.p_wrong[row]),
                    bool(verdicts.flagged[row]),
                    None if alternative == ABSENT else classes[alternative],
                )
        return standing


def _counts(pairs: Iterable[tuple[str | None, str | None]], classes: Sequence[str]) -> Floats:
    """(first label, second label)."""
    counted, counts = Counter(pairs), np.zeros((len(classes), len(classes)), dtype=np.float32)
    first, second = (Spelt.of([pair[side] for pair in counted]).among(classes) for side in (0, 1))
    known = (first != ABSENT) & (second != ABSENT)
    np.add.at(counts, (first[known], second[known]), np.array(list(counted.values()))[known])
    return counts
