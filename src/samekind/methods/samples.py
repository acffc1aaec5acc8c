"""What a method learns from."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Bools, Floats, Ints

ABSENT = -1
"""The number of a missing label, or of a domain that is not known."""


@dataclass(frozen=True)
class Samples:
    """N items, with classes, domains and objects numbered from 0, objects without gaps."""

    features: Floats
    """(N, width)."""
    labels: Ints
    """(N,), ABSENT where an item is unlabelled."""
    domains: Ints
    """(N,)."""
    objects: Ints
    """(N,). Shots of one thing and copies of one file share a number; any other item has its own."""
    reviewed: Bools
    """(N,). A person has confirmed these labels, so they are beyond doubt."""
    class_count: int
    domain_count: int
    class_words: Floats | None = None
    """(classes, width): the encoder's features of the class names, where it has a text tower."""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def labelled(self) -> Bools:
        return np.asarray(self.labels != ABSENT)

    def one_hot(self) -> Floats:
        """(N, classes), with a row of zeros for an unlabelled item."""
        return np.asarray(self.labels[:, None] == np.arange(self.class_count), dtype=np.float32)

    def with_reviews(self, beliefs: Floats) -> Floats:
        """`beliefs`, but certain of every label that a person has confirmed."""
        return np.where(self.reviewed[:, None], self.one_hot(), beliefs)
