"""The `upright` descriptor, which holds what views do not show: proportions, the inside and the underside."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from samekind.arrays import Floats, unit
from samekind.shapes.histograms import fit_to_cube, orientation_channels, soft_histogram
from samekind.shapes.surface import Surface

GEOMETRY_WIDTH = 432 + 160 + 144 + 200 + 125  # the sizes of the five histograms of `describe`

_PAIRS = 8192
_MAX_PATCH_POINTS = 1024
_PATCH_SHARE = 1 / 32  # of the sampled points, in each patch


def describe(surface: Surface) -> Floats:
    """The descriptor of an upright surface, a unit vector of `GEOMETRY_WIDTH` numbers.

    It joins five weighted histograms: of positions and normals in true proportions, of the same in the
    stretched bounding box, of cylindrical coordinates, of point pairs, and of local shape.
    """
    points, normals = surface.points, surface.normals
    in_cube, sides = fit_to_cube(points)
    orientations = orientation_channels(normals)
    histograms = [
        (1.5, _mirror_invariant(soft_histogram(in_cube * sides, (6, 6, 6), orientations))),
        (1.0, _mirror_invariant(soft_histogram(in_cube, (4, 4, 5), orientations))),
        (1.0, _cylindrical_histogram(in_cube, unit(in_cube[:, :2] * sides[:2]), normals)),
        (2.0, _point_pair_histogram(points, normals)),
        (1.0, _local_shape_histogram(points, in_cube[:, 2])),
    ]
    return unit(np.concatenate([weight * unit(shares.ravel()) for weight, shares in histograms]))


def _mirror_invariant(shares: Floats) -> Floats:
    """Add a histogram to its mirror image along x and keep one half, so that handedness does not matter."""
    return (shares + shares[::-1])[: len(shares) // 2]


def _cylindrical_histogram(in_cube: Floats, outward: Floats, normals: Floats) -> Floats:
    """A histogram of distance from the z axis, height, and how far the normal points outward.

    A rotation about the z axis hardly changes it.
    """
    distances = np.linalg.norm(in_cube[:, :2], axis=1) / 2**0.5
    heights = (in_cube[:, 2] + 1) / 2
    return soft_histogram(_signed_columns(distances, heights, _abs_dot(normals[:, :2], outward)), (6, 8, 3))


def _point_pair_histogram(points: Floats, normals: Floats) -> Floats:
    """A histogram of point pair features, which no rotation changes.

    They are a pair's distance, the angle between its normals, and their angles to the line between the
    points.
    """
    first, second = np.random.default_rng(0).integers(len(points), size=(2, _PAIRS))
    lines = points[first] - points[second]
    distances = np.linalg.norm(lines, axis=1) / 2
    lines = unit(lines)
    to_line = (_abs_dot(normals[first], lines) + _abs_dot(normals[second], lines)) / 2
    to_each_other = _abs_dot(normals[first], normals[second])
    return soft_histogram(_signed_columns(distances, to_each_other, to_line), (10, 4, 5))


def _local_shape_histogram(points: Floats, heights: Floats) -> Floats:
    """A histogram of local PCA ratios by height, which tell whether a patch is a rod, a sheet or a lump."""
    step = math.ceil(len(points) / _MAX_PATCH_POINTS)
    sample = points[::step]
    size = max(3, round(_PATCH_SHARE * len(points) / step))
    patches = sample[scipy.spatial.KDTree(sample).query(sample[::2], min(size, len(sample)))[1]]
    patches -= patches.mean(axis=1, keepdims=True)
    thickness, width, length = np.sqrt(np.linalg.eigvalsh(patches.mT @ patches).clip(1e-12)).T
    columns = _signed_columns(thickness / length, width / length, (heights[:: 2 * step] + 1) / 2)
    return soft_histogram(columns, (5, 5, 5))


def _abs_dot(first: Floats, second: Floats) -> Floats:
    """The absolute dot product of each pair of rows, which ignores the sign of a normal."""
    return np.asarray(np.abs(np.einsum("ij,ij->i", first, second)))


def _signed_columns(*shares: NDArray[np.floating]) -> Floats:
    """Stack values from 0 to 1 as columns from -1 to 1, the range that `soft_histogram` takes."""
    return np.asarray(2 * np.column_stack(shares) - 1)
