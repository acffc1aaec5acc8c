"""Turns a mesh or a point cloud into rendered views and a geometry descriptor. Nothing here is trained.

`read_upright` samples the shape (`surface`) and puts it in a canonical pose (`pose`). Then `view` renders it
(`views`, `raster`), and `describe` computes its descriptor (`geometry`).
"""

from pathlib import Path

import numpy as np

from samekind.formats import UnreadableFile, read_shape
from samekind.shapes.geometry import GEOMETRY_WIDTH, describe
from samekind.shapes.pose import upright_rotation
from samekind.shapes.surface import Surface, surface_of
from samekind.shapes.views import HEADINGS, view

__all__ = ["GEOMETRY_WIDTH", "HEADINGS", "describe", "read_upright", "view"]


def read_upright(path: Path) -> Surface:
    """Read a 3D file as a surface in the unit ball, with +z up and its front toward -y.

    Raises `UnreadableFile`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "triangle.obj")
    ...     _ = path.write_text("v 0 0 0\\nv 90 0 0\\nv 0 90 0\\nf 1 2 3\\n")
    ...     surface = read_upright(path)
    >>> surface.points.shape
    (4096, 3)
    >>> view(surface, HEADINGS[0], size=64).size, describe(surface).shape
    ((64, 64), (1061,))
    """
    try:
        with np.errstate(all="raise", under="ignore"):
            surface = surface_of(read_shape(path))
    except FloatingPointError as error:
        raise UnreadableFile(
            "its coordinates are too large or too close together; export it again"
        ) from error
    return surface.rotated(upright_rotation(surface.points))
