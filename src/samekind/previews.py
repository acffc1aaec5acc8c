"""What a person is shown of an item: a small picture, and of a 3D item a model to turn."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL.Image import Image

from samekind.arrays import Floats, Ints
from samekind.formats import holding_a_file, is_shape, kind_of, read_image
from samekind.shapes import HEADINGS, read_upright, view
from samekind.shapes.simplifying import simplified
from samekind.shapes.surface import Surface

_MOST_FACES = 60_000
_PREVIEW_SIZE = 640


@dataclass(frozen=True)
class Mesh:
    """Upright along z, centred, and with a radius of about 1."""

    vertices: Floats
    faces: Ints
    """(0, 3) for a point cloud."""


@dataclass(frozen=True)
class Preview:
    jpeg: bytes
    model: Mesh | None

    @classmethod
    @holding_a_file()
    def of(cls, path: Path) -> "Preview":
        if not is_shape(path):
            return cls(thumbnail(path, _PREVIEW_SIZE), None)
        surface = read_upright(path)
        return cls(_jpeg(view(surface, HEADINGS[0], _PREVIEW_SIZE)), _model(path, surface))


@holding_a_file()
def thumbnail(path: Path, size: int) -> bytes:
    """A JPEG with no side longer than `size`. Raises `UnreadableFile`."""
    return _jpeg(view(read_upright(path), HEADINGS[0], size) if is_shape(path) else read_image(path, size))


@holding_a_file()
def mesh_of(path: Path) -> Mesh:
    """Raises `UnreadableFile`."""
    return _model(path, read_upright(path))


def _model(path: Path, surface: Surface) -> Mesh:
    if kind_of(path) == "points" or not len(surface.faces):
        return Mesh(surface.points, np.empty((0, 3), dtype=np.int64))
    vertices, faces = simplified(surface, _MOST_FACES)
    return Mesh(vertices.astype(np.float32), faces)


def _jpeg(image: Image) -> bytes:
    image.info.clear()  # thumbnails end up in reports that are passed around
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
