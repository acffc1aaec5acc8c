"""Tells which kind of item a file holds."""

import os
from contextlib import suppress
from pathlib import Path

from samekind.formats import image_files
from samekind.formats.opening import open_regular
from samekind.formats.readers import FORMAT_BY_SUFFIX
from samekind.formats.suffixes import suffix_of
from samekind.formats.unreadable import UnreadableFile


def kind_of(path: Path | str) -> str | None:
    """The file's kind: "image", "mesh" or "points", or None for a format that is not read.

    The suffix decides. The file is opened only where a format's header tells a mesh from a cloud, and
    where a .txt, .pts or .asc may hold something else. The name of a missing file is judged by its suffix.

    >>> [kind_of(Path(name)) for name in ("a.JPG", "a.stl", "a.pcd", "a.pdf")]
    ['image', 'mesh', 'points', None]
    """
    suffix = suffix_of(path)
    if suffix in image_files.SUFFIXES:
        return "image"
    if (shape_format := FORMAT_BY_SUFFIX.get(suffix)) is None:
        return None
    if shape_format.recognises is not None and os.path.lexists(path):
        with suppress(UnreadableFile, OSError, ValueError), open_regular(Path(path)) as file:
            if shape_format.recognises(file):
                return shape_format.usual_kind
        return None
    if shape_format.has_faces is not None:
        # What is wrong with the file is reported when it is read.
        with suppress(UnreadableFile, OSError, ValueError, LookupError), open_regular(Path(path)) as file:
            return "mesh" if shape_format.has_faces(file) else "points"
    return shape_format.usual_kind


def is_shape(path: Path | str) -> bool:
    """Whether the file's suffix is that of a mesh or a point cloud. The file is not opened.

    >>> is_shape(Path("chair.glb")), is_shape(Path("chair.png"))
    (True, False)
    """
    return suffix_of(path) in FORMAT_BY_SUFFIX
