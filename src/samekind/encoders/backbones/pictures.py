"""The backbone of pictures, which is a timm model."""

from pathlib import Path
from typing import Any, Self

import timm
import torch
from torch import Tensor, nn

from samekind.errors import InputError


class PictureBackbone(nn.Module):
    """A timm model without its classifier, which normalises its own input.

    Without a `pretrained` folder, its weights are random until others are loaded. Shapes: (batch, 3, side,
    side) bytes -> (batch, num_features).
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, architecture: str, size: int, pretrained: Path | None) -> None:
        super().__init__()
        if ":" in architecture or not timm.is_model(architecture):
            raise InputError(
                f'timm has no model "{architecture}". Upgrade timm, or choose another --encoder.'
            )
        name = architecture if pretrained is None else f"local-dir:{pretrained}"
        is_fixed = timm.get_pretrained_cfg_value(architecture, "fixed_input_size")
        sized: dict[str, Any] = {"img_size": size} if is_fixed else {}
        self.model = timm.create_model(name, pretrained=pretrained is not None, num_classes=0, **sized)
        self.num_features: int = getattr(self.model, "head_hidden_size", self.model.num_features)
        config = timm.data.resolve_model_data_config(self.model)
        self.register_buffer("mean", 255 * torch.tensor(config["mean"])[:, None, None])
        self.register_buffer("spread", 255 * torch.tensor(config["std"])[:, None, None])

    def freeze_all_but_the_last_stage(self) -> None:
        """Freeze all of timm's coarse parameter groups before the last one that holds more than norms."""
        named = dict(self.model.named_parameters())
        groups = timm.models.group_parameters(self.model, self.model.group_matcher(coarse=True))
        stages = [[named[name] for name in groups[number]] for number in sorted(groups)]
        last = max(
            number for number, stage in enumerate(stages) if any(weights.ndim > 1 for weights in stage)
        )
        for stage in stages[:last]:
            for weights in stage:
                weights.requires_grad = False

    def train(self, mode: bool = True) -> Self:
        """Set the training mode, but leave frozen layers in evaluation mode to keep their statistics."""
        super().train(mode)
        for layer in self.model.modules():
            if any(not weights.requires_grad for weights in layer.parameters(recurse=False)):
                layer.training = False
        return self

    def forward(self, pixels: Tensor) -> Tensor:
        features: Tensor = self.model((pixels - self.mean) / self.spread)
        return features
