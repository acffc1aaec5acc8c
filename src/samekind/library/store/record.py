"""What a generation records about its sources and its fit, and how that is stored in `record.json`.

The JSON keys are the disk format. `_KEYS` maps each to its field, so renaming a field changes no library.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from samekind.arrays import Floats
from samekind.encoders import Adapted, Tuned, Weights
from samekind.encoders.backbones import BackboneConfig
from samekind.encoders.blocks import Colours, Gradients, SelfSupervised
from samekind.encoders.given import GIVEN, GivenWeights
from samekind.library.sources import ReadOptions, Source
from samekind.methods.calibration import DEFAULT_SPREAD

T = TypeVar("T")


@dataclass(frozen=True)
class FitRecord:
    """How the space was learnt. An update does not change it."""

    encoder: Weights
    recipe: str
    method: str
    settings: dict[str, Any]
    seed: int
    kinds: dict[str, str]
    """The kind of each fitted domain, in the order in which the space numbers the domains."""
    classes: list[str]
    """The fitted classes, in the order in which the space numbers them."""
    stated_classes: list[str]
    """The classes that `--classes` named. They are among `classes`, and stay even if no item has them."""
    judged: bool
    """Whether the method could judge the labels at all."""
    caveat: str | None
    finetune: str | None
    tuned: Tuned | None
    """The backbones that the fit trained, starting from `encoder`. None if the encoder was frozen."""
    adapt: bool
    """Whether the fit was asked to adapt, as a refit then is."""
    adapted: Adapted | None
    """The networks that make the adapted block. None if there are none, or if they added too little."""
    second_look: Weights | None
    """The second encoder, which was run on the least certain items."""
    calibration_spread: float
    scorer_weights: dict[str, float]
    block_weights: dict[str, float]
    accuracy: float | None
    indistinguishable: list[tuple[str, str]]
    next_id: int
    """The library's next id after the fit. Items with this id or a higher one were added by updates."""

    def without_adapted(self, features: Floats) -> Floats:
        """The features to tell copies by. The adapted block differs between folds, and between fits."""
        return features if self.adapted is None else self.adapted.removed_from(features)


@dataclass(frozen=True)
class Record:
    """Everything that a generation stores besides its items and arrays."""

    fit: FitRecord
    home: str
    """The library's path when the generation was written."""
    sources: list[Source]
    label_files: list[Source]
    """The tools' label files that were read in the folders among the sources."""
    reading: ReadOptions
    titles: dict[str, str]
    """The manifests' column titles for `path`, `label` and the other roles."""
    kinds: dict[str, str]
    """The kind of each domain, including the domains that updates have added."""
    classes: list[str]
    """The sources' labels, including the classes that updates have added."""
    next_id: int
    renamings: list[int]
    """The batches of `samekind rename` that the stored labels already reflect."""
    test_items: int
    """The number of test items. They follow all others in the catalogue and the arrays."""


_KEYS: dict[type, dict[str, str]] = {
    Record: {
        "fit": "fit",
        "home": "home",
        "sources": "sources",
        "label_files": "label_files",
        "reading": "reading",
        "titles": "titles",
        "kinds": "kinds",
        "classes": "classes",
        "next_id": "next_id",
        "renamings": "renamings",
        "test_items": "test_items",
    },
    FitRecord: {
        "encoder": "encoder",
        "recipe": "recipe",
        "method": "method",
        "settings": "settings",
        "seed": "seed",
        "kinds": "kinds",
        "classes": "classes",
        "stated_classes": "stated_classes",
        "judged": "judged",
        "caveat": "caveat",
        "finetune": "finetune",
        "tuned": "tuned",
        "adapt": "adapt",
        "adapted": "adapted",
        "second_look": "second_look",
        "calibration_spread": "calibration_spread",
        "scorer_weights": "scorer_weights",
        "block_weights": "block_weights",
        "accuracy": "accuracy",
        "indistinguishable": "indistinguishable",
        "next_id": "next_id",
    },
    Source: {"path": "path", "form": "form", "digest": "digest"},
    ReadOptions: {"layout": "layout", "columns": "columns", "pair_by_stem": "pair_by_stem", "split": "split"},
    Weights: {
        "name": "name",
        "revision": "revision",
        "family": "family",
        "framing": "framing",
        "extras": "extras",
        "pose": "pose",
        "geometry": "geometry",
    },
    SelfSupervised: {
        "type": "type",
        "name": "name",
        "revision": "revision",
        "width": "width",
        "size": "size",
        "middle_layers": "middle_layers",
    },
    Gradients: {"type": "type", "size": "size", "cells": "cells", "bins": "bins"},
    Colours: {"type": "type", "size": "size", "bins": "bins"},
    Tuned: {"blueprint": "config", "peers": "peers", "digest": "digest"},
    Adapted: {
        "start": "start",
        "architecture": "architecture",
        "size": "size",
        "networks": "networks",
        "classes": "classes",
        "first_column": "first_column",
        "digest": "digest",
    },
    BackboneConfig: {
        "kinds": "kinds",
        "architecture": "architecture",
        "image_size": "image_size",
        "points": "points",
        "faces": "faces",
        "point_norm": "point_norm",
    },
}
"""For each class, its JSON keys and the field that each holds. To rename a field, change only the value."""
_KEYS[GivenWeights] = _KEYS[Weights]


def write_record(file: Path, record: Record) -> None:
    file.write_text(json.dumps(record, indent=2, default=_to_json), encoding="utf-8")


def read_record(file: Path) -> Record:
    """Read `record.json`. The keys that format 1 lacks get their defaults."""
    stored = {"renamings": [], "test_items": 0} | json.loads(file.read_bytes())
    stored["fit"] = _fit_from_json({"next_id": stored["next_id"]} | stored["fit"])
    stored["sources"] = [_from_json(Source, source) for source in stored["sources"]]
    stored["label_files"] = [_from_json(Source, file) for file in stored.get("label_files", [])]
    stored["reading"] = _from_json(ReadOptions, stored["reading"])
    return _from_json(Record, stored)


def _fit_from_json(stored: dict[str, Any]) -> FitRecord:
    stored = {"finetune": None, "calibration_spread": DEFAULT_SPREAD, "scorer_weights": {}} | stored
    stored = {"block_weights": {}, "accuracy": None, "adapt": False, "stated_classes": []} | stored
    stored["encoder"] = _weights_from_json(stored["encoder"])
    stored["second_look"] = _weights_from_json(stored["second_look"]) if stored.get("second_look") else None
    stored["indistinguishable"] = [(one, other) for one, other in stored.get("indistinguishable", [])]
    if tuned := stored.setdefault("tuned", None):
        tuned["blueprint"] = _from_json(BackboneConfig, {"point_norm": False} | tuned["blueprint"])
        stored["tuned"] = _from_json(Tuned, tuned)
    if adapted := stored.setdefault("adapted", None):
        stored["adapted"] = _from_json(Adapted, adapted | {"start": _weights_from_json(adapted["start"])})
    return _from_json(FitRecord, stored)


def _weights_from_json(stored: dict[str, Any]) -> Weights:
    """An encoder's record. Format 1 has only encoders that crop, with no extra blocks and one descriptor."""
    types: dict[str, Any] = {extra.type: extra for extra in (SelfSupervised, Gradients, Colours)}
    extras = []
    for extra in stored.get("extras", []):
        values = {key: tuple(value) if isinstance(value, list) else value for key, value in extra.items()}
        extras.append(_from_json(types[extra["type"]], values))
    geometry = tuple(stored.get("geometry", ["upright"]))
    return _from_json(
        GivenWeights if stored["family"] == GIVEN else Weights,
        {"framing": "crop", "pose": "upright"} | stored | {"extras": tuple(extras), "geometry": geometry},
    )


def _to_json(value: object) -> dict[str, Any]:
    return {key: getattr(value, name) for key, name in _KEYS[type(value)].items()}


def _from_json(cls: type[T], stored: dict[str, Any]) -> T:
    return cls(**{name: stored[key] for key, name in _KEYS[cls].items()})
