"""A mesh or a cloud, of any size and position, as evenly spread points with normals."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import Delaunay, KDTree

from samekind.arrays import Doubles, Floats, Ints, blocks, unit
from samekind.formats import Shape
from samekind.shapes.strays import before_the_gap, without_halo

POINTS = 4096

_PLASTIC_NUMBER = 1.324717957244746  # its powers step through a square most evenly
_NEIGHBOURS = 10
_VOXELS = 80
_LONGEST_EDGE = 2.4
"""Of the usual distance from a point to the last of its neighbours."""

_PROBES = 100_000

_FARTHEST_VERTEX = 3.0
"""A face that reaches farther is not drawn: it would pass the camera."""


@dataclass(frozen=True)
class Surface:
    """Centred on the mean of `points`, with the farthest of them at distance 1."""

    points: Floats
    """(n, 3), with n at most POINTS."""
    normals: Floats
    """(n, 3), unit length, pointing either way."""
    vertices: Floats
    faces: Ints
    """What is drawn: a mesh's own triangles, or a skin stretched over a cloud."""

    def turned(self, rotation: Floats) -> "Surface":
        """The rows of `rotation` become the x, y and z axes."""
        points, normals, vertices = (rows @ rotation.T for rows in (self.points, self.normals, self.vertices))
        return Surface(points, normals, vertices, self.faces)


def surface_of(shape: Shape) -> Surface:
    return _of_cloud(shape.vertices) if shape.faces is None else _of_mesh(shape.vertices, shape.faces)


def _of_mesh(vertices: Doubles, faces: Ints) -> Surface:
    def crosses(chosen: Ints) -> Doubles:
        first, second, third = (vertices[corner] for corner in chosen.T)
        return np.cross(second - first, third - first)

    areas = np.concatenate([np.linalg.norm(crosses(faces[b]), axis=1) for b in blocks(len(faces), 64)])
    steps = np.arange(POINTS) + 0.5
    chosen = np.searchsorted(areas.cumsum(), steps / POINTS * areas.sum())
    shares = steps[:, None] / _PLASTIC_NUMBER ** np.array([1, 2]) % 1
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    corners = vertices[faces[chosen]]
    points = corners[:, 0] + np.einsum("ij,ijk->ik", shares, corners[:, 1:] - corners[:, :1])
    kept = before_the_gap(points, points)
    points, chosen = points[kept], chosen[kept]
    centre, radius = _bounds(points)
    # Scale before rounding to single precision, which cannot hold survey coordinates.
    scaled = (vertices - centre) / radius
    near = np.linalg.norm(scaled, axis=1) < _FARTHEST_VERTEX
    scaled[~near] = 0
    return Surface(
        ((points - centre) / radius).astype(np.float32),
        (crosses(faces[chosen]) / areas[chosen, None]).astype(np.float32),
        scaled.astype(np.float32),
        faces[near[faces].all(axis=1)],
    )


def _of_cloud(vertices: Doubles) -> Surface:
    sample = np.random.default_rng(0).choice(vertices, min(len(vertices), _PROBES), replace=False)
    # Scanners write every point that they missed as the same one, which may be most of the cloud.
    probes = np.unique(sample, axis=0)
    near = probes[before_the_gap(probes, probes)]
    cloud = vertices[before_the_gap(vertices, probes) & without_halo(vertices, near)]
    cloud = _thinned(cloud) if len(cloud) > POINTS else np.unique(cloud, axis=0)
    centre, radius = _bounds(cloud)
    cloud = (cloud - centre) / radius
    distances, neighbours = KDTree(cloud).query(cloud, min(_NEIGHBOURS, len(cloud)))
    around = cloud[neighbours] - cloud[neighbours].mean(axis=1, keepdims=True)
    normals = np.linalg.eigh(around.transpose(0, 2, 1) @ around)[1][:, :, 0]
    points = cloud.astype(np.float32)
    return Surface(points, unit(normals), points, _skin(cloud, _LONGEST_EDGE * np.median(distances[:, -1])))


def _skin(cloud: Doubles, longest_edge: float) -> Ints:
    """The Delaunay triangles with short edges. An image encoder knows a skin far better than loose dots."""
    if len(cloud) <= 4:
        return np.array(list(combinations(range(len(cloud)), 3)), dtype=np.int64).reshape(-1, 3)
    # Jitter of our own: flat parts and grids are degenerate, and Qhull's would change with the file's unit.
    cells = Delaunay(cloud + np.random.default_rng(0).normal(0, 1e-4, cloud.shape))
    faces = cells.simplices[:, [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]]
    corners = cloud[faces]
    short = np.linalg.norm(corners - np.roll(corners, 1, axis=2), axis=3).max(axis=2) <= longest_edge
    solid = np.append(short.all(axis=1), False)  # the last stands for the outside, which Qhull calls -1
    hidden = solid[:-1, None] & solid[cells.neighbors]
    once = cells.neighbors < np.arange(len(faces))[:, None]
    return np.asarray(faces[short & once & ~hidden], dtype=np.int64)


def _thinned(cloud: Doubles) -> Doubles:
    """The means of at most POINTS voxels. Neither the points' order nor their uneven density matters."""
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


def _bounds(points: Doubles) -> tuple[Doubles, float]:
    centre = points.mean(axis=0)
    return centre, float(np.linalg.norm(points - centre, axis=1).max())
