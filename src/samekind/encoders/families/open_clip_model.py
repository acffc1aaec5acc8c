"""Image-text models saved by open_clip."""

from functools import cache
from pathlib import Path
from typing import Any

import open_clip
from open_clip.transformer import VisionTransformer
from timm.models import VisionTransformer as TimmVisionTransformer
from torch import Tensor

from samekind.encoders.families.network import DETAIL_BLOCK, Network, with_detail


def load(folder: Path) -> Network:
    name = f"local-dir:{folder}"
    model, prepare = open_clip.create_model_from_pretrained(name)
    model.eval()
    tower = getattr(model.visual, "trunk", model.visual)

    def see(pixels: Tensor) -> Any:
        if not isinstance(tower, VisionTransformer | TimmVisionTransformer):
            return model.encode_image(pixels)
        output = model.visual.forward_intermediates(pixels, indices=[DETAIL_BLOCK], output_fmt="NLC")
        return with_detail(output["image_features"], output["image_intermediates"][0])

    tokenizer = cache(lambda: open_clip.get_tokenizer(name))
    return Network(prepare, see, lambda texts: model.encode_text(tokenizer()(texts)))
