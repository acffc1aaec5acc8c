"""Take each domain's own look out of its features."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.samples import Samples


@dataclass(frozen=True)
class Centring:
    offsets: Floats
    """(domains, width)."""

    @classmethod
    def fit(cls, samples: Samples) -> "Centring":
        features = unit(samples.features)
        return cls(np.stack([features[samples.domains == d].mean(0) for d in range(samples.domain_count)]))

    def apply(self, features: Floats, domains: Ints) -> Floats:
        return unit(unit(features) - self.offsets[domains])
