"""Descriptors that do not depend on how a shape is turned, for parts, which have no natural up.

They are computed along the shape's own axes (`pose.own_axes`). The order and the directions of those are
arbitrary, so the values that reordering or flipping the axes would exchange are sorted.
"""

from functools import cache
from itertools import permutations, product

import numpy as np
import scipy

from samekind.arrays import Floats, Ints, unit
from samekind.shapes.histograms import orientation_channels, soft_histogram
from samekind.shapes.surface import Surface

_NODES = 6
_THINNEST = 0.005
"""An extent counts as at least this share of the longest, so that a flat shape has a thickness."""
_TURNS = (180, 90, 60, 40)
"""The rotations tested about each axis, in degrees. Hardly any but a round shape passes the last."""
_PROBES = 128
_TOLERANCE = 0.02
"""A point that lands this far from the surface, in radii, counts as a partial match."""
_SHARPNESS = 8
"""The share of matching points is raised to this power, which sets a symmetry apart from a near one."""
_LOG_SIZE_STEP = 0.25
_LOG_SIZES = np.arange(-4, 6.1, _LOG_SIZE_STEP)

LAYOUT_WIDTH = _NODES**3 * 4
SYMMETRY_WIDTH = 2 * 3 * (3 + len(_TURNS))
SIZE_WIDTH = 3 * len(_LOG_SIZES)


def _orbits() -> Ints:
    """For each cell of `layout`, a number that it shares with its images under a cube's symmetries."""
    cells = np.arange(LAYOUT_WIDTH).reshape(_NODES, _NODES, _NODES, 4)
    images = [
        cells.transpose(*order, 3)[::x, ::y, ::z][..., [*order, 3]].ravel()
        for order in permutations(range(3))
        for x, y, z in product((1, -1), repeat=3)
    ]
    return np.asarray(np.min(images, axis=0))


@cache
def _symmetries() -> Floats:
    """(3, 3 + turns, 3, 3): for each axis, its mirror, the two diagonal mirrors along it, and its turns."""
    by_axis = []
    for axis in range(3):
        own, first, second = np.roll(np.eye(3), -axis, axis=0)
        normals = unit(np.array([own, first + second, first - second]))
        mirrors = np.eye(3) - 2 * normals[:, :, None] * normals[:, None]
        turns = scipy.spatial.transform.Rotation.from_rotvec(np.outer(_TURNS, own), degrees=True)
        by_axis.append([*mirrors, *turns.as_matrix()])
    return np.array(by_axis, dtype=np.float32)


_ORBITS = _orbits()


def layout(aligned: Surface) -> Floats:
    """A histogram of the positions and normals of the surface once it is stretched to fill a cube.

    Proportions do not change it, so a profile has the same at any length.
    """
    points, extents = aligned.points, _extents(aligned)
    in_cube = (2 * points - points.min(axis=0) - points.max(axis=0)) / extents
    stretched = aligned.normals * extents  # its length is the factor by which a patch's area grows
    areas = np.linalg.norm(stretched, axis=1, keepdims=True)
    weights = orientation_channels(unit(stretched)) * areas
    shares = soft_histogram(in_cube, (_NODES, _NODES, _NODES), weights).ravel()
    return unit(shares[np.lexsort((shares, _ORBITS))])


def symmetry(aligned: Surface) -> Floats:
    """How nearly some reflections and rotations map the surface onto itself (Kazhdan et al., 2004)."""
    points, probes = aligned.points, aligned.thinned(_PROBES).points
    tree = scipy.spatial.KDTree(points)
    spacing = np.median(tree.query(probes, [min(5, len(points))])[0])
    moved = (probes @ _symmetries().mT).reshape(-1, 3)
    distances, nearest = tree.query(moved, distance_upper_bound=spacing + 3 * _TOLERANCE)
    nearest = nearest.clip(max=len(points) - 1)  # where there is none, the distance is infinite
    # The distance to the nearest point's tangent plane does not depend on the gaps between the points.
    to_plane = np.abs(((moved - points[nearest]) * aligned.normals[nearest]).sum(axis=1))
    errors = np.maximum(to_plane, distances - spacing).reshape(3, -1, len(probes))
    matches = np.exp(-((errors / _TOLERANCE) ** 2)).mean(axis=2) ** _SHARPNESS
    matches[:, 1:3].sort(axis=1)
    matches.sort(axis=0)
    return unit(np.concatenate([matches.ravel(), 1 - matches.ravel()]))


def size(aligned: Surface) -> Floats:
    """The logarithms of the three extents in order, each spread over Gaussian bins."""
    logs = np.log10(np.sort(_extents(aligned)).astype(float) * aligned.radius)
    steps = (logs.clip(_LOG_SIZES[0], _LOG_SIZES[-1])[:, None] - _LOG_SIZES) / _LOG_SIZE_STEP
    return unit(np.exp(-np.minimum(steps**2 / 2, 30)).ravel())


def _extents(aligned: Surface) -> Floats:
    extents = np.ptp(aligned.points, axis=0)
    return np.asarray(np.maximum(extents, _THINNEST * extents.max()))
