"""The classification trunk of DGCNN (Wang et al., ACM TOG 2019)."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from samekind.encoders.backbones.layers import Norm, gather_neighbours, shared_layers

_SLOPE = 0.2
_WIDTHS = (3, 64, 64, 128, 256)


class EdgeConv(nn.Module):
    """Edge convolution: the maximum of h([x_j − x_i, x_i]) over the k nearest neighbours x_j of a point x_i.

    The neighbours are found among the layer's input features, and include the point itself.
    """

    def __init__(self, inputs: int, outputs: int, k: int) -> None:
        super().__init__()
        self.k = k
        self.linear = nn.Linear(2 * inputs, outputs, bias=False)
        self.norm = Norm(outputs)

    def forward(self, points: Tensor) -> Tensor:
        """Shapes: (batch, n, inputs) -> (batch, n, outputs)."""
        with torch.no_grad(), torch.autocast(points.device.type, enabled=False):
            exact = points.float()
            closeness = 2 * exact @ exact.mT - exact.square().sum(dim=2)[:, None]  # ‖x_i‖² − d²
            neighbours = closeness.topk(min(self.k, points.shape[1]), sorted=False).indices
        # A·(x_j − x_i) + B·x_i = A·x_j + (B − A)·x_i, which multiplies once per point and not per edge.
        edge_weight, centre_weight = self.linear.weight.chunk(2, dim=1)
        centres = points @ (centre_weight - edge_weight).T
        edges = gather_neighbours(points @ edge_weight.T, neighbours) + centres[:, :, None]
        return nn.functional.leaky_relu(self.norm(edges).max(dim=2).values, _SLOPE)


class DGCNN(nn.Module):
    """The backbone of point clouds. Shapes: (batch, points, 3) -> (batch, 2048)."""

    num_features = 2048

    def __init__(self, k: int = 20) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(EdgeConv(a, b, k) for a, b in pairwise(_WIDTHS))
        self.joint = shared_layers(sum(_WIDTHS[1:]), self.num_features // 2, slope=_SLOPE)

    def forward(self, points: Tensor) -> Tensor:
        levels = []
        for convolution in self.convolutions:
            points = convolution(points)
            levels.append(points)
        joint = self.joint(torch.cat(levels, dim=2))
        return torch.cat([joint.max(dim=1).values, joint.mean(dim=1)], dim=1)
