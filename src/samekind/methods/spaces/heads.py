"""Trained networks as plain arrays, so that using a library needs no torch."""

from dataclasses import dataclass, field

import numpy as np

from samekind.arrays import Bools, Floats, unit
from samekind.methods.spaces.readout import Readout


@dataclass(frozen=True)
class Heads:
    """One or more peers, each three linear layers with ReLUs between, then a linear classifier.

    Every array has the peers on its first axis; weights are (peers, inputs, outputs).
    """

    first_weight: Floats
    first_bias: Floats
    second_weight: Floats
    second_bias: Floats
    third_weight: Floats
    third_bias: Floats
    class_weight: Floats
    class_bias: Floats
    by_cosine: Bools = field(default_factory=lambda: np.zeros(1, dtype=bool))
    """Whether a peer's classifier reads its features at unit length."""

    def _peer_features(self, centred: Floats) -> Floats:
        hidden = np.maximum(centred @ self.first_weight + self.first_bias[:, None], 0)
        hidden = np.maximum(hidden @ self.second_weight + self.second_bias[:, None], 0)
        return np.asarray(hidden @ self.third_weight + self.third_bias[:, None])

    def features(self, centred: Floats) -> Floats:
        """The peers' unit features side by side, since separately initialised peers share no axes."""
        return unit(np.concatenate(list(unit(self._peer_features(centred))), axis=1))

    def probabilities(self, centred: Floats) -> Floats:
        readout = Readout(self.class_weight, self.class_bias, self.by_cosine)
        return readout.probabilities(self._peer_features(centred))
