"""Find a model on the hub or on disk, and pin it so that a library always uses the same weights."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samekind.encoders.families import FAMILIES
from samekind.errors import InputError

_SETTINGS_FILES = ("*.json", "*.txt", "*.model")


@dataclass(frozen=True)
class Weights:
    name: str
    """A repository on the Hugging Face hub, or an absolute folder."""
    revision: str
    """The repository's commit, or a digest of the folder."""
    family: str

    @property
    def reads_words(self) -> bool:
        return FAMILIES[self.family].reads_words

    def fetch(self) -> Path:
        """The folder that holds the model, downloaded if need be."""
        if Path(self.name).is_absolute():
            if not Path(self.name).is_dir() or _folder_digest(Path(self.name), self.family) != self.revision:
                raise InputError(
                    f"The encoder in {self.name} is missing or has changed since the fit. "
                    "Put the same files back, or fit again."
                )
            return Path(self.name)
        for pattern in FAMILIES[self.family].weight_files:
            folder = _download(self.name, self.revision, [*_SETTINGS_FILES, pattern])
            if any(folder.glob(pattern)):
                return folder
        raise InputError(f"{self.name} holds no PyTorch weights. Choose another --encoder.")


PRESETS = {
    "fast": Weights(
        "timm/vit_base_patch32_clip_224.openai", "a6f597a30f7b82c51704746581f9a4e41421e878", "open_clip"
    ),
    "accurate": Weights("timm/ViT-B-16-SigLIP2", "eee10eff6dd8cabae2d7f379d4e8cfcd352030aa", "open_clip"),
}
DEFAULT_ENCODER = "fast"


def find_weights(name: str) -> Weights:
    """Resolve a preset, a model's folder, a hub repository (`owner/model`) or a timm model's name."""
    if name in PRESETS:
        return PRESETS[name]
    folder = Path(name).expanduser()
    if folder.is_dir():
        family = _family_of(folder, name)
        return Weights(str(folder.resolve()), _folder_digest(folder, family), family)
    if folder.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise InputError(f"The encoder folder {name} does not exist. Name the folder that holds its config.")
    repository = name if "/" in name else _timm_repository(name)
    folder = _download(repository, None, _SETTINGS_FILES)
    return Weights(repository, revision=folder.name, family=_family_of(folder, name))


def _timm_repository(name: str) -> str:
    if "." in name:  # architecture.tag is the repository's own name, which spares importing timm
        return f"timm/{name}"
    import timm

    config = timm.get_pretrained_cfg(name)
    if config is None or not config.hf_hub_id:
        raise InputError(
            f'There is no encoder "{name}". Use {" or ".join(PRESETS)}, a timm model, '
            "a hub repository (owner/model) or a model's folder."
        )
    return str(config.hf_hub_id)


def _family_of(folder: Path, name: str) -> str:
    try:
        return next(key for key, family in FAMILIES.items() if family.describes(folder))
    except (StopIteration, ValueError) as error:
        raise InputError(
            f"{name} is neither a timm model nor a CLIP-style model: it has no config.json or "
            "open_clip_config.json that says so. Choose another --encoder."
        ) from error


def _folder_digest(folder: Path, family: str) -> str:
    digest = hashlib.sha256()
    patterns = (*_SETTINGS_FILES, *FAMILIES[family].weight_files)
    for path in sorted({path for pattern in patterns for path in folder.glob(pattern)}):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _download(repository: str, revision: str | None, patterns: Sequence[str]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    class BarIfSlow(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"delay": 2})

    try:
        folder = snapshot_download(
            repository,
            revision=revision,
            allow_patterns=list(patterns),
            ignore_patterns="*/*",
            tqdm_class=BarIfSlow,
        )
    except Exception as error:  # the hub, its HTTP client and the disk share no base class
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The encoder {repository} could not be downloaded from huggingface.co "
            f"({cause}). Check its name and the connection, "
            "or download it elsewhere and give its folder as --encoder."
        ) from error
    return Path(folder)
