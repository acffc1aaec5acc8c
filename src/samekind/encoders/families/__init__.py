"""The libraries whose saved models can be loaded. Each has a module here, and an entry in `FAMILIES`."""

import json
from dataclasses import dataclass
from pathlib import Path

from samekind.encoders.families.open_clip_files import OPEN_CLIP_CONFIG, OPEN_CLIP_WEIGHTS


@dataclass(frozen=True)
class Family:
    """How to recognise and load the models that one library has saved."""

    module: str
    """This module has `load(folder) -> Network`. It is imported only when a network is needed."""
    config_file: str
    config_key: str
    weight_files: tuple[str, ...]
    """These glob patterns match the weight files, in order of preference."""
    reads_words: bool

    def describes(self, folder: Path) -> bool:
        """Whether the folder has this family's config file, with `config_key` in it."""
        config = folder / self.config_file
        return config.is_file() and self.config_key in json.loads(config.read_bytes())


FAMILIES = {
    "open_clip": Family(
        f"{__name__}.open_clip_model",
        OPEN_CLIP_CONFIG,
        "model_cfg",
        OPEN_CLIP_WEIGHTS,
        reads_words=True,
    ),
    "transformers": Family(
        f"{__name__}.transformers_model",
        "config.json",
        "text_config",
        ("model*.safetensors", "pytorch_model*.bin"),
        reads_words=True,
    ),
    "timm": Family(
        f"{__name__}.timm_model",
        "config.json",
        "architecture",
        ("model.safetensors", "pytorch_model.bin"),
        reads_words=False,
    ),
}
