"""The order in which items are trained on."""

import math

import torch
from torch import Tensor

MIN_BATCHES = 4
"""The fewest batches in an epoch. With many more, a small collection's wrong labels are soon memorised."""

LARGEST_GROUP = 8
"""The most items of one object that are kept together. More could fill a batch, and leave no negatives."""


def batch_count(row_count: int, batch_size: int) -> int:
    """The number of batches in an epoch. A small collection gets smaller ones, to keep enough steps.

    No row is left alone in a batch, where batch normalisation would fail.
    """
    return max(1, min(max(math.ceil(row_count / batch_size), MIN_BATCHES), row_count // 2))


def shuffled_batches(rows: Tensor, batch_size: int) -> tuple[Tensor, ...]:
    """The batches of one epoch: every row once, in random batches of nearly equal size."""
    if not len(rows):
        return ()
    return rows[torch.randperm(len(rows))].tensor_split(batch_count(len(rows), batch_size))


def object_batches(rows: Tensor, objects: Tensor, batch_size: int) -> tuple[Tensor, ...]:
    """The batches of one epoch, in which each row has others of its object beside it, if there are any.

    `objects` has a number for each of `rows`. A batch runs over its size to finish a group.

    >>> objects = torch.tensor([0, 1, 2, 3, 0, 1, 2, 3])
    >>> batches = object_batches(torch.arange(8), objects, batch_size=2)
    >>> sorted(batch.tolist() for batch in batches)
    [[0, 4], [1, 5], [2, 6], [3, 7]]
    """
    if not len(rows):
        return ()
    groups = _random_groups(objects.cpu())
    ends = torch.bincount(groups).cumsum(dim=0).tolist()
    size = len(rows) / batch_count(len(rows), batch_size)
    cuts = [0]
    for end in ends:
        if end >= len(cuts) * size and end - cuts[-1] >= 2 and len(rows) - end >= 2:
            cuts.append(end)
    return rows[groups.argsort(stable=True)].tensor_split(cuts[1:])


def _random_groups(objects: Tensor) -> Tensor:
    """Each row's group, numbered in random order: its object, or one of that object's nearly equal parts."""
    _, objects, sizes = objects.unique(return_inverse=True, return_counts=True)
    parts = (sizes + LARGEST_GROUP - 1) // LARGEST_GROUP
    places = (objects * len(objects) + torch.randperm(len(objects))).argsort().argsort()
    groups = (parts.cumsum(dim=0) - parts)[objects] + places % parts[objects]
    return torch.randperm(int(parts.sum()))[groups]
