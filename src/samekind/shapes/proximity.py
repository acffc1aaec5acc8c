"""Probes on a normalised shape, and how far such probes lie from another. Lengths are in radii."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from samekind.arrays import Bools, Doubles, Floats, Ints
from samekind.shapes.chord_error import chord_errors
from samekind.shapes.moments import Normalised, areas_and_normals, drawn_by_area, triangles

ROUNDING = 1e-3
"""Two copies of a flat face may lie this far apart, as in a text file with few decimals."""

_PROBES = 600
"""A mesh gets this many probes by area, and as many by face, which find small holes and other details."""
_CHORD_ERRORS = 2.0
"""A curved face's tolerance is this many times its estimated chord error."""
_LARGEST_TOLERANCE = 0.06
_NARROWEST_FACE = 2e-4
"""A narrower face gets no probe, since rounding may have turned its normal."""
_LEAST_COSINE = 0.75
"""A probe lies on a face only if their normals agree this well. So a hole's wall is not on a thin sheet."""
_FARTHEST = 24
_MOST_PAIRS = 200_000
_MOST_POINTS = 200_000


@dataclass(frozen=True)
class Probes:
    """Points on a shape, each with its normal and the distance by which another copy may miss it."""

    points: Doubles
    normals: Doubles
    tolerances: Doubles

    def __getitem__(self, chosen: slice | Ints | Bools) -> "Probes":
        return Probes(self.points[chosen], self.normals[chosen], self.tolerances[chosen])


class Contacts(NamedTuple):
    """For each probe, the nearest face of a shape. The distance is infinite if none is within reach."""

    distances: Doubles
    offsets: Doubles
    """This is the signed distance of the probe from the face's plane, along `normals`."""
    normals: Doubles
    tolerances: Doubles
    """This is the probe's tolerance or the face's, whichever is larger."""

    @property
    def missed(self) -> Bools:
        return self.distances > self.tolerances


class IndexedMesh:
    """A mesh with its probes, and with its faces in a k-d tree for each order of their size."""

    def __init__(self, vertices: Floats, faces: Ints) -> None:
        self._vertices, self._faces = vertices, faces
        self.centres, self.normals = np.empty((2, len(faces), 3), dtype=np.float32)
        areas, radii = np.empty((2, len(faces)), dtype=np.float32)
        block, far = slice(0, 0), []
        for corners in triangles(vertices, faces):
            block = slice(block.stop, block.stop + len(corners))
            areas[block], self.normals[block] = areas_and_normals(corners)
            self.centres[block] = centres = corners.mean(axis=1)
            radii[block] = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
            far.append(_farthest(corners.reshape(-1, 3)))
        self.farthest = _farthest(np.concatenate(far))
        errors = chord_errors(vertices, faces, areas, self.normals)
        self._tolerances = np.minimum(ROUNDING + _CHORD_ERRORS * errors, _LARGEST_TOLERANCE)
        self.largest_tolerance = float(self._tolerances.max())
        self.probes = self._probes(areas, np.flatnonzero(areas > _NARROWEST_FACE * radii))
        orders = np.ceil(np.log2(np.maximum(radii, ROUNDING)))
        groups = (np.flatnonzero((orders == order) & (areas > 0)) for order in np.unique(orders))
        self._trees = [
            (
                scipy.spatial.KDTree(self.centres[group], leafsize=32, balanced_tree=False),
                group,
                float(radii[group].max()),
            )
            for group in groups
            if len(group)
        ]

    def contacts(self, probes: Probes, reach: float, overhang: float) -> Contacts:
        """Find the nearest face within `reach` of each probe, among those that are about parallel to it.

        Each face counts as wider by `overhang`, since a flat face ends where a curved one begins.
        """
        distances, offsets = np.full(len(probes.points), np.inf), np.zeros(len(probes.points))
        nearest = np.zeros(len(probes.points), dtype=np.int64)
        for rows, faces in self._nearby(probes.points, reach + overhang):
            normals = self.normals[faces]
            heights = np.einsum("ij,ij->i", probes.points[rows] - self.centres[faces], normals)
            cosines = np.einsum("ij,ij->i", probes.normals[rows], normals)
            kept = (np.abs(heights) <= reach) & (np.abs(cosines) >= _LEAST_COSINE)
            rows, faces, heights = rows[kept], faces[kept], heights[kept]
            gaps = np.hypot(heights, (self._beyond_edges(probes.points[rows], faces) - overhang).clip(0))
            np.minimum.at(distances, rows, np.where(gaps <= reach, gaps, np.inf))
            best = gaps == distances[rows]
            nearest[rows[best]], offsets[rows[best]] = faces[best], heights[best]
        tolerances = np.maximum(probes.tolerances, self._tolerances[nearest])
        return Contacts(distances, offsets, self.normals[nearest].astype(np.float64), tolerances)

    def _nearby(self, points: Doubles, reach: float) -> Iterator[tuple[Ints, Ints]]:
        """Yield, in batches of bounded size, the pairs of a point and a face that may be within reach."""
        whole = scipy.spatial.KDTree(points)
        for tree, faces, radius in self._trees:
            count = len(points) * len(faces)
            if count > _MOST_PAIRS:
                count = whole.count_neighbors(tree, radius + reach)
            batches = min(len(points), 1 + count // _MOST_PAIRS)
            for start in range(batches):
                some = whole if batches == 1 else scipy.spatial.KDTree(points[start::batches])
                pairs = some.sparse_distance_matrix(tree, radius + reach, output_type="ndarray")
                if len(pairs):
                    yield start + batches * pairs["i"], faces[pairs["j"]]

    def _beyond_edges(self, points: Doubles, faces: Ints) -> Doubles:
        """How far each point lies outside its face, within the face's plane."""
        spokes = points[:, None].astype(np.float32) - self._vertices[self._faces[faces]]
        edges = spokes - np.roll(spokes, -1, axis=1)
        normals = self.normals[faces]
        is_inside = (np.einsum("ijk,ik->ij", np.cross(edges, spokes), normals) >= 0).all(axis=1)
        lengths = np.maximum(np.einsum("ijk,ijk->ij", edges, edges), 1e-30)
        along = (np.einsum("ijk,ijk->ij", spokes, edges) / lengths).clip(0, 1)
        away = spokes - along[..., None] * edges
        squared = np.einsum("ijk,ijk->ij", away, away).min(axis=1)
        in_plane = squared - np.einsum("ij,ij->i", spokes[:, 0], normals) ** 2
        return np.where(is_inside, 0, np.sqrt(in_plane.clip(0)))

    def _probes(self, areas: Floats, wide: Ints) -> Probes:
        """Probes on the `wide` faces, in random order: some drawn by area, and some at faces' centres."""
        random = np.random.default_rng(0)
        wide = wide if len(wide) else np.flatnonzero(areas > 0)
        by_area = wide[drawn_by_area(areas[wide], _PROBES)]
        by_face = random.choice(wide, min(len(wide), _PROBES), replace=False)
        weights = random.dirichlet(np.ones(3), _PROBES)
        anywhere = np.einsum("ij,ijk->ik", weights, self._vertices[self._faces[by_area]])
        faces = np.concatenate([by_area, by_face])
        points = np.vstack([anywhere, self.centres[by_face]])
        probes = Probes(points, self.normals[faces].astype(np.float64), self._tolerances[faces])
        return probes[random.permutation(len(faces))]


class IndexedCloud:
    """A cloud with its probes. Each point stands for a tiny face that looks away from the centre."""

    largest_tolerance = ROUNDING

    def __init__(self, points: Floats) -> None:
        radii = np.sqrt(np.einsum("ij,ij->i", points, points))
        probed = np.ones(len(points), dtype=bool)
        if len(points) > _MOST_POINTS:  # the outermost are the same points in any pose and order
            outermost = radii >= np.partition(radii, -_MOST_POINTS)[-_MOST_POINTS]
            points, radii = points[outermost], radii[outermost]
            probed = radii >= np.median(radii)
        self.centres = points
        self.farthest = _farthest(points.astype(np.float64))
        self.normals = points / np.maximum(radii, ROUNDING)[:, None]
        self._tree = scipy.spatial.KDTree(points)
        chosen = np.random.default_rng(0).permutation(np.flatnonzero(probed))[: 2 * _PROBES]
        self.probes = Probes(
            points[chosen].astype(np.float64),
            self.normals[chosen].astype(np.float64),
            np.full(len(chosen), ROUNDING),
        )

    def contacts(self, probes: Probes, reach: float, overhang: float) -> Contacts:
        """Find the nearest point within `reach` of each probe. A point has no plane, so the offsets are 0."""
        distances = self._tree.query(probes.points, distance_upper_bound=reach)[0]
        return Contacts(distances, np.zeros(len(distances)), probes.normals, probes.tolerances)


def _farthest(points: Doubles) -> Doubles:
    """A few of the points that lie farthest from the centre, the farthest first."""
    return points[np.argsort(-np.einsum("ij,ij->i", points, points))[:_FARTHEST]]


Indexed = IndexedMesh | IndexedCloud


def indexed(shape: Normalised) -> Indexed:
    """The shape with its probes, and ready to be probed."""
    return IndexedCloud(shape.vertices) if shape.faces is None else IndexedMesh(shape.vertices, shape.faces)
