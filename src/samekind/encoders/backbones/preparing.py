"""A file as the array of fixed shape that its backbone reads."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from samekind.arrays import Floats, Ints, unit
from samekind.encoders.backbones.config import BackboneConfig
from samekind.formats import holding_a_file, is_shape, read_image
from samekind.shapes import HEADINGS, read_upright, view
from samekind.shapes.simplifying import simplified
from samekind.shapes.surface import Surface

CENTRE, CORNERS, NORMAL, NEIGHBOURS = slice(0, 3), slice(3, 12), slice(12, 15), slice(15, 18)
"""The columns of a face."""

_MARGIN = 256 / 224


def uncropped_side(config: BackboneConfig) -> int:
    return round(config.image_size * _MARGIN)


@holding_a_file()
def prepare(path: Path, backbone: str, config: BackboneConfig) -> NDArray[Any]:
    """(3, side, side) bytes with room to crop, (points, 3) or (faces, 18). Raises `UnreadableFile`."""
    if backbone == "image":
        side = uncropped_side(config)
        image = view(read_upright(path), HEADINGS[0], side) if is_shape(path) else read_image(path, 4 * side)
        return np.asarray(image.resize((side, side), Image.Resampling.BILINEAR)).transpose(2, 0, 1)
    surface = read_upright(path)
    if backbone == "mesh":
        return face_table(surface, config.faces)
    order = np.random.default_rng(0).permutation(len(surface.points))
    return surface.points[np.resize(order, config.points)]


def face_table(surface: Surface, count: int) -> Floats:
    """MeshNet's input: the mesh simplified to at most `count` faces, and filled up with repeats."""
    vertices, faces = simplified(surface, count)
    vertices = vertices - (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    corners = (vertices / max(np.linalg.norm(vertices, axis=1).max(), 1e-5))[faces]
    centres = corners.mean(axis=1)
    normals = unit(np.asarray(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) * 1e6))
    table = np.hstack([centres, (corners - centres[:, None]).reshape(-1, 9), normals, _neighbours(faces)])
    repeats = np.random.default_rng(0).integers(len(faces), size=count - len(faces))
    return np.vstack([table, table[repeats]]).astype(np.float32)


def _neighbours(faces: Ints) -> Ints:
    """(faces, 3): the face across each edge, or the face itself where there is none."""
    ends = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges = ends[:, 0] * (faces.max() + 1) + ends[:, 1]
    order = np.argsort(edges, kind="stable")
    following = np.arange(1, len(order) + 1)
    is_last = np.append(edges[order][1:] != edges[order][:-1], True)
    following[is_last] = np.searchsorted(edges[order], edges[order][is_last])
    across = np.empty_like(order)
    across[order] = order[following] // 3
    return across.reshape(-1, 3)
