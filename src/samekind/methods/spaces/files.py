"""A space on disk: one safetensors file, which holds arrays and names but no code."""

from dataclasses import fields
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.likeness import Likeness
from samekind.methods.spaces.space import Ranking, Space

_PARTS: dict[str, Any] = {
    "centring": Centring,
    "likeness": Likeness,
    "heads": Heads,
    "kernel": KernelClassifier,
}


def save_space(space: Space, path: Path) -> None:
    arrays = {
        f"{name}.{field.name}": np.ascontiguousarray(getattr(part, field.name))
        for part in (space.centring, space.likeness, space.classifier)
        for name in _PARTS
        if isinstance(part, _PARTS[name])
        for field in fields(_PARTS[name])
    }
    path.write_bytes(save(arrays, metadata={"ranking": space.ranking}))


def load_space(path: Path) -> Space:
    arrays: dict[str, dict[str, Any]] = {}
    with safe_open(path, framework="numpy") as file:
        ranking = cast(Ranking, file.metadata()["ranking"])
        for key in file.keys():  # noqa: SIM118 - it is not a dict
            name, field = key.split(".")
            arrays.setdefault(name, {})[field] = file.get_tensor(key)
    parts = {name: _PARTS[name](**values) for name, values in arrays.items()}
    return Space(parts["centring"], parts.get("heads") or parts.get("kernel"), ranking, parts.get("likeness"))
