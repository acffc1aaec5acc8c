"""A small synthetic collection: six things, drawn and modelled, some filed under the wrong class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from samekind.demo.drawings import STYLES, THINGS, draw
from samekind.demo.models import build, write_mesh, write_scan

__all__ = ["build", "draw", "write_mesh", "write_scan", "write_synthetic"]

_MODELS = {"cad": (".obj", write_mesh), "scan": (".xyz", write_scan)}
_DOMAINS = (*STYLES, *_MODELS)

_WRONG_SHARE = 0.15


def write_synthetic(folder: Path, each: int, domains: Sequence[str] = _DOMAINS) -> dict[Path, str]:
    """Write `domain/label/number`, `each` of every thing in every domain. Returns what each file shows."""
    random = np.random.default_rng(0)
    items = [(domain, thing) for domain in domains for thing in THINGS for _ in range(each)]
    numbers = random.permutation(len(items))  # so that a file's name does not give its class away
    misfiled = random.permutation(len(items)) < round(_WRONG_SHARE * len(items))
    truth = {}
    for (domain, thing), number, wrong in zip(items, numbers, misfiled, strict=True):
        label = random.choice([other for other in THINGS if other != thing]) if wrong else thing
        path = folder / domain / label / f"{number:03}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        if domain in _MODELS:
            suffix, write = _MODELS[domain]
            write(path := path.with_suffix(suffix), build(thing, random))
        else:
            draw(thing, domain, random).save(path)
        truth[path] = thing
    return truth
