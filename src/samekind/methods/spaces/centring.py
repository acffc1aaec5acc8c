"""Domain centring: each domain's offset is estimated by ridge regression, and taken out of its features."""

from dataclasses import dataclass, replace

import numpy as np

from samekind.arrays import Array, Bools, Doubles, Floats, Ints, blocks, by_blocks, namespace, one_hot, unit
from samekind.methods.kinds import Kinds
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.spaces.layers import linear

_DOMAIN_RIDGE = 5.0
"""The L2 penalty on a domain's effect, in items. A domain of this size keeps half of its own offset."""
_CLASS_RIDGE = 0.1


@dataclass(frozen=True)
class Centring:
    """The mean and the offset of each domain's features."""

    kinds: Kinds
    means: Floats
    """(domains, width): each domain's mean feature, by which a query's domain is recognised."""
    offsets: Floats
    """(domains, width): what that mean would be if every domain held the same mix of classes."""

    @classmethod
    def fit(cls, samples: Samples, beliefs: Floats | None = None) -> "Centring":
        """Estimate the means and the offsets. If `beliefs` are given, they stand in for the labels."""
        kinds, count = samples.kinds, samples.domain_count
        class_sizes = np.bincount(samples.labels[samples.labelled], minlength=samples.class_count)
        class_prior = (class_sizes / max(class_sizes.sum(), 1)).astype(np.float32)
        terms = 1 + count + samples.class_count
        grams = np.zeros((len(kinds.widths), terms, terms))
        moments = np.zeros((terms, kinds.widths.sum()))
        for block in blocks(len(samples), max(moments.shape)):
            features, labels = kinds.normalise_parts(samples.features[block]), samples.labels[block]
            if beliefs is None:
                classes = one_hot(labels, samples.class_count)
                classes[labels == ABSENT] = class_prior
            else:
                classes = beliefs[block]
            domains = one_hot(samples.domains[block], count)
            design = np.hstack([np.ones((len(labels), 1)), domains, classes], dtype=np.float32)
            moments += design.T @ features
            for gram, has_part in zip(grams, kinds.parts_of(features).T, strict=True):
                with_part = design[has_part]
                gram += with_part.T @ with_part
        offsets = [
            _offsets(gram, moments[:, span], count) for gram, span in zip(grams, kinds.spans, strict=True)
        ]
        sizes = np.bincount(samples.domains, minlength=count)
        means = moments[1 : 1 + count] / np.maximum(sizes, 1)[:, None]
        return cls(kinds, means.astype(np.float32), np.hstack(offsets))

    def centred_on(self, samples: Samples, weights: Floats) -> "Centring":
        """The centring with all offsets moved alike, so that the samples' weighted mean is the origin."""
        sums, totals = np.zeros((2, self.offsets.shape[1]))
        for block in blocks(*samples.features.shape):
            features = self.kinds.normalise_parts(samples.features[block])
            filled = self.kinds.filled(features)
            sums += weights[block] @ ((features - self.offsets[samples.domains[block]]) * filled)
            totals += weights[block] @ filled
        # As in `_offsets`, a pseudo-count keeps a lone item from being centred to nothing.
        return replace(self, offsets=(self.offsets + sums / (totals + weights.mean())).astype(np.float32))

    def domains_of(self, features: Floats, domains: Ints, among: Bools | None = None) -> Ints:
        """A copy of `domains` in which each that is ABSENT is inferred by `nearest_domains`."""
        known, absent = domains.copy(), domains == ABSENT
        if absent.any():
            known[absent] = self.nearest_domains(features[absent], among)
        return known

    def nearest_domains(self, features: Array, among: Bools | None = None) -> Array:
        """For each item, the domain whose mean is nearest to it. `among` is a mask of the candidates."""
        bias = -(self.means**2).sum(axis=1) / 2
        if among is not None:
            bias = np.where(among, bias, -np.inf)
        return namespace(features).argmax(
            linear(self.kinds.normalise_parts(features), self.means.T, bias), axis=1
        )

    def apply(self, features: Floats, domains: Ints) -> Floats:
        """The centred unit features of any number of items. A domain that is ABSENT is inferred."""

        def centred(block: slice) -> Array:
            return self.subtract_offsets(features[block], self.domains_of(features[block], domains[block]))

        return by_blocks(len(features), features.shape[1], centred)

    def subtract_offsets(self, features: Array, domains: Array) -> Array:
        """The centred unit features of items with known domains. A part that an item lacks stays zero."""
        xp = namespace(features)

        def centred(span: slice) -> Array:
            part = features[:, span]
            shifted = unit(part) - xp.take(xp.asarray(self.offsets[:, span]), domains, axis=0)
            return unit(xp.where(xp.any(part != 0, axis=1, keepdims=True), shifted, 0.0))

        return unit(xp.concat([centred(span) for span in self.kinds.spans], axis=1))


def _offsets(squares: Doubles, moments: Doubles, domain_count: int) -> Floats:
    """Regress the features on class and domain together, from XᵀX and XᵀF for X = [1, domains, beliefs].

    A plain mean would take the mug out of a domain that holds only mugs. The ridge makes a small domain
    borrow from the others.
    """
    count, sums = squares[0, 0], squares[0, 1:]
    is_class = np.arange(len(sums)) >= domain_count
    mix = is_class * sums / max(count, 1)  # the beliefs are taken from their mean
    centred_sums = sums - count * mix
    gram = squares[1:, 1:] - np.outer(mix, sums) - np.outer(centred_sums, mix)
    # A pseudo-count of one item at the origin keeps a lone item from being centred to nothing.
    overall = moments[0] / (count + 1)
    targets = moments[1:] - np.outer(mix, moments[0]) - np.outer(centred_sums, overall)
    effects = np.linalg.solve(gram + np.diag(np.where(is_class, _CLASS_RIDGE, _DOMAIN_RIDGE)), targets)
    return np.asarray(overall + effects[:domain_count], dtype=np.float32)
