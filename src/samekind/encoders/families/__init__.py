"""The libraries whose model folders can be loaded: one module and one line of FAMILIES each."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Family:
    module: str
    """Has `load(folder) -> Network`. It is imported only when a network is needed."""
    config_file: str
    config_key: str
    weight_files: tuple[str, ...]
    """Patterns, in order of preference."""
    reads_words: bool

    def describes(self, folder: Path) -> bool:
        config = folder / self.config_file
        return config.is_file() and self.config_key in json.loads(config.read_bytes())


FAMILIES = {
    "open_clip": Family(
        f"{__name__}.open_clip_model",
        "open_clip_config.json",
        "model_cfg",
        ("open_clip*.safetensors", "open_clip*.bin"),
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
