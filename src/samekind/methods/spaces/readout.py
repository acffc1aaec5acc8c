"""The classifiers of networks whose backbones were trained, as plain arrays."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Bools, Floats, softmax, unit


@dataclass(frozen=True)
class Readout:
    """A linear classifier for each peer, with the peers on every array's first axis."""

    class_weight: Floats
    """(peers, width, classes)."""
    class_bias: Floats
    by_cosine: Bools
    """Whether a peer's classifier reads its features at unit length."""

    def probabilities(self, features: Floats) -> Floats:
        """Shapes: (peers, items, width) -> (items, classes)."""
        features = np.where(self.by_cosine[:, None, None], unit(features), features)
        return np.asarray(softmax(features @ self.class_weight + self.class_bias[:, None]).mean(axis=0))
