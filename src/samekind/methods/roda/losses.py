"""RoDA's losses. `labels` are class numbers, and `soft_labels` are rows that sum to 1."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy


def warm_up_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean cross entropy on the labels as given (RoDA, Eq. 1).

    Shapes: (batch, classes), (batch,) -> ().

    >>> warm_up_loss(torch.zeros(1, 2), torch.tensor([0]))  # ln 2
    tensor(0.6931)
    """
    return cross_entropy(logits, labels)


def clean_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean cross entropy of the clean samples, or 0 where there are none (RoDA, Eq. 6).

    Shapes: (clean, classes), (clean,) -> ().

    >>> clean_loss(torch.zeros(1, 2), torch.tensor([0]))  # ln 2
    tensor(0.6931)
    """
    return cross_entropy(logits, labels, reduction="sum") / max(len(labels), 1)


def adaptive_weight(logits: Tensor, soft_labels: Tensor, beta: float) -> Tensor:
    """How far to trust each relabelled sample: 1 at perfect agreement, falling to 0 (RoDA, Eq. 10).

    It carries no gradient, or the network could lower its loss by disagreeing.

    Shapes: (batch, classes), (batch, classes) -> (batch,).

    >>> logits = torch.tensor([[20.0, 0.0], [0.0, 0.0]])
    >>> adaptive_weight(logits, torch.tensor([[1.0, 0.0], [1.0, 0.0]]), beta=2)
    tensor([1.0000, 0.5000])
    """
    ce = cross_entropy(logits, soft_labels, reduction="none").detach()
    return (1 + beta) / (beta + torch.exp(beta * ce))


def relabelled_loss(logits: Tensor, soft_labels: Tensor, weights: Tensor) -> Tensor:
    """The mean weighted cross entropy of the relabelled samples, or 0 where there are none (RoDA, Eq. 11).

    Shapes: (noisy, classes), (noisy, classes), (noisy,) -> ().

    >>> relabelled_loss(torch.zeros(1, 2), torch.tensor([[0.9, 0.1]]), torch.tensor([0.5]))  # ln 2 / 2
    tensor(0.3466)
    """
    return (cross_entropy(logits, soft_labels, reduction="none") * weights).sum() / max(len(weights), 1)


def sdal_loss(clean: Tensor, relabelled: Tensor, epoch: int, max_epoch: int) -> Tensor:
    """The clean loss plus the relabelled loss, which counts for more as training goes on (RoDA, Eq. 12).

    >>> sdal_loss(torch.tensor(1.0), torch.tensor(8.0), epoch=5, max_epoch=20)
    tensor(3.)
    """
    omega = epoch / max_epoch
    return clean + omega * relabelled


def roda_loss(sdal: Tensor, acca: Tensor, lambda_: float) -> Tensor:
    """The whole objective, which is Eq. 12 plus λ times Eq. 15 (RoDA, Eq. 2).

    >>> roda_loss(torch.tensor(2.0), torch.tensor(3.0), lambda_=0.5)
    tensor(3.5000)
    """
    return sdal + lambda_ * acca
