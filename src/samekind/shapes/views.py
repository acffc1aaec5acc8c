"""Pictures of an upright surface: plain grey on white, as in a CAD program."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from samekind.arrays import Floats, blocks, unit
from samekind.shapes.raster import Greys, rasterise
from samekind.shapes.surface import Surface

HEADINGS = (35.0, 215.0)
"""In degrees from the front. Two opposite corners show all four sides."""

_ELEVATION = np.radians(25)
_DISTANCE = 4.0
_EYE = np.array([0, 0, _DISTANCE], dtype=np.float32)
_FILL = 0.9
_OVERSAMPLING = 1.5
_AROUND = np.mgrid[-1:2, -1:2].reshape(2, 9)
_MOST_UNSEEN = 0.2
_LIGHT = unit(np.array([-0.35, -0.6, 0.7], dtype=np.float32))


def view(surface: Surface, heading: float, size: int) -> Image.Image:
    """The surface from `heading` degrees right of its front, a little from above."""
    camera = _camera(np.radians(heading), _ELEVATION)
    side = round(size * _OVERSAMPLING)
    vertices = surface.vertices @ camera.T
    dots, corners = _projected(surface.points @ camera.T), _projected(vertices)
    low, high = dots[:, :2].min(axis=0), dots[:, :2].max(axis=0)
    for places in (dots[:, :2], corners[:, :2]):
        places[:] = (places - (low + high) / 2) * (_FILL * side / max(*(high - low), 0.1)) + side / 2

    def batches() -> Iterator[tuple[Floats, Greys]]:
        for block in blocks(len(surface.faces), 64):
            faces = surface.faces[block]
            yield corners[faces], _lit(vertices[faces])

    nearness, greys = rasterise(batches(), side)
    pixels = np.where(nearness > 0, greys * _creases(nearness), 255).astype(np.uint8)
    _dot_if_unseen(pixels, dots)
    return Image.fromarray(pixels).resize((size, size), Image.Resampling.HAMMING).convert("RGB")


def _dot_if_unseen(pixels: Greys, dots: Floats) -> None:
    """A wire falls between the pixels' centres. Where much of a surface is lost so, its points are drawn."""
    columns, rows = dots[:, :2].astype(np.int64).clip(1, len(pixels) - 2).T[:, :, None]
    around = rows + _AROUND[0], columns + _AROUND[1]
    unseen = (pixels[around] == 255).sum(axis=1) >= 8
    if unseen.mean() > _MOST_UNSEEN:
        pixels[around[0][unseen], around[1][unseen]] = 90


def _camera(heading: float, elevation: float) -> Floats:
    """Rows: to the right, down, and toward the viewer."""
    right = np.array([np.cos(heading), np.sin(heading), 0])
    toward = np.array(
        [*(np.cos(elevation) * np.array([np.sin(heading), -np.cos(heading)])), np.sin(elevation)]
    )
    return np.array([right, np.cross(right, toward), toward], dtype=np.float32)


def _projected(points: Floats) -> Floats:
    """In perspective, with a nearness that varies linearly across a triangle's picture."""
    nearness = 1 / (_DISTANCE - points[:, 2:])
    return np.hstack([points[:, :2] * nearness * _DISTANCE, nearness])


def _lit(triangles: Floats) -> Greys:
    """Each side of a face is lit alike, since files wind their faces any way."""
    crosses = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals = unit(np.asarray(crosses * 1e6))  # a tiny face's normal would be taken for zero
    facing = np.einsum("ij,ij->i", normals, _EYE - triangles[:, 0])
    return np.asarray(135 + 85 * np.sign(facing) * (normals @ _LIGHT), dtype=np.uint8)


def _creases(nearness: Floats) -> Floats:
    """A factor that darkens steps in depth. Parallel faces have one grey, and would merge without it."""
    padded = np.pad(nearness, 1)
    bend = np.abs(padded[2:, 1:-1] + padded[:-2, 1:-1] + padded[1:-1, 2:] + padded[1:-1, :-2] - 4 * nearness)
    return np.asarray(1 - np.minimum(bend * 600, 0.5))
