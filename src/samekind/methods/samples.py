"""What a method learns from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from samekind.arrays import Bools, Floats, Ints, one_hot
from samekind.methods.kinds import Kinds

ABSENT = -1
"""The number of a missing label, or of a domain that is not known."""


class AlteredCopies(NamedTuple):
    """The features of altered copies of some items, such as crops."""

    rows: Ints
    """(copies,): the row of each copy's original."""
    features: Floats
    """(copies, width)."""


@dataclass(frozen=True)
class Samples:
    """N items, whose classes, domains and objects are numbered from 0. The objects' numbers have no gaps."""

    features: Floats
    """(N, width): each item's features."""
    labels: Ints
    """(N,): each item's given class, or ABSENT if it is unlabelled."""
    domains: Ints
    """(N,): each item's domain."""
    objects: Ints
    """(N,): each item's object, which it shares with other shots of one thing and copies of one file."""
    reviewed: Bools
    """(N,): whether a person has confirmed each label, which puts it beyond doubt."""
    class_count: int
    domain_count: int
    class_words: Floats | None = None
    """(classes, width): the encoder's features of the class names, where it has a text tower."""
    parts: tuple[int, ...] = ()
    """The widths of the groups of columns, where not every item fills them all."""
    domain_kinds: Ints | None = None
    """(domains,): each domain's kind, numbered from 0, where there are several."""
    filed: Ints | None = None
    """(N,): the labels before any review, where they are known."""
    column_scales: Floats | None = None
    """(kinds, width): factors that give the fused blocks each kind's own weights, for a method that can."""
    annotations: sparse.csr_array | None = None
    """(N, classes): how many annotators gave each label, in the rows of the items that had several."""
    zero_shot: Floats | None = None
    """(N, classes): the encoder's logits by the class names, where classes are to be learnt from those."""
    altered: AlteredCopies | None = None
    """They show how an object varies, where each class has only one. A subset has none."""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def labelled(self) -> Bools:
        return np.asarray(self.labels != ABSENT)

    @property
    def has_labelled_object(self) -> Bools:
        """(N,): whether each item, or another item of its object, has a label."""
        return np.isin(self.objects, self.objects[self.labelled])

    @cached_property
    def kinds(self) -> Kinds:
        by_domain = np.zeros(self.domain_count, np.int64) if self.domain_kinds is None else self.domain_kinds
        return Kinds.fit(self.features, self.domains, self.parts or self.features.shape[1:], by_domain)

    @property
    def item_kinds(self) -> Ints:
        """(N,): each item's kind."""
        return self.kinds.by_domain[self.domains]

    def as_filed(self) -> "Samples":
        """The samples as before the reviews, but for labels and classes that only reviews have brought."""
        if self.filed is None or not self.reviewed.any():
            return self
        is_kept = (self.filed != ABSENT) & np.isin(self.labels, self.filed) & self.labelled
        return replace(
            self, labels=np.where(is_kept, self.filed, self.labels), reviewed=self.reviewed & ~is_kept
        )

    def subset(self, rows: Ints) -> "Samples":
        """The samples in these rows, with the same numbers for classes and domains."""
        return replace(
            self,
            features=self.features[rows],
            labels=self.labels[rows],
            domains=self.domains[rows],
            objects=np.unique(self.objects[rows], return_inverse=True)[1],
            reviewed=self.reviewed[rows],
            filed=None if self.filed is None else self.filed[rows],
            annotations=None if self.annotations is None else self.annotations[rows],
            zero_shot=None if self.zero_shot is None else self.zero_shot[rows],
            altered=None,
        )

    def one_hot(self) -> Floats:
        """(N, classes): the labels as one-hot rows, with a row of zeros for an unlabelled item."""
        return one_hot(self.labels, self.class_count)

    def with_reviews(self, beliefs: Floats) -> Floats:
        """A copy of `beliefs` that is certain of every label that a person has confirmed."""
        certain, rows = beliefs.copy(), np.flatnonzero(self.reviewed)
        certain[rows] = one_hot(self.labels[rows], self.class_count)
        return certain
