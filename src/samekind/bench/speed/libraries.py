"""Whole libraries of made-up items: small real files, whose features are put into the cache."""

import csv
import hashlib
import io
from pathlib import Path

import numpy as np
from PIL import Image

from samekind.arrays import Bools, Floats, blocks
from samekind.bench.speed.synthetic import made_up
from samekind.encoders import RECIPES, FeatureCache, Weights
from samekind.library import Library, fit
from samekind.methods.registry import DEFAULT_METHOD

_WEIGHTS = Weights("/made-up", "made-up", "timm")
"""A folder that does not exist, so that nothing is ever fetched for it."""

_FILES_A_FOLDER = 1000


def write_files(folder: Path, features: Floats) -> list[Path]:
    """Each is one small JPEG with its own name appended."""
    Image.linear_gradient("L").resize((96, 96)).save(jpeg := io.BytesIO(), "JPEG")
    cache, paths = FeatureCache(f"{_WEIGHTS.revision}-{RECIPES['torch']}"), []
    for block in blocks(*features.shape):
        entries = {}
        for row in range(block.start, block.stop):
            paths.append(path := folder / str(row // _FILES_A_FOLDER) / f"{row}.jpg")
            if row % _FILES_A_FOLDER == 0:
                path.parent.mkdir(parents=True)
            path.write_bytes(content := jpeg.getvalue() + bytes(path))
            entries[hashlib.sha256(content).hexdigest()] = features[row]
        cache.put(entries)
    return paths


def write_sources(folder: Path, items: int, classes: int) -> Bools:
    """The files and `list.csv`. It returns which labels are wrong."""
    data = made_up(items, classes)
    rows = zip(write_files(folder / "files", data.features), data.labels, data.domains, strict=True)
    with (folder / "list.csv").open("w", newline="", encoding="utf-8") as file:
        table = ((path, f"class{label}", f"domain{domain}") for path, label, domain in rows)
        csv.writer(file).writerows([("path", "label", "domain"), *table])
    return np.asarray(data.labels != data.truth)


def fit_sources(folder: Path, method: str = DEFAULT_METHOD) -> Library:
    return fit(folder / "list.csv", folder / "library", method=method, encoder=_WEIGHTS, runtime="torch")
