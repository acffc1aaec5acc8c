"""Verdicts on labels from a space that is already fitted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item, name_key
from samekind.library.record import Fit
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.methods.verdicts import Verdicts, believe_newcomers


class Verdict(NamedTuple):
    suggested_label: str | None
    p_wrong: float
    flagged: bool
    alternative_label: str | None
    """The likeliest other class, to be suggested if reviews show the label to be in doubt after all."""


def judge(
    space: Space,
    fit: Fit,
    items: Sequence[Item],
    features: Floats,
    domains: Ints,
    earlier: Iterable[tuple[str | None, str | None]],
) -> list[Verdict]:
    """`earlier` holds the suggested and the given label of each item that was judged before.

    A label stands if the fit does not know its class, or could not judge its own labels.
    """
    standing = [Verdict(item.label, 0.0, False, None) for item in items]
    if len(fit.classes) < 2 or not items:
        return standing
    numbers = {name_key(name): number for number, name in enumerate(fit.classes)}

    def number_of(label: str | None) -> int:
        return numbers.get(name_key(label or ""), ABSENT)

    filings = np.zeros((len(numbers), len(numbers)), dtype=np.float32)
    for pair, count in Counter(earlier).items():
        if ABSENT not in (cell := tuple(map(number_of, pair))):
            filings[cell] += count
    labels = np.array([number_of(item.label) for item in items])
    objects = np.unique(
        [f"{row}" if item.object is None else f" {item.object}" for row, item in enumerate(items)],
        return_inverse=True,
    )[1]
    verdicts = Verdicts.of(
        believe_newcomers(space.probabilities(features, domains), labels, objects, filings), labels
    )
    for row, item in enumerate(items):
        if item.label is None or (fit.judged and labels[row] != ABSENT):
            suggested = fit.classes[verdicts.suggested[row]]
            alternative = verdicts.alternatives[row]
            is_kept = item.label is not None and not verdicts.flagged[row]
            standing[row] = Verdict(
                item.label if is_kept else suggested,
                float(verdicts.p_wrong[row]),
                bool(verdicts.flagged[row]),
                None if alternative == ABSENT else fit.classes[alternative],
            )
    return standing
