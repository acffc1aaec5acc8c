"""The cross-modal triplet loss of AGAH and DADH."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from samekind.methods.baselines.cross_modal.training import Batch

AUTHORS_BATCH = 128
"""How many items of the other view an anchor is compared with in AGAH's and DADH's own code."""


def triplet_sums(codes: Tensor, batch: Batch, margin: float) -> Tensor:
    """For each anchor, Σ max(d(a, p) − d(a, n) + margin, 0) over the other views' items, by cosine distance.

    Sorting counts the active triplets, so no B³ table is held.
    """
    distances = 1 - normalize(codes) @ normalize(codes).T
    across, agree = _across_views(batch), batch.labels[:, None] == batch.labels
    positives = (distances.detach() + margin).masked_fill(~(across & agree), -torch.inf)
    negatives = distances.detach().masked_fill(~across | agree, torch.inf)
    as_positive = torch.searchsorted(negatives.sort(dim=1).values, positives)
    as_negative = len(codes) - torch.searchsorted(positives.sort(dim=1).values, negatives, right=True)
    return (as_positive * (distances + margin) - as_negative * distances).sum(dim=1)


def triplet_weights(batch: Batch) -> Tensor:
    """For each anchor, the factor that brings its sum of triplets to its size in the authors' batches.

    That sum grows with the square of the batch, and an item's other terms do not. Without the factor, the
    quantisation loss wins in a small batch, and locks each bit at the sign that most items began with.
    """
    return (AUTHORS_BATCH / _across_views(batch).sum(dim=1).clamp(min=1)).square()


def _across_views(batch: Batch) -> Tensor:
    """(items, items): whether two are of different views. With one view, its own other items serve."""
    sides = batch.domains if batch.domains.unique().numel() > 1 else batch.rows
    return sides[:, None] != sides
