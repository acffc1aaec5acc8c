"""Whole libraries of synthetic items: small real files, whose synthetic features are put into the cache."""

import csv
import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from samekind.arrays import Bools, Floats, blocks, unit
from samekind.bench.speed.synthetic import Collection, made_up
from samekind.encoders import RECIPES, FeatureCache, Weights
from samekind.encoders.pictures.measurement import CHANGES_SIGN, VERSION, WIDTH, Statistics
from samekind.library import Library, fit
from samekind.methods.registry import DEFAULT_METHOD

_WEIGHTS = Weights("/made-up", "made-up", "timm")
"""A folder that does not exist, so that nothing is ever fetched for it."""

_FILES_A_FOLDER = 1000
_CLASSES = 100


def class_count(items: int) -> int:
    """The usual number of classes, or fewer if they would have under 20 items each."""
    return min(_CLASSES, items // 20)


def write_files(folder: Path, features: Floats, cache: FeatureCache | None = None) -> list[Path]:
    """Write a JPEG for each row of features, with its own path appended, and cache the row for it.

    The cache is by default that of the made-up encoder of `fit_sources`.
    """
    jpeg = io.BytesIO()
    Image.linear_gradient("L").resize((96, 96)).save(jpeg, "JPEG")
    cache = cache or FeatureCache(f"{_WEIGHTS.key}-{RECIPES['torch']}")
    paths = []
    # As `Inspector` keeps them, without the thumbnails, of which a million would take 7 GB.
    pictures = FeatureCache(f"pictures-{VERSION}", dtype="u1")
    for block in blocks(*features.shape):
        entries = {}
        for row in range(block.start, block.stop):
            path = folder / str(row // _FILES_A_FOLDER) / f"{row}.jpg"
            paths.append(path)
            if row % _FILES_A_FOLDER == 0:
                path.parent.mkdir(parents=True)
            content = jpeg.getvalue() + bytes(path)
            path.write_bytes(content)
            entries[hashlib.sha256(content).hexdigest()] = features[row]
        cache.put(entries)
        pictures.put({f"measurement:{digest}": _measurement(digest) for digest in entries})
    return paths


def _measurement(digest: str) -> NDArray[np.uint8]:
    """The bytes of a made-up measurement: the same statistics as every picture, and signatures like none."""
    statistics = np.full(len(Statistics._fields), 100)
    numbers = np.random.default_rng(int(digest, 16)).standard_normal(WIDTH - len(statistics))
    signatures = unit(numbers.reshape(-1, len(CHANGES_SIGN)))
    return np.append(statistics, signatures).astype("<f2").view(np.uint8)


def write_sources(folder: Path, items: int, classes: int) -> Bools:
    """Write synthetic files and their manifest, `list.csv`, and return a mask of the wrong labels."""
    data = made_up(items, classes)
    paths = write_files(folder / "files", data.features)
    (folder / "list.csv").write_text("path,label,domain\n", encoding="utf-8")
    append_rows(folder, paths, data)
    return np.asarray(data.labels != data.truth)


def append_rows(folder: Path, paths: Sequence[Path], data: Collection) -> None:
    """Add these synthetic files to `list.csv`."""
    rows = zip(paths, data.labels, data.domains, strict=True)
    with (folder / "list.csv").open("a", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows((path, f"class{label}", f"domain{domain}") for path, label, domain in rows)


def fit_sources(folder: Path, method: str = DEFAULT_METHOD) -> Library:
    """Fit `folder/library` on what `write_sources` wrote. No network is loaded."""
    return fit(folder / "list.csv", folder / "library", method=method, encoder=_WEIGHTS, runtime="torch")
