"""A small synthetic collection: six classes as drawings and 3D models, some filed under a wrong class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from samekind.demo.drawings import STYLES, THINGS, draw
from samekind.demo.meshes import build, write_mesh, write_scan

__all__ = ["build", "draw", "write_mesh", "write_scan", "write_synthetic"]

_SHAPE_WRITERS = {"cad": (".obj", write_mesh), "scan": (".xyz", write_scan)}
_DOMAINS = (*STYLES, *_SHAPE_WRITERS)

_WRONG_SHARE = 0.15


def write_synthetic(folder: Path, each: int, domains: Sequence[str] = _DOMAINS) -> dict[Path, str]:
    """Write `each` items of every class in every domain, and return the true class of each file.

    A file's path is `domain/label/number`, and 15% of the labels are wrong.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     truth = write_synthetic(Path(folder), each=1, domains=["cad"])
    >>> len(truth), sum(path.parent.name != true_class for path, true_class in truth.items())
    (6, 1)
    """
    random = np.random.default_rng(0)
    items = [(domain, thing) for domain in domains for thing in THINGS for _ in range(each)]
    numbers = random.permutation(len(items))  # so that a file's name does not give its class away
    misfiled = random.permutation(len(items)) < round(_WRONG_SHARE * len(items))
    truth = {}
    for (domain, thing), number, wrong in zip(items, numbers, misfiled, strict=True):
        label = random.choice([other for other in THINGS if other != thing]) if wrong else thing
        path = folder / domain / label / f"{number:03}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        if domain in _SHAPE_WRITERS:
            suffix, write = _SHAPE_WRITERS[domain]
            path = path.with_suffix(suffix)
            write(path, build(thing, random))
        else:
            draw(thing, domain, random).save(path)
        truth[path] = thing
    return truth
