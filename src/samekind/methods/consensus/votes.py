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
    numbers: Ints
    """Each vote's row among all votes, of which these may be only some."""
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
            np.arange(len(items)),
            len(commonest),
            samples.class_count,
        )

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def one_hot(self) -> Floats:
        """(votes, classes)."""
        return np.asarray(self.labels[:, None] == np.arange(self.class_count), dtype=np.float32)

    @property
    def uses(self) -> Floats:
        """(classes,): the weight of the votes for each label."""
        return np.bincount(self.labels, self.weights, self.class_count).astype(np.float32)

    def of(self, objects: Ints) -> "Votes":
        """The votes on some objects, given in order, which are numbered from 0 anew."""
        first, last = np.searchsorted(self.objects, [objects[0], objects[-1] + 1])
        rows = first + np.flatnonzero(np.isin(self.objects[first:last], objects))
        return Votes(
            np.searchsorted(objects, self.objects[rows]),
            self.labels[rows],
            self.domains[rows],
            self.weights[rows],
            self.reviewed[rows],
            self.numbers[rows],
            len(objects),
            self.class_count,
        )

    def per_object(self, rows: Floats) -> Floats:
        """The weighted sum of each object's rows: (votes, n) -> (objects, n)."""
        cells = (self.objects, np.arange(len(self)))
        return np.asarray(sparse.csr_array((self.weights, cells), (self.object_count, len(self))) @ rows)

    def shares(self) -> Floats:
        """(objects, classes): each label's share of an object's votes. A row is zero if it has none."""
        sums = self.per_object(self.one_hot)
        return np.asarray(sums / np.maximum(sums.sum(axis=1, keepdims=True), 1))
