"""Trained networks as plain arrays. A method may train several, its peers, which are on the first axis."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from samekind.arrays import Array, Bools, Floats, namespace, softmax, unit
from samekind.methods.spaces.layers import linear, relu
from samekind.methods.spaces.parts import KindRows
from samekind.training.mlp import mlp


@dataclass(frozen=True)
class Readout:
    """The linear classifier of each peer. On its own it reads the features of trained backbones."""

    class_weight: Floats
    """(peers, width, classes)."""
    class_bias: Floats
    """(peers, classes)."""
    by_cosine: Bools = field(default_factory=lambda: np.zeros(1, dtype=bool))
    """Whether a peer's classifier reads its features at unit length."""

    def probabilities(self, rows: KindRows) -> Array:
        """The peers' mean probabilities, where each part of the features comes from one peer's backbone."""
        parts = [rows.features[:, span] for span in rows.centring.kinds.spans]
        return self.classify(namespace(rows.features).stack(parts))

    def classify(self, features: Array) -> Array:
        """The peers' mean probabilities. Shapes: (peers, items, width) -> (items, classes)."""
        xp = namespace(features)
        features = xp.where(xp.asarray(self.by_cosine[:, None, None]), unit(features), features)
        return xp.mean(softmax(linear(features, self.class_weight, self.class_bias[:, None])), axis=0)


@dataclass(frozen=True)
class Heads:
    """Each peer's three-layer head and classifier. Weights have the shape (peers, inputs, outputs)."""

    first_weight: Floats
    first_bias: Floats
    second_weight: Floats
    second_bias: Floats
    third_weight: Floats
    third_bias: Floats
    readout: Readout

    def probabilities(self, rows: KindRows) -> Array:
        return self.readout.classify(self.features(rows.centred))

    def vectors(self, rows: KindRows) -> Array:
        """The peers' unit features side by side, since separately initialised peers share no axes."""
        features = unit(self.features(rows.centred))
        by_peer = [features[peer, ...] for peer in range(len(self.first_weight))]
        return unit(namespace(features).concat(by_peer, axis=1))

    def features(self, centred: Array) -> Array:
        """The output of each peer's head. Shapes: (items, width) -> (peers, items, outputs)."""
        layers = [
            partial(linear, weight=self.first_weight, bias=self.first_bias[:, None]),
            partial(linear, weight=self.second_weight, bias=self.second_bias[:, None]),
            partial(linear, weight=self.third_weight, bias=self.third_bias[:, None]),
        ]
        return mlp(centred, layers, relu)
