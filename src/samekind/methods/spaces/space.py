"""Features to unit vectors."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads

Ranking = Literal["blend", "features"]


@dataclass(frozen=True)
class Space:
    centring: Centring
    classifier: Heads
    ranking: Ranking = "blend"

    def embed(self, features: Floats, domains: Ints) -> Floats:
        centred = self.centring.apply(features, domains)
        if self.ranking == "features":
            return self.classifier.features(centred)
        classes = 0.85 * self.classifier.probabilities(centred)
        return np.hstack([classes, np.sqrt(1 - (classes**2).sum(1, keepdims=True)) * centred])
