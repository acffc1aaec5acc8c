"""How often each class is given each label, for the audits of the neural methods."""

from torch import Tensor
from torch.nn.functional import normalize

PRIOR_ITEMS = 50
"""A class's own pattern of mistakes and the collection's average weigh the same at this many items."""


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
