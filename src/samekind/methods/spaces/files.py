"""A space on disk: one safetensors file, which holds arrays and names but no code.

An array is stored as `part.key`. Both are the disk format, and are spelt out here, so that renaming a class
or a field changes no library.
"""

from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from samekind.methods.kinds import Kinds
from samekind.methods.spaces.blend import Blend, BlendRanker
from samekind.methods.spaces.cca import MultiViewCCA
from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.fusion import Fusion
from samekind.methods.spaces.heads import Heads, Readout
from samekind.methods.spaces.kernel import KernelClassifier, KernelsByKind
from samekind.methods.spaces.open_set import OpenSetClassifier
from samekind.methods.spaces.perceptron import Perceptron
from samekind.methods.spaces.space import MappedRanker, Ranking, Space
from samekind.methods.spaces.views import ViewMaps
from samekind.methods.spaces.whitening import WithinClassWhitening

_KEYS: dict[type, dict[str, str]] = {
    Kinds: {"widths": "widths", "held": "held", "by_domain": "by_domain"},
    Centring: {"means": "means", "offsets": "offsets"},
    WithinClassWhitening: {"metric": "metric", "prototypes": "prototypes", "thresholds": "thresholds"},
    Fusion: {"widths": "widths", "means": "means", "weights": "weights", "kept": "kept", "axes": "axes"},
    OpenSetClassifier: {
        "axes": "axes",
        "shrinkage": "shrinkage",
        "landmarks": "landmarks",
        "weights": "weights",
        "thresholds": "thresholds",
    },
    Blend: {
        "class_weight": "class_weight",
        "class_power": "class_power",
        "prototype_share": "prototype_share",
    },
    Perceptron: {
        "projection": "projection",
        "hidden_weight": "hidden_weight",
        "hidden_bias": "hidden_bias",
        "class_weight": "class_weight",
        "class_bias": "class_bias",
        "shares": "shares",
    },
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
        "platt": "platt",
    },
    Heads: {
        "first_weight": "first_weight",
        "first_bias": "first_bias",
        "second_weight": "second_weight",
        "second_bias": "second_bias",
        "third_weight": "third_weight",
        "third_bias": "third_bias",
    },
    Readout: {"class_weight": "class_weight", "class_bias": "class_bias", "by_cosine": "by_cosine"},
}
"""For each class of part, the key on disk and then the field that it holds. Only the field may be renamed."""


def save_space(space: Space, path: Path) -> None:
    """Write the space to a safetensors file."""
    arrays = {}
    for name, part in _named_parts(space):
        for key, field in _KEYS[type(part)].items():
            array = getattr(part, field)
            if array is not None:
                arrays[f"{name}.{key}"] = np.ascontiguousarray(array)
    if space.class_words is not None:
        arrays["classes.words"] = np.ascontiguousarray(space.class_words)
    path.write_bytes(save(arrays, metadata={"ranking": space.ranking}))


def _named_parts(space: Space) -> list[tuple[str, object]]:
    """Each part that holds arrays, under its name on disk."""
    parts: list[tuple[str, object]] = [("centring", space.centring), ("kinds", space.centring.kinds)]
    if space.whitening is not None:
        parts.append(("likeness", space.whitening))
    if space.open_set is not None:
        parts.append(("open_set", space.open_set))
    name, fusion = "fusion", space.fusion
    while fusion is not None:
        parts.append((name, fusion))
        name, fusion = f"next_{name}", fusion.next
    match space.ranker:
        case BlendRanker(blend=blend, perceptron=perceptron, cca=cca):
            blended = [("blend", blend), ("perceptron", perceptron), ("partners", cca)]
            parts += [(name, part) for name, part in blended if part is not None]
        case MappedRanker(maps=maps):
            parts.append(("maps", maps))
    match space.classifier:
        case KernelsByKind(kernels=kernels):
            parts += [(f"kernel{kind}", kernel) for kind, kernel in enumerate(kernels)]
        case Heads(readout=readout):
            parts += [("heads", space.classifier), ("heads", readout)]
        case Readout():
            parts.append(("readout", space.classifier))
        case other if other is not space.whitening:
            raise TypeError(f"A space's file has no place for a classifier of type {type(other).__name__}.")
    return parts


def load_space(path: Path) -> Space:
    """Read a space that `save_space` wrote."""
    with safe_open(path, framework="numpy", backend="pread") as file:  # a mapping would double the memory
        ranking = cast(Ranking, file.metadata()["ranking"])
        arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 - it is not a dict
    names = {key.partition(".")[0] for key in arrays}

    def read(name: str, part: type, **inner_parts: object) -> Any:
        keys = {f"{name}.{key}": field for key, field in _KEYS[part].items()}
        return part(**{field: arrays[key] for key, field in keys.items() if key in arrays}, **inner_parts)

    def optional(name: str, part: type) -> Any:
        return read(name, part) if name in names else None

    def fusion(name: str) -> Any:
        return read(name, Fusion, next=fusion(f"next_{name}")) if name in names else None

    kinds = read("kinds", Kinds)
    classifier = optional("readout", Readout)
    if "heads" in names:
        classifier = read("heads", Heads, readout=read("heads", Readout))
    if "kernel0" in names:
        classifier = KernelsByKind(
            tuple(read(f"kernel{kind}", KernelClassifier) for kind in range(len(kinds)))
        )
    whitening, blended = optional("likeness", WithinClassWhitening), None
    if ranking == "blend" and whitening:
        # Plain numbers, since an array of doubles would turn the vectors into doubles too.
        blend = Blend(*(np.asarray(weight).item() for weight in astuple(read("blend", Blend))))
        perceptron, cca = optional("perceptron", Perceptron), optional("partners", MultiViewCCA)
        blended = BlendRanker(blend, classifier or whitening, whitening, perceptron, cca)
    centring = read("centring", Centring, kinds=kinds)
    space = Space.compose(centring, ranking, classifier, optional("maps", ViewMaps), whitening, blended)
    return replace(
        space,
        fusion=fusion("fusion"),
        open_set=optional("open_set", OpenSetClassifier),
        class_words=arrays.get("classes.words"),
    )
