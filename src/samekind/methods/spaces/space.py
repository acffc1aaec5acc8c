"""Features to unit vectors, ranked by dot product."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from samekind.arrays import Bools, Floats, Ints, by_blocks, softmax, unit
from samekind.methods.samples import Samples
from samekind.methods.spaces.cca import MultiViewCCA
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.readout import Readout
from samekind.methods.spaces.views import ViewMaps
from samekind.methods.spaces.whitening import WithinClassWhitening

Classifier = Heads | Readout | tuple[KernelClassifier, ...]
"""Heads and readouts serve every kind, and a kernel machine one."""
Ranking = Literal["blend", "features", "centred", "encoder"]

CLASS_SHARE = 0.97
_SHARPNESS = 20.0
"""Of the cosines to the prototypes, where those stand in for a classifier."""

_WIDEST_LAYER = 4096
_ENOUGH_OBJECTS, _ENOUGH_OF_A_CLASS = 20_000, 50


@dataclass(frozen=True)
class Space:
    """An item's vector depends on that item alone.

    The rankings are `blend` (see `blend`), `features` (a trained head's), `centred` (the encoder's features
    less their domain's offset) and `encoder` (the encoder's as they are).
    """

    centring: Centring
    ranking: Ranking
    classifier: Classifier | None = None
    whitening: WithinClassWhitening | None = None
    """None where there are no classes."""
    partners: MultiViewCCA | None = None
    """None where too few objects have several items to learn from."""
    maps: ViewMaps | None = None
    """The last step of the rankings `centred` and `features`, for a method that has one."""

    @classmethod
    def fit(
        cls,
        samples: Samples,
        beliefs: Floats,
        centring: Centring,
        classifier: Classifier | None,
        ranking: Ranking,
    ) -> "Space":
        rows = _representatives(samples, beliefs)
        centred = centring.apply(samples.features[rows], samples.domains[rows])
        kinds, whitening, partners = samples.item_kinds[rows], None, None
        if samples.class_count > 1:
            # An unlabelled object may be of none of the classes, so it has no say in what they look like.
            known = samples.has_labelled_object[rows]
            whitening = WithinClassWhitening.fit(
                centred[known], beliefs[rows][known], kinds[known], samples.kinds
            )
        if whitening is not None and ranking == "blend":
            partners = MultiViewCCA.fit(
                centred, whitening.apply, kinds, samples.objects[rows], len(samples.kinds)
            )
        return cls(centring, ranking, classifier, whitening, partners)

    def embed(self, features: Floats, domains: Ints) -> Floats:
        return by_blocks(len(features), _WIDEST_LAYER, lambda b: self._embed(features[b], domains[b]))

    def probabilities(self, features: Floats, domains: Ints) -> Floats:
        """(items, classes), from the looks alone. There must be classes."""
        return by_blocks(
            len(features),
            _WIDEST_LAYER,
            lambda b: self._probabilities(features[b], *self.placed(features[b], domains[b])),
        )

    def is_familiar(self, features: Floats, domains: Ints, foreign: bool = False) -> Bools:
        """False for an item that looks like none of the classes. A `foreign` one is of a kind not fitted."""
        if self.whitening is None:
            return np.ones(len(features), dtype=bool)
        centred, kinds = self.placed(features, domains)
        return self.whitening.is_familiar(self.whitening.apply(centred), kinds, foreign)

    def placed(self, features: Floats, domains: Ints) -> tuple[Floats, Ints]:
        """The items' centred features, and their kinds."""
        domains = self.centring.domains_of(features, domains)
        return self.centring.apply(features, domains), self.centring.kinds.of(features, domains)

    def _embed(self, features: Floats, domains: Ints) -> Floats:
        if self.ranking == "encoder":
            return unit(features)
        domains = self.centring.domains_of(features, domains)
        centred, kinds = self.placed(features, domains)
        if self.ranking != "blend":
            vectors = centred
            if self.ranking == "features":
                assert isinstance(self.classifier, Heads)
                vectors = self.classifier.features(centred)
            return vectors if self.maps is None else self.maps.apply(vectors, domains)
        assert self.whitening is not None
        looks = self.whitening.apply(centred)
        typicality = self.whitening.typicality(looks, kinds)
        if self.partners is not None:
            looks = self.partners.looks(centred, looks, kinds)
        return blend(self._probabilities(features, centred, kinds), looks, typicality)

    def _probabilities(self, features: Floats, centred: Floats, kinds: Ints) -> Floats:
        if self.classifier is None:
            assert self.whitening is not None
            return softmax(_SHARPNESS * self.whitening.cosines(self.whitening.apply(centred), kinds))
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


def _representatives(samples: Samples, beliefs: Floats) -> Bools | slice:
    """The items of enough objects to learn the looks from, with all that a small class has in each kind."""
    objects = samples.objects
    if objects.max() < _ENOUGH_OBJECTS or samples.class_count < 2:
        return slice(None) if samples.class_count > 1 else slice(0)
    lots = np.random.default_rng(0).random(objects.max() + 1)[objects]
    classes = beliefs.argmax(axis=1) * len(samples.kinds) + samples.item_kinds
    groups = 2 * classes + samples.has_labelled_object
    shares = np.maximum(_ENOUGH_OBJECTS / objects.max(), _ENOUGH_OF_A_CLASS / np.bincount(groups)[groups])
    return np.asarray(lots < shares)


def blend(probabilities: Floats, looks: Floats, typicality: Floats) -> Floats:
    """[a·p, sqrt(1 - |a·p|²)·look]: sure items rank by class and then by look, the others by look alone.

    The result has unit length, so an item finds itself first. `a` falls with typicality, which keeps a
    class that was never seen from being scattered among those that were.
    """
    classes = CLASS_SHARE * typicality[:, None] * probabilities
    return np.hstack([classes, np.sqrt(1 - (classes**2).sum(axis=1, keepdims=True)) * looks])
