"""A space on disk: one safetensors file, which holds arrays and names but no code."""

from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from samekind.methods.kinds import Kinds
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.likeness import Likeness
from samekind.methods.spaces.partners import Partners
from samekind.methods.spaces.readout import Readout
from samekind.methods.spaces.space import Ranking, Space
from samekind.methods.spaces.views import ViewMaps


def save_space(space: Space, path: Path) -> None:
    parts: dict[str, Any] = {"centring": space.centring, "kinds": space.centring.kinds}
    parts |= {"likeness": space.likeness, "partners": space.partners, "maps": space.maps}
    if isinstance(space.classifier, tuple):
        parts |= {f"kernel{kind}": kernel for kind, kernel in enumerate(space.classifier)}
    else:
        parts["readout" if isinstance(space.classifier, Readout) else "heads"] = space.classifier
    arrays = {
        f"{name}.{field}": np.ascontiguousarray(array)
        for name, part in parts.items()
        if part is not None
        for field, array in vars(part).items()
        if isinstance(array, np.ndarray)
    }
    path.write_bytes(save(arrays, metadata={"ranking": space.ranking}))


def load_space(path: Path) -> Space:
    parts: dict[str, dict[str, Any]] = {}
    with safe_open(path, framework="numpy") as file:
        ranking = cast(Ranking, file.metadata()["ranking"])
        for key in file.keys():  # noqa: SIM118 - it is not a dict
            name, field = key.split(".")
            parts.setdefault(name, {})[field] = file.get_tensor(key)

    def optional(name: str, part: type) -> Any:
        return part(**parts[name]) if name in parts else None

    kinds = Kinds(**parts["kinds"])
    kernels = tuple(optional(f"kernel{kind}", KernelClassifier) for kind in range(len(kinds)))
    return Space(
        Centring(kinds, **parts["centring"]),
        ranking,
        kernels if all(kernels) else optional("heads", Heads) or optional("readout", Readout),
        optional("likeness", Likeness),
        optional("partners", Partners),
        optional("maps", ViewMaps),
    )
