"""Find a model on the hub or on disk, and pin it so that a library always uses the same weights."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath

from samekind.encoders.families import FAMILIES
from samekind.encoders.hub import cached, download, stop_telemetry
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
        stop_telemetry()  # the library that loads the folder may fetch a part of the model
        if PureWindowsPath(self.name).anchor:  # true of a folder on any system, and a library may have moved
            if not Path(self.name).is_dir() or _folder_digest(Path(self.name), self.family) != self.revision:
                raise InputError(
                    f"The encoder in {self.name} is missing or has changed since the fit. "
                    "Put the same files back, or fit again."
                )
            return Path(self.name)
        patterns = FAMILIES[self.family].weight_files
        for source in (cached, partial(download, gigabytes=_GIGABYTES.get(self.name))):
            for pattern in patterns:
                folder = source(self.name, self.revision, [pattern, *_SETTINGS_FILES])
                if folder is not None and any(folder.glob(pattern)):
                    return folder
        raise InputError(f"{self.name} holds no PyTorch weights. Choose another --encoder.")


PRESETS = {
    "fast": Weights(
        "timm/vit_base_patch32_clip_224.openai", "a6f597a30f7b82c51704746581f9a4e41421e878", "open_clip"
    ),
    "accurate": Weights("timm/ViT-B-16-SigLIP2", "eee10eff6dd8cabae2d7f379d4e8cfcd352030aa", "open_clip"),
}
DEFAULT_ENCODER = "fast"
_GIGABYTES = {PRESETS["fast"].name: 0.6, PRESETS["accurate"].name: 1.5}


def find_weights(name: str) -> Weights:
    """Resolve a preset, a model's folder, a hub repository (`owner/model`) or a timm model's name."""
    if name in PRESETS:
        return PRESETS[name]
    folder = Path(name).expanduser()
    if folder.is_dir():
        family = _family_of(folder, name)
        return Weights(str(folder.resolve()), _folder_digest(folder, family), family)
    if folder.is_absolute() or name.startswith(".") or name.count("/") > 1 or "\\" in name:
        raise InputError(f"The encoder folder {name} does not exist. Name the folder that holds its config.")
    repository = name if "/" in name else _timm_repository(name)
    folder = cached(repository, None, _SETTINGS_FILES) or download(repository, None, _SETTINGS_FILES)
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
    # By name, since Windows sorts paths without regard to case.
    for path in sorted({path for pattern in patterns for path in folder.glob(pattern)}, key=str):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
