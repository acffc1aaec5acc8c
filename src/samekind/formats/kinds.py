"""Which kind of item a file holds."""

from contextlib import suppress
from pathlib import Path

from samekind.formats import images
from samekind.formats.files import open_regular
from samekind.formats.readers import FORMAT_BY_SUFFIX
from samekind.formats.unreadable import UnreadableFile


def kind_of(path: Path) -> str | None:
    """One of "image", "mesh" and "points", or None for a format that is not read.

    The suffix decides. Only where a format's header tells a mesh from a cloud is the file opened.
    """
    suffix = path.suffix.lower()
    if suffix in images.SUFFIXES:
        return "image"
    if (shape_format := FORMAT_BY_SUFFIX.get(suffix)) is None:
        return None
    if shape_format.has_faces is not None:
        # What is wrong with the file is reported when it is read.
        with suppress(UnreadableFile, OSError, ValueError, LookupError), open_regular(path) as file:
            return "mesh" if shape_format.has_faces(file) else "points"
    return shape_format.usual_kind


def is_shape(path: Path) -> bool:
    """Whether the file is read as a mesh or a point cloud. It is not opened."""
    return path.suffix.lower() in FORMAT_BY_SUFFIX
