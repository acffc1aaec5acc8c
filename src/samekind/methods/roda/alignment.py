"""RoDA's accumulative class centre alignment (ACCA), which draws each class together across the domains."""

import torch
from torch import Tensor, nn


def accumulate_centres(centres: Tensor, features: Tensor, targets: Tensor, alpha: float) -> Tensor:
    """Apply m = α·m + (1 − α)·f to the centre `targets[i]`, for each sample in turn (RoDA, Eq. 14).

    The recurrence is unrolled: a term has shrunk by α once for every later sample of its centre.

    Shapes: (centres, width), (batch, width), (batch,) -> (centres, width).
    """
    later = (targets[:, None] == targets).triu(diagonal=1).sum(dim=1)
    updates = torch.bincount(targets, minlength=len(centres))
    shrunk = alpha ** updates[:, None].to(centres.dtype) * centres
    return shrunk.index_add(0, targets, (1 - alpha) * alpha ** later[:, None].to(centres.dtype) * features)


def acca_loss(centres: Tensor, known: Tensor) -> Tensor:
    """The mean L1 distance between two domains' centres of a class (RoDA, Eq. 15), over pairs of domains.

    A pair counts only the classes whose centre is `known` in both. With no such pair the loss is 0.

    Shapes: (domains, classes, width), (domains, classes) -> ().
    """
    query, gallery = torch.triu_indices(len(centres), len(centres), offset=1, device=centres.device)
    shared = known[query] & known[gallery]
    distances = (centres.index_select(0, query) - centres.index_select(0, gallery)).abs().sum(dim=2)
    per_pair = (distances * shared).sum(dim=1) / shared.sum(dim=1).clamp(min=1)
    return per_pair.sum() / shared.any(dim=1).sum().clamp(min=1)


class CentreAlignment(nn.Module):
    """Every domain's class centres (RoDA, Eq. 13). A call updates them, and returns the loss of Eq. 15.

    >>> alignment = CentreAlignment(domain_count=2, class_count=1, width=2, alpha=0.5)
    >>> features, classes, domains = torch.eye(2), torch.tensor([0, 0]), torch.tensor([0, 1])
    >>> alignment(features, classes, domains, weights=torch.ones(2))
    tensor(1.)
    """

    centres: Tensor
    known: Tensor

    def __init__(self, domain_count: int, class_count: int, width: int, alpha: float = 0.9) -> None:
        super().__init__()
        self.alpha = alpha
        self.register_buffer("centres", torch.zeros(domain_count, class_count, width))
        self.register_buffer("known", torch.zeros(domain_count, class_count, dtype=torch.bool))

    def forward(self, features: Tensor, classes: Tensor, domains: Tensor, weights: Tensor) -> Tensor:
        """Update the centres with a batch of unit features, and return their distance across the domains.

        `weights` are 1 for a clean sample, and those of Eq. 10 for a relabelled one.

        Shapes: (batch, width), (batch,), (batch,), (batch,) -> ().
        """
        targets = domains * self.centres.shape[1] + classes
        weighted = features * weights[:, None]
        centres = accumulate_centres(self.centres.flatten(0, 1), weighted, targets, self.alpha)
        centres = centres.view_as(self.centres)
        self.centres = centres.detach()
        self.known[domains, classes] = True
        return acca_loss(centres, self.known)
