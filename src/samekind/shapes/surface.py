"""Samples a mesh or a point cloud, of any size and position, as evenly spread points with normals."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from samekind.arrays import Doubles, Floats, Ints, blocks, unit
from samekind.formats import Shape
from samekind.shapes.outliers import cluster_inliers, radial_inliers

POINTS = 4096

_PLASTIC_NUMBER = 1.324717957244746  # it generates the R2 low-discrepancy sequence
_NEIGHBOURS = 10
_VOXELS = 80
_LONGEST_EDGE = 2.4
"""A cloud's triangles have no edge longer than this many median distances to the tenth nearest point."""

_MAX_OUTLIER_SAMPLE = 100_000

_FARTHEST_VERTEX = 3.0
"""A face that reaches beyond this many radii is not drawn, since it could pass the camera."""


@dataclass(frozen=True)
class Surface:
    """A shape without its outliers, centred on the mean of `points`, with the farthest at distance 1."""

    points: Floats
    """The sampled points have the shape (n, 3), where n is at most POINTS."""
    normals: Floats
    """Each point has a unit normal, which may point in or out."""
    vertices: Floats
    faces: Ints
    """These triangles of `vertices` are rendered: a mesh's own, or those reconstructed from a cloud."""
    radius: float = 1.0
    """The length that is 1 here: in millimetres if the file states its unit, and otherwise in that unit."""

    def rotated(self, rotation: Floats) -> "Surface":
        """The surface in the frame whose x, y and z axes are the rows of `rotation`."""
        inverse = rotation.T
        points, normals, vertices = self.points @ inverse, self.normals @ inverse, self.vertices @ inverse
        return replace(self, points=points, normals=normals, vertices=vertices)

    def thinned(self, count: int) -> "Surface":
        """The surface with at most `count` of its points, taken at even steps."""
        step = math.ceil(len(self.points) / count)
        return replace(self, points=self.points[::step], normals=self.normals[::step])


def surface_of(shape: Shape) -> Surface:
    """The shape's normalised surface, in the orientation that its file has."""
    surface = _of_cloud(shape.vertices) if shape.faces is None else _of_mesh(shape.vertices, shape.faces)
    return replace(surface, radius=surface.radius * (shape.millimetres_per_unit or 1))


def edge_crosses(corners: NDArray[Any]) -> NDArray[Any]:
    """The cross product of two edges of each triangle, which is normal to it and twice its area long.

    Shapes: (triangles, 3, 3) -> (triangles, 3).
    """
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def face_normals(corners: NDArray[Any]) -> Floats:
    """The unit normal of each triangle. Shapes: (triangles, 3, 3) -> (triangles, 3)."""
    return unit(edge_crosses(corners) * 1e6)  # unscaled, a tiny face's normal would be taken for zero


def _of_mesh(vertices: Doubles, faces: Ints) -> Surface:
    """Sample POINTS points from a mesh, evenly by area and without randomness."""
    crosses = (edge_crosses(vertices[faces[block]]) for block in blocks(len(faces), 64))
    areas = np.concatenate([np.linalg.norm(cross, axis=1) for cross in crosses])
    steps = np.arange(POINTS) + 0.5
    chosen = np.searchsorted(areas.cumsum(), steps / POINTS * areas.sum())
    barycentric = steps[:, None] / _PLASTIC_NUMBER ** np.array([1, 2]) % 1
    barycentric = np.where(barycentric.sum(axis=1, keepdims=True) > 1, 1 - barycentric, barycentric)
    corners = vertices[faces[chosen]]
    points = corners[:, 0] + np.einsum("ij,ijk->ik", barycentric, corners[:, 1:] - corners[:, :1])
    kept = radial_inliers(points, points)
    points, chosen = points[kept], chosen[kept]
    centre, radius = _centre_and_radius(points)
    # Scale before rounding to single precision, which cannot hold survey coordinates.
    scaled = (vertices - centre) / radius
    near = np.linalg.norm(scaled, axis=1) < _FARTHEST_VERTEX
    scaled[~near] = 0
    return Surface(
        ((points - centre) / radius).astype(np.float32),
        (edge_crosses(corners[kept]) / areas[chosen, None]).astype(np.float32),
        scaled.astype(np.float32),
        faces[near[faces].all(axis=1)],
        radius,
    )


def _of_cloud(vertices: Doubles) -> Surface:
    """Downsample a cloud, estimate its normals by local PCA, and triangulate it."""
    sample = np.random.default_rng(0).choice(vertices, min(len(vertices), _MAX_OUTLIER_SAMPLE), replace=False)
    # Scanners write every point that they missed as the same one, which may be most of the cloud.
    distinct = np.unique(sample, axis=0)
    near = distinct[radial_inliers(distinct, distinct)]
    cloud = vertices[radial_inliers(vertices, distinct) & cluster_inliers(vertices, near)]
    cloud = _voxel_downsample(cloud) if len(cloud) > POINTS else np.unique(cloud, axis=0)
    centre, radius = _centre_and_radius(cloud)
    cloud = (cloud - centre) / radius
    distances, neighbours = scipy.spatial.KDTree(cloud).query(cloud, min(_NEIGHBOURS, len(cloud)))
    around = cloud[neighbours] - cloud[neighbours].mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(around.transpose(0, 2, 1) @ around)[1][:, :, 0]
    points = cloud.astype(np.float32)
    faces = _triangulate(cloud, _LONGEST_EDGE * np.median(distances[:, -1]))
    return Surface(points, unit(normals), points, faces, radius)


def _triangulate(cloud: Doubles, longest_edge: float) -> Ints:
    """The outer Delaunay triangles that have only short edges, much as in an alpha shape.

    An image encoder recognises a closed surface far better than loose dots.
    """
    if len(cloud) <= 4:
        return np.array(list(combinations(range(len(cloud)), 3)), dtype=np.int64).reshape(-1, 3)
    # Jitter of our own: flat parts and grids are degenerate, and Qhull's would change with the file's unit.
    cells = scipy.spatial.Delaunay(cloud + np.random.default_rng(0).normal(0, 1e-4, cloud.shape))
    faces = cells.simplices[:, [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]]
    corners = cloud[faces]
    short = np.linalg.norm(corners - np.roll(corners, 1, axis=2), axis=3).max(axis=2) <= longest_edge
    solid = np.append(short.all(axis=1), False)  # the last stands for the outside, which Qhull calls -1
    hidden = solid[:-1, None] & solid[cells.neighbors]
    once = cells.neighbors < np.arange(len(faces))[:, None]
    return np.asarray(faces[short & once & ~hidden], dtype=np.int64)


def _voxel_downsample(cloud: Doubles) -> Doubles:
    """The means of at most POINTS voxels, in which the points' order and uneven density do not matter."""
    low = cloud.min(axis=0)
    scale = (_VOXELS - 1) / (cloud.max(axis=0) - low).max()
    sums = np.zeros((4, _VOXELS**3))
    for block in blocks(len(cloud), 8):
        placed = (cloud[block] - low) * scale + 0.37  # off the voxels' walls, where rounding would decide
        voxels = np.ravel_multi_index(tuple(placed.astype(np.int64).T), (_VOXELS,) * 3)
        sums += [np.bincount(voxels, weights, _VOXELS**3) for weights in (*placed.T, None)]
    shuffled = np.random.default_rng(0).permutation(_VOXELS**3)
    chosen = shuffled[sums[3, shuffled] > 0][:POINTS]
    return np.asarray((sums[:3, chosen] / sums[3, chosen]).T)


def _centre_and_radius(points: Doubles) -> tuple[Doubles, float]:
    centre = points.mean(axis=0)
    return centre, float(np.linalg.norm(points - centre, axis=1).max())
