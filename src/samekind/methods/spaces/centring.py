"""Take each domain's own look out of its features."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.samples import ABSENT, Samples

_BORROWED_ITEMS = 5.0
_CLASS_RIDGE = 0.1


@dataclass(frozen=True)
class Centring:
    means: Floats
    """(domains, width): each domain's mean unit feature, by which a query's domain is recognised."""
    offsets: Floats
    """(domains, width): what that mean would be if every domain held the same mix of classes."""

    @classmethod
    def fit(cls, samples: Samples, beliefs: Floats | None = None) -> "Centring":
        """Regress the features on class and domain together; `beliefs` stand in for the labels if given.

        A plain mean would take the mug out of a domain that holds only mugs. The ridge makes a small
        domain borrow from the others.
        """
        features = unit(samples.features)
        domains = np.asarray(samples.domains[:, None] == np.arange(samples.domain_count), dtype=np.float32)
        if beliefs is None:
            beliefs = samples.one_hot()
            beliefs[~samples.labelled] = beliefs.sum(axis=0) / max(samples.labelled.sum(), 1)
        design = np.hstack([domains, beliefs - beliefs.mean(axis=0)])
        ridge = np.repeat([_BORROWED_ITEMS, _CLASS_RIDGE], [samples.domain_count, samples.class_count])
        # One imagined item at the origin keeps a lone item from being centred to nothing.
        overall = features.sum(axis=0) / (len(samples) + 1)
        moments = design.T @ features - np.outer(design.sum(axis=0), overall)
        effects = np.linalg.solve(design.T @ design + np.diag(ridge), moments)
        means = domains.T @ features / np.maximum(domains.sum(axis=0), 1)[:, None]
        return cls(means, (overall + effects[: samples.domain_count]).astype(np.float32))

    def apply(self, features: Floats, domains: Ints) -> Floats:
        """Centred unit features. A domain that is ABSENT is inferred from that item alone."""
        features, known, absent = unit(features), domains.copy(), domains == ABSENT
        known[absent] = self._nearest_domains(features[absent])
        return unit(features - self.offsets[known])

    def _nearest_domains(self, unit_features: Floats) -> Ints:
        closeness = unit_features @ self.means.T - (self.means**2).sum(axis=1) / 2
        return np.asarray(closeness.argmax(axis=1))
