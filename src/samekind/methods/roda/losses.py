"""RoDA's objective. `labels` are class numbers, `soft_labels` are rows that sum to 1."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy


def warm_up_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross entropy on the labels as given (RoDA, Eq. 1).

    Shapes: (batch, classes), (batch,) -> ().
    """
    return cross_entropy(logits, labels)


def clean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Mean cross entropy of the clean samples, and 0 where there are none (RoDA, Eq. 6).

    Shapes: (clean, classes), (clean,) -> ().
    """
    return cross_entropy(logits, labels, reduction="sum") / max(len(labels), 1)


def adaptive_weight(logits: Tensor, soft_labels: Tensor, beta: float) -> Tensor:
    """How far to trust each relabelled sample: 1 at perfect agreement, falling to 0 (RoDA, Eq. 10).

    It carries no gradient, or the network could lower its loss by disagreeing.

    Shapes: (batch, classes), (batch, classes) -> (batch,).
    """
    ce = cross_entropy(logits, soft_labels, reduction="none").detach()
    return (1 + beta) / (beta + torch.exp(beta * ce))


def relabelled_loss(logits: Tensor, soft_labels: Tensor, weights: Tensor) -> Tensor:
    """Mean weighted cross entropy of the relabelled samples, and 0 where there are none (RoDA, Eq. 11).

    Shapes: (noisy, classes), (noisy, classes), (noisy,) -> ().
    """
    return (cross_entropy(logits, soft_labels, reduction="none") * weights).sum() / max(len(weights), 1)


def sdal_loss(clean: Tensor, relabelled: Tensor, epoch: int, max_epoch: int) -> Tensor:
    """Eq. 6 plus Eq. 11, which counts for more as training goes on (RoDA, Eq. 12)."""
    omega = epoch / max_epoch
    return clean + omega * relabelled


def roda_loss(sdal: Tensor, acca: Tensor, lambda_: float) -> Tensor:
    """The whole objective: Eq. 12 plus Eq. 15 (RoDA, Eq. 2)."""
    return sdal + lambda_ * acca
