"""From a mesh or a point cloud to views and a description of its geometry. Nothing here is trained."""

from pathlib import Path

import numpy as np

from samekind.formats import UnreadableFile, read_shape
from samekind.shapes.geometry import GEOMETRY_WIDTH, describe
from samekind.shapes.pose import upright
from samekind.shapes.surface import Surface, surface_of
from samekind.shapes.views import HEADINGS, view

__all__ = ["GEOMETRY_WIDTH", "HEADINGS", "describe", "read_upright", "view"]


def read_upright(path: Path) -> Surface:
    """The file's shape, standing on -z and facing -y. Raises `UnreadableFile`."""
    try:
        with np.errstate(all="raise", under="ignore"):
            surface = surface_of(read_shape(path))
    except FloatingPointError as error:
        raise UnreadableFile(
            "its coordinates are too large or too close together; export it again"
        ) from error
    return surface.turned(upright(surface.points))
