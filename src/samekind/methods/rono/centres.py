"""RONO's learnable class centres, and how much nearer an item is to one of them than to the others."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from samekind.methods.tensors import at_labels, sum_by_group


def centre_margins(embeddings: Tensor, centres: Tensor) -> Tensor:
    """t = Σ_{k≠y} exp(c_k·z) / (K − 1) − exp(c_y·z), for every label y (RONO's supplement, Eq. 2).

    It is negative where an item is nearer to that label's centre than to the others.

    Shapes: (batch, width), (classes, width) -> (batch, classes).
    """
    similarities = torch.exp(embeddings @ centres.T)
    return (similarities.sum(dim=1, keepdim=True) - similarities) / (len(centres) - 1) - similarities


class Centres(nn.Module):
    """A unit centre for each class, random at first. A call gives each item's t, for `losses.rdc_loss`.

    >>> centres, labels = Centres(class_count=2, width=8), torch.tensor([0, 1])
    >>> embeddings = centres.unit()  # two items, which lie on the two centres
    >>> (centres(embeddings, labels) < 0).tolist(), (centres(embeddings, 1 - labels) < 0).tolist()
    ([True, True], [False, False])
    """

    def __init__(self, class_count: int, width: int) -> None:
        super().__init__()
        self.directions = nn.Parameter(normalize(torch.randn(class_count, width)))

    def unit(self) -> Tensor:
        """(classes, width): the centres, normalised anew at every step (the supplement's Algorithm 1)."""
        return normalize(self.directions)

    def forward(self, embeddings: Tensor, labels: Tensor) -> Tensor:
        """Each item's t under its label. Shapes: (batch, width), (batch,) -> (batch,)."""
        return at_labels(centre_margins(embeddings, self.unit()), labels)

    @torch.no_grad()
    def place(self, embeddings: Tensor, labels: Tensor) -> None:
        """Move the centres to the orthogonal directions nearest to the classes' mean embeddings.

        The paper has no such step. From random centres, similar classes converge on one centre together, and
        RDC never separates them.

        Shapes: (N, width), (N,).
        """
        sums = sum_by_group(embeddings - embeddings.mean(dim=0), labels, len(self.directions))
        left, _, right = torch.linalg.svd(sums, full_matrices=False)
        self.directions.copy_(normalize(left @ right))
