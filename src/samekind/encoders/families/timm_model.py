"""Loads image models saved by timm. Their features are the pooled input of their classifier."""

from pathlib import Path

import timm

from samekind.encoders.families.network import Network
from samekind.encoders.preprocessing import Preprocessing


def load(folder: Path) -> Network:
    model = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return Network(model, Preprocessing.of_transform(prepare), prepare, model)
