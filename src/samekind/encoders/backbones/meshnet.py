"""The trunk of MeshNet (Feng et al., AAAI 2019)."""

import math

import torch
from torch import Tensor, nn

from samekind.encoders.backbones.layers import Norm, gather_neighbours, shared_layers
from samekind.encoders.backbones.preparing import CENTRE, CORNERS, NEIGHBOURS, NORMAL

_SIGMA = 0.2  # the width of the Gaussian kernel between normals


class RotateConvolution(nn.Module):
    """Face rotate convolution, which describes a face's shape whichever of its corners comes first.

    Shapes: (batch, faces, 9) -> (batch, faces, 64).
    """

    def __init__(self) -> None:
        super().__init__()
        self.pairs = shared_layers(6, 32, 32)
        self.whole = shared_layers(32, 64, 64)

    def forward(self, corners: Tensor) -> Tensor:
        corners = corners.unflatten(2, (3, 3))
        pairs = torch.cat([corners, corners.roll(-1, dims=2)], dim=3)
        shape: Tensor = self.whole(self.pairs(pairs).mean(dim=2))
        return shape


class KernelCorrelation(nn.Module):
    """Face kernel correlation, which matches the normals around a face to 64 learnt sets of 4 directions."""

    def __init__(self) -> None:
        super().__init__()
        self.polar = nn.Parameter(math.pi * torch.rand(64, 4))
        self.azimuth = nn.Parameter(2 * math.pi * torch.rand(64, 4))
        self.norm = Norm(64)

    def directions(self) -> Tensor:
        """The kernels' unit vectors, of shape (64, 4, 3)."""
        sine = self.polar.sin()
        return torch.stack([sine * self.azimuth.cos(), sine * self.azimuth.sin(), self.polar.cos()], dim=2)

    def responses(self, normals: Tensor, neighbours: Tensor) -> Tensor:
        """The mean Gaussian similarity of each kernel to the normals of a face and its three neighbours.

        Shapes: (batch, faces, 3), (batch, faces, 3) -> (batch, faces, 64).
        """
        with torch.autocast(normals.device.type, enabled=False):  # the exponent magnifies any rounding
            cosines = torch.einsum("bfi,kvi->bfkv", normals, self.directions())
        own = ((cosines - 1) / _SIGMA**2).exp().mean(dim=3)  # ‖n − u‖² = 2 − 2·n·u
        return (own + gather_neighbours(own, neighbours).sum(dim=2)) / 4

    def forward(self, normals: Tensor, neighbours: Tensor) -> Tensor:
        return torch.relu(self.norm(self.responses(normals, neighbours)))


class MeshConvolution(nn.Module):
    """Combines a face's spatial and structural features, and aggregates the latter over its neighbours."""

    def __init__(self, spatial: int, structural: int, outputs: int) -> None:
        super().__init__()
        self.combine = shared_layers(spatial + structural, outputs)
        self.own = nn.Linear(structural, structural, bias=False)
        self.other = nn.Linear(structural, structural, bias=False)
        self.norm = Norm(structural)
        self.aggregate = shared_layers(structural, outputs)

    def forward(self, spatial: Tensor, structural: Tensor, neighbours: Tensor) -> tuple[Tensor, Tensor]:
        # One linear layer on [own, neighbour], in two halves so that each face is multiplied once.
        pairs = self.own(structural)[:, :, None] + gather_neighbours(self.other(structural), neighbours)
        gathered = self.norm(pairs).max(dim=2).values.relu()
        return self.combine(torch.cat([spatial, structural], dim=2)), self.aggregate(gathered)


class MeshNet(nn.Module):
    """The backbone of meshes, as `face_table` describes them. Shapes: (batch, faces, 18) -> (batch, 1024)."""

    num_features = 1024

    def __init__(self) -> None:
        super().__init__()
        self.spatial = shared_layers(3, 64, 64)
        self.rotate = RotateConvolution()
        self.kernels = KernelCorrelation()
        self.structural = shared_layers(131, 131, 131)
        self.first = MeshConvolution(64, 131, 256)
        self.second = MeshConvolution(256, 256, 512)
        self.fuse = shared_layers(1024, 1024)
        self.joint = shared_layers(256 + 512 + 1024, self.num_features)

    def forward(self, faces: Tensor) -> Tensor:
        normals, neighbours = faces[..., NORMAL], faces[..., NEIGHBOURS].long()
        parts = [self.rotate(faces[..., CORNERS]), self.kernels(normals, neighbours), normals]
        first, structural = self.first(
            self.spatial(faces[..., CENTRE]), self.structural(torch.cat(parts, dim=2)), neighbours
        )
        second, structural = self.second(first, structural, neighbours)
        third = self.fuse(torch.cat([second, structural], dim=2))
        descriptor: Tensor = self.joint(torch.cat([first, second, third], dim=2)).max(dim=1).values
        return descriptor
