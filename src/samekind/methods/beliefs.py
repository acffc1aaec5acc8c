"""From what a network makes of the items to beliefs about their classes. None of the papers has an audit."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from samekind.methods.neural import Supervision

PRIOR_ITEMS = 50
"""A class's own pattern of mistakes and the collection's average weigh the same at this many items."""

MEAN_TEMPERATURE = 0.1


def label_likelihoods(classes: Tensor, one_hot_labels: Tensor) -> Tensor:
    """P(given label | true class), shrunk toward mistakes that fall evenly on the other classes.

    Shapes: (labelled, classes), (labelled, classes) -> (true, given).
    """
    counts = classes.T @ one_hot_labels
    # Half a mistake and half a right label are added, so that neither is ever impossible.
    right = (counts.trace() + 0.5) / (counts.sum() + 1)
    even = ((1 - right) / (len(counts) - 1)).expand_as(counts).clone()
    even.diagonal().copy_(right)
    return normalize(counts + PRIOR_ITEMS * even, p=1, dim=1)


def object_beliefs(logits: Tensor, given: Supervision) -> Tensor:
    """Bayes' rule: how much an object looks like a class, times how often that class gets its labels.

    An object's items pool their looks, and a label that they share counts once. A review of one item
    speaks for them all.

    Shapes: (N, classes) -> (N, classes).
    """
    if given.class_count < 2:
        return torch.ones_like(logits)
    one_hot = given.one_hot()
    looks = sum_by_object(logits.softmax(dim=1), given.objects) / given.objects.bincount()[:, None]
    counts = sum_by_object(one_hot, given.objects)
    votes = counts / counts.amax(dim=1, keepdim=True).clamp(min=1)
    evidence = looks.log() + votes @ label_likelihoods(looks, votes).log().T

    confirmed = sum_by_object(one_hot * given.reviewed[:, None], given.objects) > 0
    ruled_out = confirmed.any(dim=1, keepdim=True) & ~confirmed
    return given.with_reviews(evidence.masked_fill(ruled_out, -torch.inf).softmax(dim=1)[given.objects])


def sum_by_object(rows: Tensor, objects: Tensor) -> Tensor:
    return rows.new_zeros(int(objects.max()) + 1, rows.shape[1]).index_add(0, objects, rows)


def class_means(vectors: Tensor, given: Supervision) -> Tensor:
    """(classes, width): the direction of each label's items from the mean of all."""
    return normalize(given.one_hot().T @ (vectors - vectors.mean(dim=0)))


def mean_logits(vectors: Tensor, given: Supervision) -> Tensor:
    """Class scores for a method that has a space and no classifier: (N, width) -> (N, classes)."""
    return vectors @ class_means(vectors, given).T / MEAN_TEMPERATURE
