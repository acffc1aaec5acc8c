"""The ranking `blend`, by class probabilities and then by whitened features."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Array, Floats, namespace, softmax
from samekind.methods.samples import Samples
from samekind.methods.spaces.cca import MultiViewCCA
from samekind.methods.spaces.parts import Classifier, KindRows
from samekind.methods.spaces.perceptron import Perceptron
from samekind.methods.spaces.whitening import WithinClassWhitening

_CLASS_WEIGHT = 0.99
_CLASS_POWER = 0.75
"""At a power of 1, mAP falls by 1 to 1.5 among a hundred classes."""

_PROTOTYPE_SCALE = 30.0
"""The factor that turns the cosines to the prototypes into logits."""
_PROTOTYPE_SHARES = {1: 0.0, 10: 0.5, 100: 0.2, 1000: 0.0}
"""Their share, by the number of objects in the median class. A classifier needs many to do better alone."""
_PROTOTYPE_SHARE_FOR_NETWORKS = 0.5
"""A network is too sure of its classes, however many items it has seen."""


@dataclass(frozen=True)
class Blend:
    """How a space weighs the parts of its vectors. The defaults are those of library format 1."""

    class_weight: float = 0.97
    """The factor on a typical item's class probabilities."""
    class_power: float = 1.0
    """The power of the probabilities. Below 1, an unsure item's likely classes count for more."""
    prototype_share: float = 0.0
    """The share of the probabilities that comes from the prototypes, and not from the classifiers."""

    @classmethod
    def choose(cls, samples: Samples, beliefs: Floats, is_network: bool) -> "Blend":
        """The weights for a new space. `is_network` says whether the method's own classifier is one."""
        rows = np.flatnonzero(samples.has_labelled_object)
        rows = rows[np.unique(samples.objects[rows], return_index=True)[1]]
        size = np.median(np.bincount(beliefs.argmax(axis=1)[rows], minlength=samples.class_count))
        sizes, shares = zip(*_PROTOTYPE_SHARES.items(), strict=True)
        by_size = float(np.interp(np.log(max(size, 1)), np.log(sizes), shares))
        return cls(
            class_weight=_CLASS_WEIGHT,
            class_power=_CLASS_POWER,
            prototype_share=_PROTOTYPE_SHARE_FOR_NETWORKS if is_network else by_size,
        )

    def vectors(self, probabilities: Array, whitened: Array, typicality: Array) -> Array:
        """The vector [a·p, sqrt(1 - |a·p|²)·x] of class probabilities p and unit whitened features x.

        Confident items rank by class and then by x, and the others by x alone. The vector has unit length, so
        an item finds itself first. `a` falls with typicality, which keeps a class that was never seen from
        being scattered among those that were.
        """
        xp = namespace(probabilities)
        classes = self.class_weight * typicality[:, None] * probabilities**self.class_power
        return xp.concat([classes, xp.sqrt(1 - xp.sum(classes**2, axis=1, keepdims=True)) * whitened], axis=1)


@dataclass(frozen=True)
class BlendRanker:
    """Ranks by the vectors of a `Blend`."""

    blend: Blend
    classifier: Classifier
    whitening: WithinClassWhitening
    perceptron: Perceptron | None = None
    """It is None where there are too few labels, or too many classes."""
    cca: MultiViewCCA | None = None
    """It is None where too few objects have several items to learn from."""

    def vectors(self, rows: KindRows) -> Array:
        whitened = self.whitening.apply(rows.centred)
        cosines = self.whitening.cosines(whitened, rows.kind)
        typicality = self.whitening.typicality(cosines, rows.kind)
        probabilities = self.classifier.probabilities(rows)
        if self.perceptron is not None and (share := float(self.perceptron.shares[rows.kind])):
            # It transfers badly, to a new source and above all to a new kind of item.
            shares = share * _if_complete(rows, typicality[:, None])
            probabilities = _mixed(probabilities, self.perceptron.probabilities(rows.centred), shares)
        probabilities = _mixed(probabilities, softmax(_PROTOTYPE_SCALE * cosines), self.blend.prototype_share)
        if self.cca is not None:
            whitened = self.cca.extend(rows.centred, whitened, rows.kind)
        return self.blend.vectors(probabilities, whitened, typicality)


def _if_complete(rows: KindRows, values: Array) -> Array:
    """The column of values, with 0 for an item that lacks a part of its kind, like a photo among meshes."""
    xp, kinds = namespace(values), rows.centring.kinds
    for span, is_held in zip(kinds.spans, kinds.held[rows.kind], strict=True):
        if is_held:
            values = xp.where(xp.any(rows.features[:, span] != 0, axis=1, keepdims=True), values, 0.0)
    return values


def _mixed(probabilities: Array, others: Array, share: Array | float) -> Array:
    return (1 - share) * probabilities + share * others
