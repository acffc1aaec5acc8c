"""A linear map for each domain, as canonical correlation and hashing end with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from scipy.special import expit

from samekind.arrays import Bools, Floats, Ints, unit
from samekind.methods.kinds import by_kind

Array = TypeVar("Array", bound=Any)


def attended(features: Array, prototypes: Array, sigmoid: Callable[[Array], Array]) -> Array:
    """AGAH's attention, for NumPy and torch alike: 0.8·f + 0.2·aF / Σa, with a = sigmoid(5·f Fᵀ)."""
    attention = sigmoid(5 * features @ prototypes.T)
    drawn: Array = 0.8 * features + 0.2 * attention @ prototypes / attention.sum(1)[:, None]
    return drawn


@dataclass(frozen=True)
class ViewMaps:
    weights: Floats
    """(domains, width, dimensions), or one map for all."""
    biases: Floats
    is_binary: Bools = field(default_factory=lambda: np.zeros(1, dtype=bool))
    """Whether only the signs are kept. The dot product of such vectors ranks as the Hamming distance does."""
    prototypes: Floats | None = None
    """(classes, width), if the features first attend to them."""

    def apply(self, features: Floats, domains: Ints) -> Floats:
        if self.prototypes is not None:
            features = attended(features, self.prototypes, expit)
        views = domains % len(self.weights)
        mapped = by_kind(features, views, self.weights) + self.biases[views]
        if self.is_binary.any():
            return unit(np.where(mapped < 0, -1, 1).astype(np.float32))
        # An item at its domain's very mean has no direction, and is given one that means nothing.
        return unit(np.where(mapped.any(axis=1, keepdims=True), unit(mapped), np.float32(1)))
