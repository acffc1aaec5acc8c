"""RONO's three losses, each with a value per item.

`embeddings` have unit length, `labels` are class numbers, and t comes from `centres`.
"""

import torch
from torch import Tensor, nn

from samekind.methods.tensors import label_probabilities


def balance(epoch: int, ramp_epochs: int) -> float:
    """The weight v = min(epoch / (E − 1), 1) of `rdc_loss`, with epochs counted from 0 (the authors' code).

    >>> [balance(epoch, ramp_epochs=3) for epoch in range(4)]
    [0.0, 0.5, 1.0, 1]
    """
    return min(epoch / (ramp_epochs - 1), 1)


def rdc_loss(t: Tensor, v: float, alpha: float, reviewed: Tensor | None = None) -> Tensor:
    """Each item's robust discriminative centre loss: (1 − v)·t − v·|t + α|.

    The first term draws an item to its label's centre. The second (the supplement's Eq. 2) does so where
    t + α < 0, and elsewhere takes the label for wrong and pushes the item away, unless it is `reviewed`.

    Shapes: (batch,), with a mask of (batch,) -> (batch,).

    >>> rdc_loss(torch.tensor([-1.0, 1.0]), v=0.25, alpha=0.2)
    tensor([-0.9500,  0.4500])
    """
    robust = -(t + alpha).abs()
    if reviewed is not None:
        robust = torch.where(reviewed, t + alpha, robust)
    return (1 - v) * t + v * robust


def mg_loss(embeddings: Tensor, objects: Tensor, tau: float) -> Tensor:
    """Each item's modality-gap loss, and 0 for one with no partner in the batch (the authors' code):

    −2·ln(Σ_{b≠a, same object} exp(z_a·z_b / τ) / Σ_{b≠a} exp(z_a·z_b / τ)).

    Shapes: (batch, width), (batch,) -> (batch,).

    >>> embeddings = torch.tensor([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
    >>> mg_loss(embeddings, objects=torch.tensor([0, 0, 1]), tau=1)
    tensor([0.6265, 0.6265, 0.0000])
    """
    others = ~torch.eye(len(objects), dtype=torch.bool, device=objects.device)
    partners = (objects[:, None] == objects) & others
    paired = partners.any(dim=1)
    scores = embeddings[paired] @ embeddings.T / tau

    def log_sum(over: Tensor) -> Tensor:
        return scores.masked_fill(~over[paired], -torch.inf).logsumexp(dim=1)

    losses = -2 * (log_sum(partners) - log_sum(others))
    return losses.new_zeros(len(objects)).masked_scatter(paired, losses)


def crc_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Each item's common representation classification loss: 1 − p_y (the authors' code).

    Shapes: (batch, classes), (batch,) -> (batch,).

    >>> crc_loss(torch.zeros(1, 4), torch.tensor([2]))
    tensor([0.7500])
    """
    return 1 - label_probabilities(logits, labels)


def common_classifier(width: int, class_count: int) -> nn.Module:
    """The two-layer classifier that all modalities share. It reads an embedding before it is normalised.

    >>> common_classifier(width=8, class_count=3)(torch.randn(5, 8)).shape
    torch.Size([5, 3])
    """
    hidden = max(width // 2, class_count)
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, class_count))
