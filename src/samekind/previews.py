"""Previews of items for people: a thumbnail and, for a 3D item, a mesh to rotate."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL.Image import Image

from samekind.arrays import Floats, Ints
from samekind.formats import is_shape, kind_of, limiting_memory, read_image
from samekind.shapes import HEADINGS, read_upright, view
from samekind.shapes.simplifying import simplified
from samekind.shapes.surface import Surface

_MOST_FACES = 60_000
_PREVIEW_SIZE = 640


@dataclass(frozen=True)
class Mesh:
    """A 3D item as it is displayed: simplified, centred, with +z up and a radius of about 1.

    >>> triangle = Mesh(vertices=np.eye(3, dtype=np.float32), faces=np.array([[0, 1, 2]]))
    >>> triangle.vertices[triangle.faces].shape  # triangles, corners, coordinates
    (1, 3, 3)
    """

    vertices: Floats
    """Each row holds the x, y and z of one vertex."""
    faces: Ints
    """Each row holds the numbers of the three vertices of a triangle. A point cloud has no rows."""


@dataclass(frozen=True)
class Preview:
    """A large thumbnail of a file and, if the file is 3D, its mesh."""

    jpeg: bytes
    model: Mesh | None

    @classmethod
    @limiting_memory()
    def of(cls, path: Path) -> "Preview":
        """Make the preview of a file, which is read only once. Raises `UnreadableFile`."""
        if not is_shape(path):
            return cls(thumbnail(path, _PREVIEW_SIZE), None)
        surface = read_upright(path)
        return cls(_jpeg(view(surface, HEADINGS[0], _PREVIEW_SIZE)), _display_mesh(path, surface))


@limiting_memory()
def thumbnail(path: Path, size: int) -> bytes:
    """A JPEG of a picture or a 3D file, with no side longer than `size`. Raises `UnreadableFile`."""
    return _jpeg(view(read_upright(path), HEADINGS[0], size) if is_shape(path) else read_image(path, size))


@limiting_memory()
def mesh_of(path: Path) -> Mesh:
    """The mesh to display for a 3D file. Raises `UnreadableFile`."""
    return _display_mesh(path, read_upright(path))


def _display_mesh(path: Path, surface: Surface) -> Mesh:
    if kind_of(path) == "points" or not len(surface.faces):
        return Mesh(surface.points, np.empty((0, 3), dtype=np.int64))
    vertices, faces = simplified(surface, _MOST_FACES)
    return Mesh(vertices.astype(np.float32), faces)


def _jpeg(image: Image) -> bytes:
    image.info.clear()  # thumbnails end up in reports that are passed around
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
