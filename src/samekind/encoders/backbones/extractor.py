"""A backbone for each kind, and its projection into the common space."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from samekind.encoders.backbones.config import WIDTH, BackboneConfig
from samekind.encoders.backbones.dgcnn import DGCNN
from samekind.encoders.backbones.meshnet import MeshNet
from samekind.encoders.backbones.pictures import PictureBackbone

Batch = Mapping[str, tuple[Tensor, Tensor]]
"""By backbone: its items' places in the batch, and their stacked inputs."""

_SHAPE_BACKBONES = {"points": DGCNN, "mesh": MeshNet}


class Extractor(nn.Module):
    """A batch -> (items, WIDTH)."""

    def __init__(
        self, config: BackboneConfig, pretrained: Path | None = None, last_stage_only: bool = False
    ) -> None:
        """The 3D backbones always start from random weights, and train whole."""
        super().__init__()
        self.branches = nn.ModuleDict()
        for kind in config.kinds:
            backbone = (
                PictureBackbone(config.architecture, config.image_size, pretrained)
                if kind == "image"
                else _SHAPE_BACKBONES[kind]()
            )
            if last_stage_only and isinstance(backbone, PictureBackbone):
                backbone.freeze_all_but_the_last_stage()
            # RoDA has one layer on its one backbone, and RONO two on each modality's.
            second = [] if config.kinds == ["image"] else [nn.ReLU(), nn.Linear(WIDTH, WIDTH)]
            self.branches[kind] = nn.Sequential(backbone, nn.Linear(backbone.num_features, WIDTH), *second)

    def forward(self, batch: Batch) -> Tensor:
        places = torch.cat([places for places, _ in batch.values()])
        features = torch.cat([self.branches[kind](inputs) for kind, (_, inputs) in batch.items()])
        return features[places.argsort()].float()


def centre_crop(pixels: Tensor, size: int) -> Tensor:
    start = round((pixels.shape[-1] - size) / 2)
    return pixels[..., start : start + size, start : start + size]
