"""Spoil true labels on purpose, in the two ways that papers on label noise do."""

from collections.abc import Sequence
from typing import Literal

import numpy as np


def corrupt(
    labels: Sequence[str], kind: Literal["sym", "pair"], rate: float, random: np.random.Generator
) -> list[str]:
    """Move each label with chance `rate`: to any other class (`sym`), or to the next by name (`pair`)."""
    classes = sorted(set(labels))
    positions = {label: position for position, label in enumerate(classes)}
    spoilt = []
    for label in labels:
        # Both draws are made for every label, so that a seed spoils the same items under either kind.
        anywhere, moves = random.integers(1, len(classes)), random.random() < rate
        step = (anywhere if kind == "sym" else 1) * moves
        spoilt.append(classes[(positions[label] + step) % len(classes)])
    return spoilt
