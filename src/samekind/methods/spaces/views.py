"""A linear map for each view, which is the last step of canonical correlation and hashing methods."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from samekind.arrays import Array, Bools, Floats, namespace, unit
from samekind.methods.spaces.layers import linear, sigmoid


def attend(features: Array, prototypes: Array, sigmoid: Callable[[Array], Array] = sigmoid) -> Array:
    """AGAH's attention of features f to prototypes F: 0.8·f + 0.2·aF / Σa, with a = sigmoid(5·f Fᵀ)."""
    attention = sigmoid(5 * features @ prototypes.T)
    totals = namespace(features).sum(attention, axis=1, keepdims=True)
    return 0.8 * features + 0.2 * attention @ prototypes / totals


@dataclass(frozen=True)
class ViewMaps:
    """An affine map for each domain, or a single one that all domains share."""

    weights: Floats
    """(maps, width, dimensions)."""
    biases: Floats
    """(maps, dimensions)."""
    is_binary: Bools = field(default_factory=lambda: np.zeros(1, dtype=bool))
    """Whether only the signs are kept. The dot product of such vectors ranks as the Hamming distance does."""
    prototypes: Floats | None = None
    """(classes, width): the prototypes that the features attend to first, if they do."""

    def apply(self, features: Array, domains: Array) -> Array:
        """Each item's features through its domain's map, at unit length."""
        xp = namespace(features)
        if self.prototypes is not None:
            features = attend(features, xp.asarray(self.prototypes))
        mapped = linear(features, self.weights[0], self.biases[0])
        for domain in range(1, len(self.weights)):
            own = linear(features, self.weights[domain], self.biases[domain])
            mapped = xp.where(domains[:, None] == domain, own, mapped)
        ones = xp.ones_like(mapped)
        if self.is_binary.any():
            return unit(xp.where(mapped < 0, -ones, ones))
        # An item at its domain's very mean has no direction, and is given one that means nothing.
        return unit(xp.where(xp.any(mapped != 0, axis=1, keepdims=True), unit(mapped), ones))
