"""What a 3D file holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Shape:
    """A triangle mesh or a point cloud, in the file's own coordinates and order, with all parts in place."""

    vertices: NDArray[np.float64]
    """(V, 3). Those that `read_shape` returns are finite."""

    faces: NDArray[np.int64] | None = None
    """(F, 3) rows of `vertices`, or None for a point cloud."""
