"""The order in which items are trained on."""

import math

import torch
from torch import Tensor

MIN_BATCHES = 4
"""With many more, a small collection's wrong labels are learnt by heart within a few epochs."""


def shuffled_batches(rows: Tensor, batch_size: int) -> tuple[Tensor, ...]:
    """One epoch: every row once, in random batches of nearly equal size.

    A small collection gets smaller batches, so that its epochs still hold enough optimiser steps.
    No row is left alone in a batch, where batch normalisation would fail.
    """
    if not len(rows):
        return ()
    count = max(math.ceil(len(rows) / batch_size), MIN_BATCHES)
    return rows[torch.randperm(len(rows))].tensor_split(max(1, min(count, len(rows) // 2)))
