"""The RGB-D Object Dataset, cropped: `apple/apple_1/apple_1_2_36_crop.png` with its depth, mask and place."""

from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from samekind.arrays import Floats
from samekind.bench.datasets.derived import POINTS_IN_A_CLOUD, Derived
from samekind.collection import Item

_FOCAL_LENGTH = 570.3  # of the depth camera, in pixels
_CENTRE = (320, 240)  # of the uncropped frame, in pixels
_FEWEST_POINTS = 32


def read(folder: Path, derived: Derived) -> list[Item]:
    """Read every fifth frame, as the set's authors do. Frames with next to no depth are left out.

    An object's frames carry its name in the column `instance`, so that a split keeps them together.
    """
    frames = sorted(
        path for path in folder.glob("*/*/[!.]*_crop.png") if path.stem.split("_")[-2][-1] in "16"
    )
    items = []
    for picture in derived.each(frames):
        label, instance = picture.parts[-3:-1]
        frame = picture.name.removesuffix("_crop.png")
        cloud = derived.folder / label / f"{frame}.npy"
        if not cloud.exists():
            points = _cloud(picture.with_name(frame))
            if len(points) < _FEWEST_POINTS:
                continue
            derived.file(f"{label}/{frame}.npy", partial(np.save, arr=points))
        for kind, path in (("image", picture), ("points", cloud)):
            items.append(Item(str(path), kind, kind, label, frame, columns={"instance": instance}))
    return items


def _cloud(frame: Path) -> Floats:
    """The points of a frame's masked depth map, in metres, with the picture's up as z."""
    depth, mask, place = (
        frame.with_name(f"{frame.name}_{end}") for end in ("depthcrop.png", "maskcrop.png", "loc.txt")
    )
    if not (depth.exists() and place.exists()):
        return np.empty((0, 3), dtype=np.float32)
    depths = np.asarray(Image.open(depth)) / 1000
    rows, columns = np.nonzero(depths * (np.asarray(Image.open(mask).convert("L")) if mask.exists() else 1))
    left, top = np.loadtxt(place, delimiter=",")
    rays = np.column_stack(
        [columns + left - _CENTRE[0], np.full(len(rows), _FOCAL_LENGTH), _CENTRE[1] - rows - top]
    )
    points = rays * depths[rows, columns, None] / _FOCAL_LENGTH
    return np.asarray(np.random.default_rng(0).permutation(points)[:POINTS_IN_A_CLOUD], dtype=np.float32)
