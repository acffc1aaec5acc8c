"""Reads a file as what it holds: pixels with `read_image`, or a mesh or a point cloud with `read_shape`.

To add a 3D format, write a module in `readers/` and list it in `FORMAT_BY_SUFFIX`, in `readers/__init__.py`.
To add a picture format that Pillow decodes, list it in `_SUFFIXES_BY_DECODER`, in `image_files.py`.
"""

from samekind.formats.digests import companions_of, content_digest, stored_bytes
from samekind.formats.image_files import Picture, check_picture, read_image, read_picture
from samekind.formats.kinds import is_shape, kind_of
from samekind.formats.memory_lock import limiting_memory
from samekind.formats.shape import Shape
from samekind.formats.shape_files import read_shape
from samekind.formats.unreadable import UnreadableFile

__all__ = [
    "Picture",
    "Shape",
    "UnreadableFile",
    "check_picture",
    "companions_of",
    "content_digest",
    "is_shape",
    "kind_of",
    "limiting_memory",
    "read_image",
    "read_picture",
    "read_shape",
    "stored_bytes",
]
