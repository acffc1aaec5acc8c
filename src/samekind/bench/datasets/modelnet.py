"""ModelNet10 and ModelNet40: `chair/train/chair_0001.off`. Each mesh gets a picture and a cloud."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np

from samekind.bench.datasets.derived import POINTS_IN_A_CLOUD, Derived
from samekind.collection import Item
from samekind.errors import InputError
from samekind.formats import UnreadableFile, read_shape
from samekind.shapes import view
from samekind.shapes.surface import surface_of

_PICTURE_SIDE = 224


def read(folder: Path, derived: Derived) -> list[Item]:
    meshes = sorted(path for split in ("train", "test") for path in folder.glob(f"*/{split}/[!.]*.off"))
    return [item for mesh in derived.each(meshes) for item in _modalities(mesh, derived)]


def _modalities(mesh: Path, derived: Derived) -> list[Item]:
    label, split = mesh.parts[-3:-1]
    name = f"{label}/{split}/{mesh.stem}"
    surface = cache(lambda: surface_of(read_shape(mesh)))  # read only if a derived file is missing

    def random() -> np.random.Generator:
        return np.random.default_rng(zlib.crc32(name.encode()))

    try:
        picture = derived.file(
            f"{name}.png",
            lambda file: view(surface(), random().uniform(0, 360), _PICTURE_SIDE).save(file, "PNG"),
        )
        cloud = derived.file(
            f"{name}.npy",
            lambda file: np.save(file, random().permutation(surface().points)[:POINTS_IN_A_CLOUD]),
        )
    except UnreadableFile as error:
        raise InputError(f"{mesh} cannot be read: {error}.") from error
    files = {"image": picture, "mesh": mesh, "points": cloud}
    return [
        Item(str(path), kind, kind, label, name, held_out=split == "test") for kind, path in files.items()
    ]
