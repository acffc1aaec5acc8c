"""Synthetic sources for the default encoder, with a share of everything that a command or a route lists."""

import csv
import shutil
from pathlib import Path

import numpy as np

from samekind.arrays import Floats
from samekind.bench.speed.libraries import write_files
from samekind.bench.speed.synthetic import made_up
from samekind.demo import build, draw, write_mesh
from samekind.demo.drawings import THINGS
from samekind.encoders import Encoder, FeatureCache
from samekind.formats import Shape, content_digest

MESH_DOMAIN = "cad"

_MESH_SHARE = 0.01
_FEWEST_MESHES = 4
_MESHES_OF_A_SHAPE = 2
"""A shape comes in this many sizes."""
_COPIED_SHARE = 0.02
_MISSING_SHARE = 0.005
_UNLABELLED_SHARE = 0.05
_TEST_SHARE = 0.1
_LATER_SHARE = 0.01
_WOODS = ("oak", "ash", "pine")


def write_mixed_sources(folder: Path, items: int, classes: int, encoder: Encoder) -> None:
    """Write small real files, and cache made-up features of the encoder's width for them.

    `list.csv` lists the `items`, of which the first is a picture and the second a mesh. `longer.csv` lists a
    hundredth more, and `complete.csv` only those with a file and a label. `query.jpg` and `query.obj` are new
    files, whose features are not cached.
    """
    random = np.random.default_rng(0)
    draw("fish", "painting", random).convert("RGB").save(folder / "query.jpg")
    write_mesh(folder / "query.obj", build("fish", random))
    picture_width = len(encoder.encode_uncached(folder / "query.jpg"))
    geometry_width = sum(block.width for block in encoder.weights.geometry_blocks)

    total = items + max(round(_LATER_SHARE * items), 1)
    data = made_up(total, classes, width=picture_width + geometry_width)
    meshes = 1 + np.arange(max(round(_MESH_SHARE * items), _FEWEST_MESHES))
    pictures = np.setdiff1d(np.arange(total), meshes)
    cache = FeatureCache(f"{encoder.weights.key}-{encoder.recipe}")
    paths = np.empty(total, dtype=object)
    paths[pictures] = write_files(folder / "files", data.features[pictures, :picture_width], cache)
    paths[meshes] = _write_meshes(folder / "meshes", data.features[meshes], cache)
    encoder.measurer.measurements([(path, content_digest(path)) for path in paths[meshes]])

    labels, domains = data.labels.copy(), data.domains.copy()
    others = random.permutation(pictures[1:])
    copied, missing = round(_COPIED_SHARE * total), round(_MISSING_SHARE * total)
    originals, copies, gone, _ = np.split(others, [copied, 2 * copied, 2 * copied + missing])
    for original, copy in zip(originals, copies, strict=True):
        shutil.copyfile(paths[original], paths[copy])
    labels[copies], domains[copies] = labels[originals], domains[originals]
    for path in paths[gone]:
        path.unlink()

    is_unlabelled, is_test = random.random(total) < _UNLABELLED_SHARE, random.random(total) < _TEST_SHARE
    is_unlabelled[:2] = is_test[:2] = False
    columns = {
        "path": paths,
        "label": np.where(is_unlabelled, "", [f"class{label}" for label in labels]),
        "domain": np.where(np.isin(np.arange(total), meshes), MESH_DOMAIN, [f"domain{n}" for n in domains]),
        "split": np.where(is_test & ~is_unlabelled, "test", "train"),
        "sku": [f"A-{row}" for row in range(total)],
        "price": random.uniform(1, 100, total).round(2),
        "wood": random.choice(_WOODS, total),
    }
    rows = list(zip(*columns.values(), strict=True))
    complete = [rows[row] for row in np.setdiff1d(np.flatnonzero(~is_unlabelled[:items]), gone)]
    for name, listed in (("list.csv", rows[:items]), ("longer.csv", rows), ("complete.csv", complete)):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([tuple(columns), *listed])


def _write_meshes(folder: Path, features: Floats, cache: FeatureCache) -> list[Path]:
    """Write a mesh for each row of features, and cache the row for it."""
    folder.mkdir()
    things, paths = list(THINGS), []
    for row in range(len(features)):
        number, size = divmod(row, _MESHES_OF_A_SHAPE)
        shape = build(things[number % len(things)], np.random.default_rng([1, number]))
        paths.append(folder / f"{row}.obj")
        write_mesh(paths[-1], Shape(shape.vertices * (size + 1), shape.faces))
    cache.put({f"shape:{content_digest(path)}": row for path, row in zip(paths, features, strict=True)})
    return paths
