"""From a file to what it holds."""

from samekind.formats.digests import companions_of, content_digest, stored_bytes
from samekind.formats.geometry import read_shape
from samekind.formats.images import MAX_PIXELS, read_image
from samekind.formats.kinds import is_shape, kind_of
from samekind.formats.limits import MAX_FACES, MAX_POINTS
from samekind.formats.shape import Shape
from samekind.formats.turns import holding_a_file
from samekind.formats.unreadable import UnreadableFile

__all__ = [
    "MAX_FACES",
    "MAX_PIXELS",
    "MAX_POINTS",
    "Shape",
    "UnreadableFile",
    "companions_of",
    "content_digest",
    "holding_a_file",
    "is_shape",
    "kind_of",
    "read_image",
    "read_shape",
    "stored_bytes",
]
