"""Corrupt true labels on purpose, in the two ways that papers on label noise do."""

from collections.abc import Sequence
from typing import Literal

import numpy as np


def corrupt(
    labels: Sequence[str],
    kind: Literal["sym", "pair"],
    rate: float,
    random: np.random.Generator,
    objects: Sequence[str | None] | None = None,
) -> list[str]:
    """Move each label with chance `rate`: to any other class (`sym`), or to the next by name (`pair`).

    The items of one object move together.

    >>> corrupt(["cup", "key", "pen"], "pair", 1.0, np.random.default_rng(0))
    ['key', 'pen', 'cup']
    """
    classes = sorted(set(labels))
    positions = {label: position for position, label in enumerate(classes)}
    steps: dict[str | int, int] = {}
    corrupted = []
    for row, label in enumerate(labels):
        key = (objects[row] if objects else None) or row
        if key not in steps:
            # Both draws are always made, so that a seed corrupts the same items under either kind.
            random_step = int(random.integers(1, len(classes)))
            step = random_step if kind == "sym" else 1
            steps[key] = step if random.random() < rate else 0
        corrupted.append(classes[(positions[label] + steps[key]) % len(classes)])
    return corrupted
