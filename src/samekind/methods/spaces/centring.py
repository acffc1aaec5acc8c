"""Take each domain's own look out of its features."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Bools, Floats, Ints, unit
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
        kinds = samples.kinds
        features = kinds.evened(samples.features)
        domains = np.asarray(samples.domains[:, None] == np.arange(samples.domain_count), dtype=np.float32)
        if beliefs is None:
            beliefs = samples.one_hot()
            beliefs[~samples.labelled] = beliefs.sum(axis=0) / max(samples.labelled.sum(), 1)
        offsets = [
            _offsets(features[rows, span], domains[rows], beliefs[rows])
            for span, rows in zip(kinds.spans, kinds.parts_of(features).T, strict=True)
        ]
        means = domains.T @ features / np.maximum(domains.sum(axis=0), 1)[:, None]
        return cls(kinds, means, np.hstack(offsets))

    def domains_of(self, features: Floats, domains: Ints, among: Bools | None = None) -> Ints:
        """`domains`, with each that is ABSENT inferred from that item alone. `among` masks the candidates."""
        known, absent = domains.copy(), domains == ABSENT
        closeness = self.kinds.evened(features[absent]) @ self.means.T - (self.means**2).sum(axis=1) / 2
        known[absent] = np.where(True if among is None else among, closeness, -np.inf).argmax(axis=1)
        return known

    def apply(self, features: Floats, domains: Ints) -> Floats:
        """Centred unit features. A part that an item lacks stays zero."""
        centred = self.kinds.evened(features)
        filled = np.repeat(self.kinds.parts_of(features), self.kinds.widths, axis=1)
        np.subtract(centred, self.offsets[self.domains_of(features, domains)], out=centred, where=filled)
        return unit(self.kinds.evened(centred))


def _offsets(features: Floats, domains: Floats, beliefs: Floats) -> Floats:
    """Regress the features on class and domain together. `domains` is one-hot.

    A plain mean would take the mug out of a domain that holds only mugs. The ridge makes a small domain
    borrow from the others.
    """
    design = np.hstack([domains, beliefs - beliefs.sum(axis=0) / max(len(beliefs), 1)])
    ridge = np.repeat([_BORROWED_ITEMS, _CLASS_RIDGE], [domains.shape[1], beliefs.shape[1]])
    # One imagined item at the origin keeps a lone item from being centred to nothing.
    overall = features.sum(axis=0) / (len(features) + 1)
    moments = design.T @ features - np.outer(design.sum(axis=0), overall)
    effects = np.linalg.solve(design.T @ design + np.diag(ridge), moments)
    return np.asarray(overall + effects[: domains.shape[1]], dtype=np.float32)
