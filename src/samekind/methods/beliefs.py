"""Beliefs about the items' true classes, by Bayes' rule from a network's predictions and the given labels.

None of the papers has an audit, so this is samekind's addition to every neural method.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from samekind.methods.neural import Supervision
from samekind.methods.tensors import sum_by_group

_PRIOR_ITEMS = 50
"""A class's own pattern of mistakes and the collection's average weigh the same at this many items."""

DIRECTION_TEMPERATURE = 0.1
"""The temperature that turns cosines to the class directions into logits."""


class MeanPredictions(nn.Module):
    """The running mean of each item's predicted probabilities over the epochs.

    The last epoch alone would not do for an audit: by then a network repeats its own earlier decisions.
    """

    # Checkpoints store the count and the mean under these two names.
    _rounds: Tensor
    _looks: Tensor

    def __init__(self, given: Supervision) -> None:
        super().__init__()
        self._given = given
        self.register_buffer("_rounds", torch.tensor(0))
        self.register_buffer("_looks", torch.zeros_like(given.one_hot()))

    @property
    def pred_probs(self) -> Tensor:
        """(N, classes): the mean so far."""
        return self._looks

    def include(self, pred_probs: Tensor) -> float:
        """Take one more prediction into the mean, and return the weight that it has there."""
        self._rounds += 1
        weight = 1 / int(self._rounds)
        self._looks.lerp_(pred_probs, weight)
        return weight


def transition_matrix(classes: Tensor, one_hot_labels: Tensor) -> Tensor:
    """P(given label | true class), shrunk toward mistakes that fall evenly on the other classes.

    Shapes: (labelled, classes), (labelled, classes) -> (true, given).
    """
    counts = classes.T @ one_hot_labels
    # Half a mistake and half a right label are added, so that neither is ever impossible.
    right = (counts.trace() + 0.5) / (counts.sum() + 1)
    even = ((1 - right) / (len(counts) - 1)).expand_as(counts).clone()
    even.diagonal().copy_(right)
    return normalize(counts + _PRIOR_ITEMS * even, p=1, dim=1)


def object_beliefs(logits: Tensor, given: Supervision) -> Tensor:
    """Each item's posterior: its object's predicted probabilities times the likelihood of its labels.

    An object's items pool their predictions, and a label that they share counts once. A review of one item
    holds for them all.

    Shapes: (N, classes) -> (N, classes).
    """
    if given.class_count < 2:
        return torch.ones_like(logits)
    one_hot = given.one_hot()
    pred_probs = sum_by_group(logits.softmax(dim=1), given.objects) / given.objects.bincount()[:, None]
    counts = sum_by_group(one_hot, given.objects)
    votes = counts / counts.amax(dim=1, keepdim=True).clamp(min=1)
    log_joint = pred_probs.log() + votes @ transition_matrix(pred_probs, votes).log().T

    confirmed = sum_by_group(one_hot * given.reviewed[:, None], given.objects) > 0
    ruled_out = confirmed.any(dim=1, keepdim=True) & ~confirmed
    return given.with_reviews(log_joint.masked_fill(ruled_out, -torch.inf).softmax(dim=1)[given.objects])


def class_directions(vectors: Tensor, given: Supervision) -> Tensor:
    """(classes, width): the direction from the mean of all items to the mean of each label's."""
    return normalize(given.one_hot().T @ (vectors - vectors.mean(dim=0)))


def direction_logits(vectors: Tensor, given: Supervision) -> Tensor:
    """Logits for a method that has a space and no classifier. Shapes: (N, width) -> (N, classes)."""
    return vectors @ class_directions(vectors, given).T / DIRECTION_TEMPERATURE
