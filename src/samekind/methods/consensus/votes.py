"""Labels as evidence about objects: a label that an object's items share counts once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from samekind.arrays import Bools, Floats, Ints
from samekind.methods.samples import Samples


@dataclass(frozen=True)
class Votes:
    """One row for each distinct label that an object was given, in the objects' order."""

    objects: Ints
    labels: Ints
    domains: Ints
    weights: Floats
    """1 for an object's commonest label, and less for the others in proportion."""
    reviewed: Bools
    object_count: int
    class_count: int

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
            len(commonest),
            samples.class_count,
        )

    @cached_property
    def given(self) -> Floats:
        """(votes, classes), one-hot."""
        return np.asarray(self.labels[:, None] == np.arange(self.class_count), dtype=np.float32)

    def of(self, objects: Ints) -> "Votes":
        """Those on some objects, given in order, which are numbered from 0 anew."""
        first, last = np.searchsorted(self.objects, [objects[0], objects[-1] + 1])
        rows = first + np.flatnonzero(np.isin(self.objects[first:last], objects))
        columns = self.labels[rows], self.domains[rows], self.weights[rows], self.reviewed[rows]
        return Votes(np.searchsorted(objects, self.objects[rows]), *columns, len(objects), self.class_count)

    def per_object(self, rows: Floats) -> Floats:
        """The weighted sum of each object's rows: (votes, n) -> (objects, n)."""
        cells = (self.objects, np.arange(len(self.objects)))
        return np.asarray(sparse.csr_array((self.weights, cells), (self.object_count, len(rows))) @ rows)

    def by_label(self, weights: Floats) -> sparse.csr_array:
        """(labels, objects), holding each vote's weight."""
        return sparse.csr_array((weights, (self.labels, self.objects)), (self.class_count, self.object_count))
