"""From RONO's centres to a belief about each item's class. The paper has no audit."""

import torch
from torch import Tensor

from samekind.methods.likelihoods import label_likelihoods
from samekind.methods.neural import Supervision


def object_beliefs(logits: Tensor, given: Supervision) -> Tensor:
    """Bayes' rule: how much an object looks like a class, times how often that class gets its labels.

    An object's items pool their looks, and a label that they share counts once. A review of one item
    speaks for them all.

    Shapes: (N, classes) -> (N, classes).
    """
    one_hot = given.one_hot()
    looks = _sum_by_object(logits.softmax(dim=1), given.objects) / given.objects.bincount()[:, None]
    counts = _sum_by_object(one_hot, given.objects)
    votes = counts / counts.amax(dim=1, keepdim=True).clamp(min=1)
    evidence = looks.log() + votes @ label_likelihoods(looks, votes).log().T

    confirmed = _sum_by_object(one_hot * given.reviewed[:, None], given.objects) > 0
    ruled_out = confirmed.any(dim=1, keepdim=True) & ~confirmed
    return given.with_reviews(evidence.masked_fill(ruled_out, -torch.inf).softmax(dim=1)[given.objects])


def _sum_by_object(rows: Tensor, objects: Tensor) -> Tensor:
    return rows.new_zeros(int(objects.max()) + 1, rows.shape[1]).index_add(0, objects, rows)
