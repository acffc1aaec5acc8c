"""The libraries whose saved models can be loaded.

Each has an entry NAME in `FAMILIES`, and a module `NAME_model` here with `load(folder) -> Network`, which is
imported only when a network is needed.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from samekind.encoders.families.open_clip_files import OPEN_CLIP_CONFIG, OPEN_CLIP_WEIGHTS


@dataclass(frozen=True)
class Family:
    """How to recognise the models that one library has saved, and which of their files are needed."""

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
    "open_clip": Family(OPEN_CLIP_CONFIG, "model_cfg", OPEN_CLIP_WEIGHTS, reads_words=True),
    "transformers": Family(
        "config.json", "text_config", ("model*.safetensors", "pytorch_model*.bin"), reads_words=True
    ),
    "timm": Family(
        "config.json", "architecture", ("model.safetensors", "pytorch_model.bin"), reads_words=False
    ),
}
