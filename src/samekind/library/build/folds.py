"""The folds of `--adapt`: which network scores each item, and which networks may train on it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samekind.arrays import Bools, Ints

_MOST_SHARING_OBJECTS = 4
"""A file that more objects share is taken for a placeholder, which would chain them all into one fold."""


@dataclass(frozen=True)
class Folds:
    """A stratified split in which an object's items, and the copies of a file, stay together.

    >>> objects, contents = np.array([0, 0, 1, 2, 3, 4]), np.array([0, 1, 2, 2, 3, 4])
    >>> folds = Folds.of(objects, contents, np.zeros(6, int), np.ones(6, bool), count=2, seed=0)
    >>> bool(folds.numbers[0] == folds.numbers[1] and folds.numbers[2] == folds.numbers[3])
    True
    """

    numbers: Ints
    """(items,): each item's fold."""
    teaches: Bools
    """(items,): whether the networks of the other folds train on each item."""
    count: int

    @classmethod
    def of(
        cls, objects: Ints, contents: Ints, classes: Ints, labelled: Bools, count: int, seed: int
    ) -> "Folds":
        """Deal each class's groups of items out to the folds in turn. All numbers count from 0."""
        pairs = np.unique(np.column_stack([contents, objects]), axis=0)
        is_placeholder = np.bincount(pairs[:, 0])[contents] > _MOST_SHARING_OBJECTS
        groups = _groups(objects, contents, ~is_placeholder)
        _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
        ties = np.random.default_rng(seed).random(len(firsts))
        order = np.lexsort((ties, classes[firsts], labelled[firsts]))
        return cls(np.argsort(order)[groups] % count, labelled & ~is_placeholder, count)

    def training_rows(self) -> list[Ints]:
        """For each fold, the rows that its network trains on, none of which is in that fold."""
        return [np.flatnonzero(self.teaches & (self.numbers != fold)) for fold in range(self.count)]


def _groups(objects: Ints, contents: Ints, links: Bools) -> Ints:
    """A number for each item that it shares with its object, and with the objects that `links` join to it."""
    first_content = objects.max() + 1
    size = first_content + contents.max() + 1
    edges = objects[links], first_content + contents[links]
    graph = sparse.coo_array((np.ones(links.sum()), edges), (size, size))
    return np.asarray(connected_components(graph, directed=False)[1][objects])
