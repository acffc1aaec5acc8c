"""Image-text models saved by open_clip."""

import json
import logging
from functools import cache, partial
from pathlib import Path
from typing import Any

import open_clip
from open_clip.transformer import VisionTransformer
from timm.models import VisionTransformer as TimmVisionTransformer
from torch import Tensor

from samekind.encoders.families import FAMILIES
from samekind.encoders.families.network import DETAIL_BLOCK, Network, with_detail
from samekind.encoders.families.remote_code import refusing_remote_code
from samekind.encoders.preprocessing import Preprocessing


def load(folder: Path) -> Network:
    name = f"local-dir:{folder}"
    logging.disable(logging.WARNING)  # that the weights are random, which they are only for a moment
    try:
        with refusing_remote_code():
            model, _, prepare = open_clip.create_model_and_transforms(name, load_weights=False)
    finally:
        logging.disable(logging.NOTSET)
    # The file is mapped and not copied. That halves the peak, and an unused text tower costs nothing.
    model.load_state_dict = partial(model.load_state_dict, assign=True)
    checkpoint = next(
        file for pattern in FAMILIES["open_clip"].weight_files for file in sorted(folder.glob(pattern))
    )
    open_clip.load_checkpoint(model, str(checkpoint))
    model.float().eval()
    tower = getattr(model.visual, "trunk", model.visual)

    def encode_image(pixels: Tensor) -> Any:
        if not isinstance(tower, VisionTransformer | TimmVisionTransformer):
            return model.encode_image(pixels)
        output = model.visual.forward_intermediates(pixels, indices=[DETAIL_BLOCK], output_fmt="NLC")
        return with_detail(output["image_features"], output["image_intermediates"][0])

    tokenizer = cache(lambda: _tokenizer(folder))
    preprocessing = Preprocessing.of_transform(prepare)
    return Network(
        model.visual,
        preprocessing,
        prepare,
        encode_image,
        lambda texts: model.encode_text(tokenizer()(texts)),
    )


@refusing_remote_code()
def _tokenizer(folder: Path) -> Any:
    config = json.loads((folder / FAMILIES["open_clip"].config_file).read_bytes())["model_cfg"]
    # open_clip 3 hands the config's own `trust_remote_code` to transformers. Other tokenizers refuse the key.
    options = {"trust_remote_code": False} if config.get("text_cfg", {}).get("hf_tokenizer_name") else {}
    return open_clip.get_tokenizer(f"local-dir:{folder}", **options)
