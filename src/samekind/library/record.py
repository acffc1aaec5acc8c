"""A generation's record, and its form in `record.json`.

The JSON keys are the disk format. Each is spelt out here, so that renaming a field changes no library.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samekind.encoders import Tuned, Weights
from samekind.encoders.backbones import BackboneConfig
from samekind.library.sources import Reading, Source
from samekind.methods.calibration import DEFAULT_SPREAD

Json = dict[str, Any]


@dataclass(frozen=True)
class Fit:
    """How the space was learnt. An update leaves it alone."""

    encoder: Weights
    recipe: str
    method: str
    settings: dict[str, Any]
    seed: int
    kinds: dict[str, str]
    """Each domain's kind, with the domains in the space's order."""
    classes: list[str]
    judged: bool
    caveat: str | None
    finetune: str | None
    tuned: Tuned | None
    """The backbones that the fit trained, starting from `encoder`."""
    second_look: Weights | None
    """The encoder that was asked about the least certain items."""
    calibration_spread: float
    scorer_weights: dict[str, float]
    indistinguishable: list[tuple[str, str]]


@dataclass(frozen=True)
class Record:
    fit: Fit
    home: str
    """Where the library was."""
    sources: list[Source]
    reading: Reading
    titles: dict[str, str]
    """What the manifests call `path`, `label` and the other roles."""
    kinds: dict[str, str]
    """Each domain's kind, with those that updates have brought."""
    classes: list[str]
    """The sources' labels, likewise."""
    next_id: int
    renamings: list[int]
    """The batches of `samekind rename` that its labels already reflect."""
    test_items: int
    """How many there are. They follow all others, in the catalogue and the arrays."""


def write_record(file: Path, record: Record) -> None:
    stored = {
        "fit": _fit_to_json(record.fit),
        "home": record.home,
        "sources": [{"path": one.path, "form": one.form, "digest": one.digest} for one in record.sources],
        "reading": {
            "layout": record.reading.layout,
            "columns": record.reading.columns,
            "pair_by_stem": record.reading.pair_by_stem,
            "split": record.reading.split,
        },
        "titles": record.titles,
        "kinds": record.kinds,
        "classes": record.classes,
        "next_id": record.next_id,
        "renamings": record.renamings,
        "test_items": record.test_items,
    }
    file.write_text(json.dumps(stored, indent=2), encoding="utf-8")


def read_record(file: Path) -> Record:
    stored = json.loads(file.read_bytes())
    return Record(
        fit=_fit_from_json(stored["fit"]),
        home=stored["home"],
        sources=[
            Source(path=one["path"], form=one["form"], digest=one["digest"]) for one in stored["sources"]
        ],
        reading=Reading(
            layout=stored["reading"]["layout"],
            columns=stored["reading"]["columns"],
            pair_by_stem=stored["reading"]["pair_by_stem"],
            split=stored["reading"]["split"],
        ),
        titles=stored["titles"],
        kinds=stored["kinds"],
        classes=stored["classes"],
        next_id=stored["next_id"],
        renamings=stored.get("renamings", []),
        test_items=stored.get("test_items", 0),
    )


def _fit_to_json(fit: Fit) -> Json:
    return {
        "encoder": _weights_to_json(fit.encoder),
        "recipe": fit.recipe,
        "method": fit.method,
        "settings": fit.settings,
        "seed": fit.seed,
        "kinds": fit.kinds,
        "classes": fit.classes,
        "judged": fit.judged,
        "caveat": fit.caveat,
        "finetune": fit.finetune,
        "tuned": _tuned_to_json(fit.tuned) if fit.tuned else None,
        "second_look": _weights_to_json(fit.second_look) if fit.second_look else None,
        "calibration_spread": fit.calibration_spread,
        "scorer_weights": fit.scorer_weights,
        "indistinguishable": fit.indistinguishable,
    }


def _fit_from_json(stored: Json) -> Fit:
    """The keys that are read with `get` are missing from older libraries."""
    return Fit(
        encoder=_weights_from_json(stored["encoder"]),
        recipe=stored["recipe"],
        method=stored["method"],
        settings=stored["settings"],
        seed=stored["seed"],
        kinds=stored["kinds"],
        classes=stored["classes"],
        judged=stored["judged"],
        caveat=stored["caveat"],
        finetune=stored.get("finetune"),
        tuned=_tuned_from_json(stored["tuned"]) if stored.get("tuned") else None,
        second_look=_weights_from_json(stored["second_look"]) if stored.get("second_look") else None,
        calibration_spread=stored.get("calibration_spread", DEFAULT_SPREAD),
        scorer_weights=stored.get("scorer_weights", {}),
        indistinguishable=[(one, other) for one, other in stored.get("indistinguishable", [])],
    )


def _weights_to_json(weights: Weights) -> Json:
    return {"name": weights.name, "revision": weights.revision, "family": weights.family}


def _weights_from_json(stored: Json) -> Weights:
    return Weights(name=stored["name"], revision=stored["revision"], family=stored["family"])


def _tuned_to_json(tuned: Tuned) -> Json:
    return {
        "blueprint": {
            "kinds": tuned.config.kinds,
            "architecture": tuned.config.architecture,
            "image_size": tuned.config.image_size,
            "points": tuned.config.points,
            "faces": tuned.config.faces,
        },
        "peers": tuned.peers,
        "digest": tuned.digest,
    }


def _tuned_from_json(stored: Json) -> Tuned:
    return Tuned(
        config=BackboneConfig(
            kinds=stored["blueprint"]["kinds"],
            architecture=stored["blueprint"]["architecture"],
            image_size=stored["blueprint"]["image_size"],
            points=stored["blueprint"]["points"],
            faces=stored["blueprint"]["faces"],
        ),
        peers=stored["peers"],
        digest=stored["digest"],
    )
