"""Reads Wavefront OBJ. Its groups share one list of vertices, so no part needs to be moved into place."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from samekind.formats.limits import check_counts
from samekind.formats.readers import binary, text
from samekind.formats.readers.polygons import Polygons
from samekind.formats.shape import Shape
from samekind.formats.unreadable import UnreadableFile

_TEXTURE_AND_NORMAL = re.compile(r"/\S*")
_COMMENT = re.compile(r"#.*")
_CURVES = frozenset({"l", "curv", "surf"})


def read(file: BinaryIO) -> Shape:
    vertex_lines, face_lines = binary.occurrences(file, b"\nv ", b"\nf ")
    check_counts(points=vertex_lines, faces=face_lines)
    vertices, polygons = text.Points(), Polygons()
    has_curves = False
    for batch in text.batches(_statements(text.lines(file))):
        vertex_rows: list[str] = []
        face_rows, vertices_before = [], []
        for statement in batch:
            keyword = statement.split(maxsplit=1)[0]
            if keyword == "v":
                vertex_rows.append(statement)
            elif keyword == "f":
                face_rows.append(statement[1:])
                vertices_before.append(len(vertex_rows))
            elif keyword in _CURVES:
                has_curves = True
        if face_rows:
            polygons.add(*_corners_and_sizes(face_rows, vertices.count + np.array(vertices_before)))
        vertices.add(vertex_rows, (1, 2, 3))
    shape = polygons.to_shape(vertices.array())
    if has_curves and shape.faces is None:
        raise UnreadableFile("the file holds curves or NURBS but no faces; export it as a polygon mesh")
    return shape


def _statements(lines: Iterator[str]) -> Iterator[str]:
    """Yields the lines, with those that end in a backslash joined to the next."""
    for line in lines:
        # Only geometry is continued: a Windows folder in a name may also end in a backslash.
        while line[-1] == "\\" and line[0] in "vf" and "#" not in line:
            line = f"{line[:-1]} {next(lines, '')}"
        yield line


def _corners_and_sizes(
    face_rows: list[str], vertices_before: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The 0-based vertex indices of all the faces in one array, and the number of corners of each face.

    `vertices_before` gives the number of vertices above each face's line.
    """
    indices = _TEXTURE_AND_NORMAL.sub("", _COMMENT.sub("", "\n".join(face_rows)))
    sizes = np.array([len(row.split()) for row in indices.split("\n")], dtype=np.int64)
    corners = np.array(indices.split(), dtype=np.int64)
    # A negative index counts back from the last vertex above its own line, not the last in the file.
    return np.where(corners < 0, corners + np.repeat(vertices_before, sizes), corners - 1), sizes
