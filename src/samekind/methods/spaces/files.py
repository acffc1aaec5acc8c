"""A space on disk: one safetensors file, which holds arrays and names but no code.

An array is stored as `part.key`. Both are the disk format, and are spelt out here, so that renaming a class
or a field changes no library.
"""

from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from samekind.methods.kinds import Kinds
from samekind.methods.spaces.cca import MultiViewCCA
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.readout import Readout
from samekind.methods.spaces.space import Ranking, Space
from samekind.methods.spaces.views import ViewMaps
from samekind.methods.spaces.whitening import WithinClassWhitening

_KEYS: dict[type, dict[str, str]] = {
    Kinds: {"widths": "widths", "held": "held", "by_domain": "by_domain"},
    Centring: {"means": "means", "offsets": "offsets"},
    WithinClassWhitening: {"metric": "metric", "prototypes": "prototypes", "thresholds": "thresholds"},
    MultiViewCCA: {"maps": "maps", "share": "share"},
    ViewMaps: {
        "weights": "weights",
        "biases": "biases",
        "is_binary": "is_binary",
        "prototypes": "prototypes",
    },
    KernelClassifier: {
        "projection": "projection",
        "landmarks": "landmarks",
        "landmark_weights": "landmark_weights",
        "prototypes": "prototypes",
        "words": "words",
        "bias": "bias",
    },
    Heads: {
        "first_weight": "first_weight",
        "first_bias": "first_bias",
        "second_weight": "second_weight",
        "second_bias": "second_bias",
        "third_weight": "third_weight",
        "third_bias": "third_bias",
        "class_weight": "class_weight",
        "class_bias": "class_bias",
        "by_cosine": "by_cosine",
    },
    Readout: {"class_weight": "class_weight", "class_bias": "class_bias", "by_cosine": "by_cosine"},
}
"""For each class of part, the key on disk and then the field that it holds. Only the field may be renamed."""


def save_space(space: Space, path: Path) -> None:
    parts: dict[str, Any] = {"centring": space.centring, "kinds": space.centring.kinds}
    parts |= {"likeness": space.whitening, "partners": space.partners, "maps": space.maps}
    if isinstance(space.classifier, tuple):
        parts |= {f"kernel{kind}": kernel for kind, kernel in enumerate(space.classifier)}
    else:
        parts["readout" if isinstance(space.classifier, Readout) else "heads"] = space.classifier
    arrays = {
        f"{name}.{key}": np.ascontiguousarray(array)
        for name, part in parts.items()
        if part is not None
        for key, field in _KEYS[type(part)].items()
        if (array := getattr(part, field)) is not None
    }
    path.write_bytes(save(arrays, metadata={"ranking": space.ranking}))


def load_space(path: Path) -> Space:
    stored: dict[str, dict[str, Any]] = {}
    with safe_open(path, framework="numpy") as file:
        ranking = cast(Ranking, file.metadata()["ranking"])
        for full_key in file.keys():  # noqa: SIM118 - it is not a dict
            name, key = full_key.split(".")
            stored.setdefault(name, {})[key] = file.get_tensor(full_key)

    def fields(name: str, part: type) -> dict[str, Any]:
        return {_KEYS[part][key]: array for key, array in stored[name].items()}

    def optional(name: str, part: type) -> Any:
        return part(**fields(name, part)) if name in stored else None

    kinds = Kinds(**fields("kinds", Kinds))
    kernels = tuple(optional(f"kernel{kind}", KernelClassifier) for kind in range(len(kinds)))
    return Space(
        Centring(kinds, **fields("centring", Centring)),
        ranking,
        kernels if all(kernels) else optional("heads", Heads) or optional("readout", Readout),
        optional("likeness", WithinClassWhitening),
        optional("partners", MultiViewCCA),
        optional("maps", ViewMaps),
    )
