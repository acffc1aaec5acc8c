"""Labels as evidence about objects: a label that an object's items share counts once."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from samekind.arrays import Bools, Floats, Ints
from samekind.methods.samples import Samples


@dataclass(frozen=True)
class Votes:
    """One row for each distinct label that an object was given."""

    objects: Ints
    labels: Ints
    domains: Ints
    weights: Floats
    """1 for an object's commonest label, and less for the others in proportion."""
    reviewed: Bools
    given: Floats
    """(votes, classes), one-hot."""
    object_count: int

    @classmethod
    def count(cls, samples: Samples, objects: Ints) -> "Votes":
        """`objects` numbers the samples' objects from 0, without gaps."""
        items = np.flatnonzero(samples.labelled)
        items = items[np.argsort(~samples.reviewed[items], kind="stable")]  # a review speaks for its label
        pairs = objects[items] * samples.class_count + samples.labels[items]
        _, first, counts = np.unique(pairs, return_index=True, return_counts=True)
        items = items[first]
        commonest = np.zeros(objects.max() + 1)
        np.maximum.at(commonest, objects[items], counts)
        return cls(
            objects[items],
            samples.labels[items],
            samples.domains[items],
            (counts / commonest[objects[items]]).astype(np.float32),
            samples.reviewed[items],
            samples.one_hot()[items],
            len(commonest),
        )

    def per_object(self, rows: Floats) -> Floats:
        """The weighted sum of each object's rows: (votes, n) -> (objects, n)."""
        cells = (self.objects, np.arange(len(self.objects)))
        return np.asarray(sparse.csr_array((self.weights, cells), (self.object_count, len(rows))) @ rows)
