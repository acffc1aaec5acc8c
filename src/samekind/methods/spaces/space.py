"""Features to unit vectors, ranked by dot product."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks, normalised, unit
from samekind.methods.samples import Samples
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.likeness import Likeness

Classifier = Heads | KernelClassifier
Ranking = Literal["blend", "features", "centred", "encoder"]

_CLASS_SHARE = 0.97
_SOFTENING = 0.75
"""A power on the probabilities, so that an item's second guess still counts beside its look."""

_WIDEST_LAYER = 4096


@dataclass(frozen=True)
class Space:
    """An item's vector depends on that item alone.

    The rankings are `blend` (see `blend`), `features` (a trained head's), `centred` (the encoder's features
    less their domain's offset) and `encoder` (the encoder's as they are).
    """

    centring: Centring
    classifier: Classifier | None
    ranking: Ranking
    likeness: Likeness | None
    """None where there are no classes."""

    @classmethod
    def fit(
        cls,
        samples: Samples,
        beliefs: Floats,
        centring: Centring,
        classifier: Classifier | None,
        ranking: Ranking,
    ) -> "Space":
        if samples.class_count < 2:
            return cls(centring, classifier, ranking, None)
        # An unlabelled item may be of none of the classes, so it has no say in what they look like.
        labelled = samples.labelled
        centred = centring.apply(samples.features[labelled], samples.domains[labelled])
        return cls(centring, classifier, ranking, Likeness.fit(centred, beliefs[labelled]))

    def embed(self, features: Floats, domains: Ints) -> Floats:
        vectors = np.empty((len(features), self._embed(features[:0], domains[:0]).shape[1]), np.float32)
        for block in blocks(len(features), _WIDEST_LAYER):
            vectors[block] = self._embed(features[block], domains[block])
        return vectors

    def is_familiar(self, features: Floats, domains: Ints) -> Bools:
        """False for an item that looks like none of the classes."""
        if self.likeness is None:
            return np.ones(len(features), dtype=bool)
        return self.likeness.is_familiar(self.likeness.looks(self.centring.apply(features, domains)))

    def _embed(self, features: Floats, domains: Ints) -> Floats:
        if self.ranking == "encoder":
            return unit(features)
        centred = self.centring.apply(features, domains)
        if self.ranking == "centred":
            return centred
        if self.ranking == "features":
            assert isinstance(self.classifier, Heads)
            return self.classifier.features(centred)
        assert self.classifier is not None
        assert self.likeness is not None
        looks = self.likeness.looks(centred)
        return blend(self.classifier.probabilities(centred), looks, self.likeness.typicality(looks))


def blend(probabilities: Floats, looks: Floats, typicality: Floats) -> Floats:
    """[a·p, sqrt(1 - |a·p|²)·look]: sure items rank by class and then by look, the others by look alone.

    The result has unit length, so an item finds itself first. `a` falls with typicality, which keeps a
    class that was never seen from being scattered among those that were.
    """
    classes = _CLASS_SHARE * typicality[:, None] * normalised(probabilities**_SOFTENING)
    return np.hstack([classes, np.sqrt(1 - (classes**2).sum(axis=1, keepdims=True)) * looks])
