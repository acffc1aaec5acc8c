"""What views do not show of an upright surface: its proportions, its inside and its underside."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from samekind.arrays import Floats, unit
from samekind.shapes.histograms import boxed, histogram
from samekind.shapes.surface import Surface

GEOMETRY_WIDTH = 432 + 160 + 144 + 200 + 125

_PAIRS = 8192
_PROBES = 1024
_PATCH_SHARE = 1 / 32


def describe(surface: Surface) -> Floats:
    """Five weighted histograms side by side, at unit length."""
    points, normals = surface.points, surface.normals
    inside, sides = boxed(points)
    squarely = normals**4
    facing = np.column_stack([squarely, np.maximum(1 - squarely.sum(axis=1), 0)])
    histograms = [
        (1.5, _folded(histogram(inside * sides, (6, 6, 6), facing))),
        (1.0, _folded(histogram(inside, (4, 4, 5), facing))),
        (1.0, _around_the_upright(inside, unit(inside[:, :2] * sides[:2]), normals)),
        (2.0, _between_pairs(points, normals)),
        (1.0, _of_patches(points, inside[:, 2])),
    ]
    return unit(np.concatenate([weight * unit(shares.ravel()) for weight, shares in histograms]))


def _folded(shares: Floats) -> Floats:
    """A left-handed thing is of the same kind as its mirror image."""
    return (shares + shares[::-1])[: len(shares) // 2]


def _around_the_upright(inside: Floats, outward: Floats, normals: Floats) -> Floats:
    """Distance from the axis, height, and how far the surface faces outward. No heading changes them."""
    distances = np.linalg.norm(inside[:, :2], axis=1) / 2**0.5
    return histogram(
        _spread(distances, (inside[:, 2] + 1) / 2, _alignment(normals[:, :2], outward)), (6, 8, 3)
    )


def _between_pairs(points: Floats, normals: Floats) -> Floats:
    """Distance, and the angles of the normals to each other and to the line. No pose changes them."""
    first, second = np.random.default_rng(0).integers(len(points), size=(2, _PAIRS))
    lines = points[first] - points[second]
    distances, lines = np.linalg.norm(lines, axis=1) / 2, unit(lines)
    to_line = (_alignment(normals[first], lines) + _alignment(normals[second], lines)) / 2
    return histogram(_spread(distances, _alignment(normals[first], normals[second]), to_line), (10, 4, 5))


def _of_patches(points: Floats, heights: Floats) -> Floats:
    """At each height, whether a small patch is a rod, a sheet or a lump."""
    step = -(-len(points) // _PROBES)
    probes, size = points[::step], max(3, round(_PATCH_SHARE * len(points) / step))
    patches = probes[KDTree(probes).query(probes[::2], min(size, len(probes)))[1]]
    patches -= patches.mean(axis=1, keepdims=True)
    thickness, width, length = np.sqrt(np.linalg.eigvalsh(patches.mT @ patches).clip(1e-12)).T
    return histogram(_spread(thickness / length, width / length, (heights[:: 2 * step] + 1) / 2), (5, 5, 5))


def _alignment(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.abs(np.einsum("ij,ij->i", first, second)))


def _spread(*shares: NDArray[np.floating]) -> Floats:
    """Columns between 0 and 1, as a histogram wants them."""
    return np.asarray(2 * np.column_stack(shares) - 1)
