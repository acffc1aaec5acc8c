"""The extents of a tight box around a shape, whichever way its file has turned it."""

import numpy as np
import scipy

from samekind.arrays import Doubles, Floats, blocks
from samekind.shapes.moments import CELLS_OF_A_FACE, Normalised, areas_and_normals, drawn_by_area, triangles

_MOST_HULL_POINTS = 10_000
_MOST_OUTLINE_POINTS = 1000
_SEARCH_DIRECTIONS = np.random.default_rng(0).normal(size=(96, 3))
_SAMPLED_NORMALS = 256
_DIRECTIONS = 6
"""This many of the commonest normals are tried as an axis, of the faces and again of the convex hull."""
_LEAST_FLAT_SHARE = 0.04
"""A direction that less of the surface faces is passed over, since the sample could show it by chance."""
_PARALLEL = 0.99995
"""Two directions are the same if their cosine is above this, which is 0.6 degrees."""
_ALIGNMENT_DISCOUNT = 0.4
"""A box's volume counts this much less if every face is parallel to one of its sides.

The very smallest box around an L lies across it, and nobody would measure a bracket in that way.
"""
_THINNEST = 1e-4
"""This is added to each side, in radii, so that the boxes around a flat shape still differ in volume."""


def box_extents(shape: Normalised) -> Doubles:
    """The three sides of a small box around the shape, largest first, in the units of its file."""
    points, normals = shape.vertices, np.zeros((1, 3))  # a cloud has no face to align
    if shape.faces is not None:
        areas = np.concatenate([areas_and_normals(one)[0] for one in triangles(points, shape.faces)])
        is_used = np.zeros(len(points), dtype=bool)
        is_used[shape.faces[areas > 0]] = True  # exporters leave faces without area, often at the origin
        drawn = shape.faces[drawn_by_area(areas, _SAMPLED_NORMALS)]
        normals = areas_and_normals(points[drawn].astype(np.float64))[1]
        points = points if is_used.all() else points[is_used]
    outline, resting = _convex_hull(_outermost(points, shape.variances, _MOST_HULL_POINTS))
    outline = _outermost(outline.astype(np.float32), shape.variances, _MOST_OUTLINE_POINTS)
    flats = _commonest(normals, np.full(len(normals), 1 / len(normals)), _LEAST_FLAT_SHARE)
    best = _best_frame(outline, np.vstack([flats, resting, np.eye(3)]), flats, normals)
    best = _best_frame(outline, best, flats, normals)  # turning about its other axes may tighten it
    ends = []
    for block in blocks(len(points), CELLS_OF_A_FACE):
        along = best @ points[block].T
        ends += [along.min(axis=1), along.max(axis=1)]
    return np.asarray(np.sort(np.ptp(ends, axis=0))[::-1] * shape.radius)


def _outermost(points: Floats, variances: Doubles, most: int) -> Doubles:
    """The points or, if they are more than `most`, those that lie farthest out in some directions."""
    if len(points) <= most:
        return points.astype(np.float64)
    directions = (_SEARCH_DIRECTIONS / np.sqrt(variances + _THINNEST**2)).astype(np.float32)

    def extremes(some: Floats) -> Floats:
        along = directions @ some.T
        return np.asarray(some[np.union1d(along.argmin(axis=1), along.argmax(axis=1))])

    found = [extremes(points[block]) for block in blocks(len(points), CELLS_OF_A_FACE)]
    return extremes(np.concatenate(found)).astype(np.float64)


def _convex_hull(points: Doubles) -> tuple[Doubles, Doubles]:
    """The vertices of the points' convex hull, and the normals of its largest sides."""
    points = np.unique(points, axis=0)
    hull = _hull_of(points)
    areas = areas_and_normals(hull.points[hull.simplices])[0]
    largest = np.argsort(areas)[-_SAMPLED_NORMALS:]
    return hull.points[hull.vertices], _commonest(hull.equations[largest, :3], areas[largest], 0)


def _hull_of(points: Doubles) -> "scipy.spatial.ConvexHull":
    """The convex hull in two or three dimensions, of points that may all lie in a plane or on a line."""
    simplex = points.mean(axis=0) + 1e-7 * np.vstack([np.eye(points.shape[1]), -np.ones(points.shape[1])])
    return scipy.spatial.ConvexHull(np.vstack([points, simplex]), qhull_options="QJ")


def _commonest(normals: Doubles, weights: Doubles, least: float) -> Doubles:
    """Up to `_DIRECTIONS` distinct directions of these unit normals, whose summed weights exceed `least`."""
    parallel = np.abs(normals @ normals.T) > _PARALLEL
    totals = parallel @ weights
    chosen: list[int] = []
    while totals.max() > least and len(chosen) < _DIRECTIONS:
        chosen.append(int(totals.argmax()))
        totals[parallel[chosen[-1]]] = 0
    return normals[chosen]


def _best_frame(outline: Doubles, axes: Doubles, flats: Doubles, normals: Doubles) -> Doubles:
    """The three axes, as rows, of the best box that has one of `axes`.

    About that axis, a side lies along an edge of the outline's shadow, as in the method of rotating calipers,
    or along one of the `flats`.
    """
    is_repeated = np.triu(np.abs(axes @ axes.T) > 1 - 1e-9, 1).any(axis=0)
    frames = []
    for axis in axes[~is_repeated]:
        plane = np.linalg.svd(axis[None])[2][1:]
        sides = np.vstack([_hull_of(outline @ plane.T).equations[:, :2], flats @ plane.T])
        angles = np.unique(np.round(np.arctan2(sides[:, 1], sides[:, 0]) % (np.pi / 2), 6))
        cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
        second, third = cos * plane[0] + sin * plane[1], cos * plane[1] - sin * plane[0]
        frames.append(np.stack([np.broadcast_to(axis, second.shape), second, third], axis=1))
    candidates = np.concatenate(frames)
    costs = []
    for block in blocks(len(candidates), 3 * (len(outline) + len(normals))):
        rows = candidates[block].reshape(-1, 3)
        volumes = (np.ptp(rows @ outline.T, axis=1) + _THINNEST).reshape(-1, 3).prod(axis=1)
        aligned = (np.abs(rows @ normals.T) > _PARALLEL).mean(axis=1).reshape(-1, 3).sum(axis=1)
        costs.append(volumes * (1 - _ALIGNMENT_DISCOUNT * aligned))
    return np.asarray(candidates[np.concatenate(costs).argmin()])
