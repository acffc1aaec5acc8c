"""Estimates how far a mesh's flat faces may lie from the curved surface that they were cut from."""

import numpy as np
import scipy
from scipy import sparse

from samekind.arrays import Bools, Doubles, Floats, Ints

_COPLANAR = np.radians(0.1)
_SHARP = np.radians(40)
"""Faces that meet at a greater angle form a true edge. So an octagon is no circle, and a decagon may be."""
_TRIANGLE_FACTOR = 5.3
"""An equilateral triangle on a sphere has this many times the error that the formula for a strip gives."""
_PLANE_RATIO = 5
"""A polygon that is this many times wider than all that it bends into is a true plane between fillets."""
_SPREADING_STEPS = 4
"""An error spreads this many facets far, since the slivers around a cut would understate theirs."""
_MOST_FACES = 300_000
"""A finer mesh is taken to have no error, which spares the memory of finding its edges."""


def chord_errors(vertices: Floats, faces: Ints, areas: Floats, normals: Floats) -> Doubles:
    """Each face's chord error, which is 0 on a part that has no curved surface.

    Coplanar faces are joined into facets first, so that splitting them changes nothing. Facets of width w
    that meet at a small angle a lie up to w * a / 8 from the arc through their edges. A facet with only one
    such bend is taken to be truly flat.
    """
    if len(faces) > _MOST_FACES:
        return np.zeros(len(faces))
    pairs, lengths = _neighbours(vertices, faces, areas > 0)
    first, second = normals[pairs.T]
    angles = np.arcsin(np.linalg.norm(np.cross(first, second), axis=1).clip(0, 1))
    is_flat = angles < _COPLANAR
    graph = sparse.coo_array((np.ones(is_flat.sum()), pairs[is_flat].T), (len(faces), len(faces)))
    count, facet_of = scipy.sparse.csgraph.connected_components(graph, directed=False)
    is_bend = ~is_flat & (angles < _SHARP) & ((first * second).sum(axis=1) > 0)
    sides = np.sort(facet_of[pairs[is_bend]].astype(np.int64), axis=1)
    _, firsts, bend_of = np.unique(sides @ [count, 1], return_index=True, return_inverse=True)
    errors = _facet_errors(
        bends=sides[firsts],
        angles=angles[is_bend][firsts],
        lengths=np.bincount(bend_of, lengths[is_bend]).astype(np.float64),
        areas=np.bincount(facet_of, areas).astype(np.float64),
        is_polygon=np.bincount(facet_of) > 1,
    )
    return np.asarray(errors[facet_of])


def _facet_errors(
    bends: Ints, angles: Doubles, lengths: Doubles, areas: Doubles, is_polygon: Bools
) -> Doubles:
    """Each facet's chord error. A bend is a pair of facets, and has an angle and the length of their edge."""
    count = len(areas)
    neighbours = np.bincount(bends.ravel(), minlength=count)
    widths = areas[bends] / lengths[:, None]  # across the one bend
    breadths = areas[bends] / np.bincount(bends.ravel(), np.repeat(lengths, 2), count)[bends]  # across all
    is_wider = breadths > _PLANE_RATIO * breadths[:, ::-1]
    is_plane = (np.bincount(bends[~is_wider], minlength=count) == 0) & is_polygon
    is_curved = (neighbours > 1) & ~is_plane
    factors = np.where(neighbours > 2, _TRIANGLE_FACTOR, 1)[bends]
    of_sides = np.where(is_curved[bends], factors * widths * angles[:, None] / 8, 0)
    of_sides = np.minimum(of_sides, _PLANE_RATIO * factors * widths[:, ::-1] * angles[:, None] / 8)
    errors = np.zeros(count)
    for _ in range(_SPREADING_STEPS):
        np.maximum.at(errors, bends.ravel(), np.repeat(of_sides.max(axis=1), 2))
        errors[~is_curved] = 0
        of_sides = errors[bends]
    return errors


def _neighbours(vertices: Floats, faces: Ints, is_kept: Bools) -> tuple[Ints, Floats]:
    """The pairs of kept faces that share an edge, and its length. Vertices at one place count as one."""
    places = np.ascontiguousarray(vertices + 0.0).view("V12").ravel()  # adding 0 turns -0 into 0
    _, firsts, merged = np.unique(places, return_index=True, return_inverse=True)
    starts = merged[faces[is_kept]]
    ends = np.roll(starts, 1, axis=1)
    edges = (np.minimum(starts, ends) * len(firsts) + np.maximum(starts, ends)).ravel()
    order = np.argsort(edges, kind="stable")
    shared = np.flatnonzero(edges[order[1:]] == edges[order[:-1]])
    low, high = np.divmod(edges[order[shared]], len(firsts))
    pairs = np.flatnonzero(is_kept)[np.column_stack([order[shared], order[shared + 1]]) // 3]
    return pairs, np.linalg.norm(vertices[firsts[low]] - vertices[firsts[high]], axis=1)
