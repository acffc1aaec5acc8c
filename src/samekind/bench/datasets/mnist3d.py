"""3D MNIST: `train_point_clouds.h5` and `test_point_clouds.h5`, with a group for each digit."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from samekind.bench.datasets.derived import POINTS_IN_A_CLOUD, Derived
from samekind.bench.extras import require
from samekind.collection import Item
from samekind.errors import InputError


def read(folder: Path, derived: Derived) -> list[Item]:
    items = []
    for split in ("train", "test"):
        path = folder / f"{split}_point_clouds.h5"
        try:
            with require("h5py").File(path) as groups:
                for number in derived.each(sorted(groups)):
                    items += _modalities(groups[number], f"{split}/{number}", derived)
        except (OSError, KeyError) as error:
            raise InputError(f"{path} cannot be read as 3D MNIST ({error}).") from error
    return items


def _modalities(group: Any, name: str, derived: Derived) -> list[Item]:
    def picture() -> Image.Image:
        pixels = np.squeeze(group["img"][:])
        return Image.fromarray(
            np.round(255 * pixels.astype(float) / max(pixels.max(), 1e-9)).astype(np.uint8)
        )

    def cloud() -> Any:
        return np.random.default_rng(0).permutation(group["points"][:])[:POINTS_IN_A_CLOUD]

    files = {
        "image": derived.file(f"{name}.png", lambda file: picture().save(file, "PNG")),
        "points": derived.file(f"{name}.npy", lambda file: np.save(file, cloud())),
    }
    label = str(int(group.attrs["label"]))
    return [Item(str(path), kind, kind, label, name, name.startswith("test")) for kind, path in files.items()]
