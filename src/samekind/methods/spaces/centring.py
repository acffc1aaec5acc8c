"""Take each domain's own look out of its features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, Ints, blocks, by_blocks, unit
from samekind.methods.kinds import Kinds
from samekind.methods.samples import ABSENT, Samples

_BORROWED_ITEMS = 5.0
_CLASS_RIDGE = 0.1


@dataclass(frozen=True)
class Centring:
    kinds: Kinds
    means: Floats
    """(domains, width): each domain's mean feature, by which a query's domain is recognised."""
    offsets: Floats
    """(domains, width): what that mean would be if every domain held the same mix of classes."""

    @classmethod
    def fit(cls, samples: Samples, beliefs: Floats | None = None) -> "Centring":
        """`beliefs` stand in for the labels if given."""
        kinds, count = samples.kinds, samples.domain_count
        usual = np.bincount(samples.labels[samples.labelled], minlength=samples.class_count)
        usual = (usual / max(usual.sum(), 1)).astype(np.float32)
        terms = 1 + count + samples.class_count
        squares, moments = np.zeros((len(kinds.widths), terms, terms)), np.zeros((terms, kinds.widths.sum()))
        for block in blocks(len(samples), max(moments.shape)):
            features, labels = kinds.evened(samples.features[block]), samples.labels[block, None]
            if beliefs is None:
                classes = np.where(labels == ABSENT, usual, labels == np.arange(samples.class_count))
            else:
                classes = beliefs[block]
            domains = samples.domains[block, None] == np.arange(count)
            design = np.hstack([np.ones_like(labels), domains, classes], dtype=np.float32)
            moments += design.T @ features
            for square, has_part in zip(squares, kinds.parts_of(features).T, strict=True):
                square += (held := design[has_part]).T @ held
        offsets = [
            _offsets(square, moments[:, span], count)
            for square, span in zip(squares, kinds.spans, strict=True)
        ]
        sizes = np.bincount(samples.domains, minlength=count)
        means = moments[1 : 1 + count] / np.maximum(sizes, 1)[:, None]
        return cls(kinds, means.astype(np.float32), np.hstack(offsets))

    def domains_of(self, features: Floats, domains: Ints, among: Bools | None = None) -> Ints:
        """`domains`, with each that is ABSENT inferred from that item alone. `among` masks the candidates."""
        known, absent = domains.copy(), domains == ABSENT
        closeness = self.kinds.evened(features[absent]) @ self.means.T - (self.means**2).sum(axis=1) / 2
        known[absent] = np.where(True if among is None else among, closeness, -np.inf).argmax(axis=1)
        return known

    def apply(self, features: Floats, domains: Ints) -> Floats:
        """Centred unit features. A part that an item lacks stays zero."""
        return by_blocks(len(features), features.shape[1], lambda b: self._centred(features[b], domains[b]))

    def _centred(self, features: Floats, domains: Ints) -> Floats:
        centred = self.kinds.evened(features)
        filled = self.kinds.filled(features)
        np.subtract(centred, self.offsets[self.domains_of(features, domains)], out=centred, where=filled)
        return unit(self.kinds.evened(centred))


def _offsets(squares: NDArray[np.float64], moments: NDArray[np.float64], domain_count: int) -> Floats:
    """Regress the features on class and domain together, from XᵀX and XᵀF for X = [1, domains, beliefs].

    A plain mean would take the mug out of a domain that holds only mugs. The ridge makes a small domain
    borrow from the others.
    """
    count, sums = squares[0, 0], squares[0, 1:]
    is_class = np.arange(len(sums)) >= domain_count
    mix = is_class * sums / max(count, 1)  # the beliefs are taken from their mean
    centred_sums = sums - count * mix
    gram = squares[1:, 1:] - np.outer(mix, sums) - np.outer(centred_sums, mix)
    # One imagined item at the origin keeps a lone item from being centred to nothing.
    overall = moments[0] / (count + 1)
    targets = moments[1:] - np.outer(mix, moments[0]) - np.outer(centred_sums, overall)
    effects = np.linalg.solve(gram + np.diag(np.where(is_class, _CLASS_RIDGE, _BORROWED_ITEMS)), targets)
    return np.asarray(overall + effects[:domain_count], dtype=np.float32)
