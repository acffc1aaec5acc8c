"""Features to unit vectors, ranked by dot product."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks, softmax, unit
from samekind.methods.samples import Samples
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.likeness import Likeness
from samekind.methods.spaces.partners import Partners
from samekind.methods.spaces.readout import Readout

Classifier = Heads | Readout | tuple[KernelClassifier, ...]
"""Heads and readouts serve every kind, and a kernel machine one."""
Ranking = Literal["blend", "features", "centred", "encoder"]

_CLASS_SHARE = 0.97
_SHARPNESS = 20.0
"""Of the cosines to the prototypes, where those stand in for a classifier."""

_WIDEST_LAYER = 4096


@dataclass(frozen=True)
class Space:
    """An item's vector depends on that item alone.

    The rankings are `blend` (see `blend`), `features` (a trained head's), `centred` (the encoder's features
    less their domain's offset) and `encoder` (the encoder's as they are).
    """

    centring: Centring
    ranking: Ranking
    classifier: Classifier | None = None
    likeness: Likeness | None = None
    """None where there are no classes."""
    partners: Partners | None = None
    """None where too few objects have several items to learn from."""

    @classmethod
    def fit(
        cls,
        samples: Samples,
        beliefs: Floats,
        centring: Centring,
        classifier: Classifier | None,
        ranking: Ranking,
    ) -> "Space":
        centred = centring.apply(samples.features, samples.domains)
        kinds, likeness, partners = samples.item_kinds, None, None
        if samples.class_count > 1:
            # An unlabelled object may be of none of the classes, so it has no say in what they look like.
            known = samples.has_labelled_object
            likeness = Likeness.fit(centred[known], beliefs[known], kinds[known], samples.kinds)
        if likeness is not None and ranking == "blend":
            partners = Partners.fit(
                centred, likeness.looks(centred), kinds, samples.objects, len(samples.kinds)
            )
        return cls(centring, ranking, classifier, likeness, partners)

    def embed(self, features: Floats, domains: Ints) -> Floats:
        vectors = np.empty((len(features), self._embed(features[:0], domains[:0]).shape[1]), np.float32)
        for block in blocks(len(features), _WIDEST_LAYER):
            vectors[block] = self._embed(features[block], domains[block])
        return vectors

    def probabilities(self, features: Floats, domains: Ints) -> Floats:
        """(items, classes), from the looks alone. There must be classes."""
        parts = ((features[b], domains[b]) for b in blocks(len(features), _WIDEST_LAYER))
        return np.concatenate([self._probabilities(part[0], *self.placed(*part)) for part in parts])

    def is_familiar(self, features: Floats, domains: Ints, foreign: bool = False) -> Bools:
        """False for an item that looks like none of the classes. A `foreign` one is of a kind not fitted."""
        if self.likeness is None:
            return np.ones(len(features), dtype=bool)
        centred, kinds = self.placed(features, domains)
        return self.likeness.is_familiar(self.likeness.looks(centred), kinds, foreign)

    def placed(self, features: Floats, domains: Ints) -> tuple[Floats, Ints]:
        """The items' centred features, and their kinds."""
        domains = self.centring.domains_of(features, domains)
        return self.centring.apply(features, domains), self.centring.kinds.of(features, domains)

    def _embed(self, features: Floats, domains: Ints) -> Floats:
        if self.ranking == "encoder":
            return unit(features)
        centred, kinds = self.placed(features, domains)
        if self.ranking == "centred":
            return centred
        if self.ranking == "features":
            assert isinstance(self.classifier, Heads)
            return self.classifier.features(centred)
        assert self.likeness is not None
        looks = self.likeness.looks(centred)
        typicality = self.likeness.typicality(looks, kinds)
        if self.partners is not None:
            looks = self.partners.looks(centred, looks, kinds)
        return blend(self._probabilities(features, centred, kinds), looks, typicality)

    def _probabilities(self, features: Floats, centred: Floats, kinds: Ints) -> Floats:
        if self.classifier is None:
            assert self.likeness is not None
            return softmax(_SHARPNESS * self.likeness.cosines(self.likeness.looks(centred), kinds))
        if isinstance(self.classifier, Readout):
            return self.classifier.probabilities(
                np.stack([features[:, span] for span in self.centring.kinds.spans])
            )
        if isinstance(self.classifier, Heads):
            return self.classifier.probabilities(centred)
        probabilities = np.empty((len(centred), len(self.classifier[0].bias)), dtype=np.float32)
        for kind, classifier in enumerate(self.classifier):
            probabilities[kinds == kind] = classifier.probabilities(centred[kinds == kind])
        return probabilities


def blend(probabilities: Floats, looks: Floats, typicality: Floats) -> Floats:
    """[a·p, sqrt(1 - |a·p|²)·look]: sure items rank by class and then by look, the others by look alone.

    The result has unit length, so an item finds itself first. `a` falls with typicality, which keeps a
    class that was never seen from being scattered among those that were.
    """
    classes = _CLASS_SHARE * typicality[:, None] * probabilities
    return np.hstack([classes, np.sqrt(1 - (classes**2).sum(axis=1, keepdims=True)) * looks])
