"""Builds the demo's six classes as meshes, each from a few convex parts."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from samekind.arrays import Doubles
from samekind.formats import Shape
from samekind.shapes.surface import surface_of

Corners = Doubles
"""A part is the convex hull of corners of shape (corners, 3), with z pointing up."""

_ANGLES = np.arange(12) * np.pi / 6
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(12)])


def _extrude(depth: float, *outline: tuple[float, float], y: float = 0) -> Corners:
    """Extrude an outline in x and z to this depth, centred on `y`."""
    return np.array([(x, y + side * depth / 2, z) for x, z in outline for side in (-1, 1)])


def _box(left: float, bottom: float, right: float, top: float, depth: float, y: float = 0) -> Corners:
    return _extrude(depth, (left, bottom), (right, bottom), (right, top), (left, top), y=y)


def _revolve(*profile: tuple[float, float]) -> Corners:
    """Revolve a profile of (radius, height) pairs about the z axis."""
    return np.vstack([radius * _CIRCLE + (0, 0, z) for radius, z in profile])


def _ellipsoid(centre: tuple[float, float, float], *radii: float) -> Corners:
    return np.asarray(_revolve(*_CIRCLE[:, :2].tolist()) * radii + centre)


_THINGS: dict[str, list[Corners]] = {
    "boat": [
        np.vstack([_box(-0.8, 0.35, 0.5, 0.36, 0.6), _extrude(0.02, (1, 0.4), (0.55, 0), (-0.65, 0))]),
        _revolve((0.025, 0.3), (0.025, 1.8)),
        _extrude(0.02, (-0.07, 1.75), (-0.07, 0.5), (-0.75, 0.5)),
        _extrude(0.02, (0.07, 1.5), (0.07, 0.5), (0.75, 0.5)),
    ],
    "car": [
        _box(-0.95, 0.15, 0.95, 0.48, 0.8),
        _extrude(0.72, (-0.65, 0.48), (-0.4, 0.8), (0.2, 0.8), (0.5, 0.48)),
        *(
            _revolve((0.2, -0.07), (0.2, 0.07))[:, [0, 2, 1]] + (x, y, 0.2)
            for x in (-0.55, 0.55)
            for y in (-0.4, 0.4)
        ),
    ],
    "fish": [
        _ellipsoid((-0.15, 0, 0), 0.75, 0.17, 0.36),
        _extrude(0.03, (0.45, 0), (0.95, 0.4), (0.95, -0.4)),
        _extrude(0.03, (-0.35, 0.3), (0.1, 0.58), (0.2, 0.25)),
        _ellipsoid((-0.62, 0, 0.08), 0.05, 0.16, 0.05),
    ],
    "flower": [
        _revolve((0.03, 0), (0.03, 1.3)),
        _ellipsoid((0.26, 0, 0.45), 0.25, 0.1, 0.03),
        *(_ellipsoid((0.34 * x, 0.34 * y, 1.3), 0.2, 0.2, 0.04) for x, y, _ in _CIRCLE[::2]),
        _ellipsoid((0, 0, 1.33), 0.17, 0.17, 0.1),
    ],
    "house": [
        _box(-0.65, 0, 0.65, 0.9, 1.3),
        _extrude(1.45, (-0.8, 0.9), (0, 1.6), (0.8, 0.9)),
        _box(0.3, 1, 0.5, 1.6, 0.2),
        _box(-0.45, 0, -0.1, 0.6, 1.36),
        _box(0.12, 0.35, 0.45, 0.68, 1.36),
    ],
    "tree": [
        _revolve((0.1, 0), (0.1, 0.5)),
        _revolve((0.7, 0.35), (0, 1.15)),
        _revolve((0.55, 0.8), (0, 1.55)),
        _revolve((0.38, 1.25), (0, 1.9)),
    ],
}


def build(thing: str, random: Generator) -> Shape:
    """Build a mesh of one of the six classes, with random proportions, heading, unit and position.

    >>> build("house", np.random.default_rng(0)).faces.shape
    (56, 3)
    """
    parts = [part + random.normal(0, 0.015, 3) for part in _THINGS[thing]]
    starts = np.cumsum([0, *map(len, parts)])
    faces = np.vstack(
        [ConvexHull(part).simplices + start for part, start in zip(parts, starts, strict=False)]
    )
    heading = Rotation.from_euler("z", random.uniform(0, 2 * np.pi))
    vertices = heading.apply(np.vstack(parts) * random.uniform(0.8, 1.2, 3)) + random.normal(size=3)
    return Shape(vertices * random.choice([1, 25.4, 1000]), faces.astype(np.int64))


def write_mesh(path: Path, mesh: Shape) -> None:
    """Write the mesh as an OBJ file."""
    assert mesh.faces is not None
    with path.open("w", encoding="ascii") as file:
        np.savetxt(file, mesh.vertices, "v %g %g %g")
        np.savetxt(file, mesh.faces + 1, "f %d %d %d")


def write_scan(path: Path, mesh: Shape) -> None:
    """Write points of the mesh's surface, with a little noise, as an XYZ file."""
    points = surface_of(mesh).points[::2]
    np.savetxt(path, points + np.random.default_rng(0).normal(0, 0.003, points.shape), "%.4f")
