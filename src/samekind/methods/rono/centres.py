"""A learnable centre for each class, and how much nearer an item is to one than to the others."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize


def centre_margins(embeddings: Tensor, centres: Tensor) -> Tensor:
    """t = Σ_{k≠y} exp(c_k·z) / (K − 1) − exp(c_y·z), for every label y (RONO's supplement, Eq. 2).

    It is negative where an item is nearer to that label's centre than to the others.

    Shapes: (batch, width), (classes, width) -> (batch, classes).
    """
    nearness = torch.exp(embeddings @ centres.T)
    return (nearness.sum(dim=1, keepdim=True) - nearness) / (len(centres) - 1) - nearness


class Centres(nn.Module):
    """Starts at random. A call gives each item's t under its label, for `losses.rdc_loss`."""

    def __init__(self, class_count: int, width: int) -> None:
        super().__init__()
        self.directions = nn.Parameter(normalize(torch.randn(class_count, width)))

    def unit(self) -> Tensor:
        """The centres, normalised anew at every step (the supplement's Algorithm 1): (classes, width)."""
        return normalize(self.directions)

    def forward(self, embeddings: Tensor, labels: Tensor) -> Tensor:
        """Shapes: (batch, width), (batch,) -> (batch,)."""
        return centre_margins(embeddings, self.unit()).gather(1, labels[:, None])[:, 0]

    @torch.no_grad()
    def place(self, embeddings: Tensor, labels: Tensor) -> None:
        """Move to the orthogonal directions nearest to the classes' mean embeddings. Not in the paper.

        From random centres, alike classes set off for one centre together, and RDC never parts them.

        Shapes: (N, width), (N,).
        """
        sums = torch.zeros_like(self.directions).index_add(0, labels, embeddings - embeddings.mean(dim=0))
        left, _, right = torch.linalg.svd(sums, full_matrices=False)
        self.directions.copy_(normalize(left @ right))
