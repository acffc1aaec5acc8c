"""The 3D formats. To add one, write its `read` and give it a line in the table.

A reader gets a file that is open at its start. It checks `limits` before it spends memory. It may
leave non-finite points in, and may let any exception out: `read_shape` reports that as damage.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from samekind.formats.readers import npy, off
from samekind.formats.shape import Shape


@dataclass(frozen=True)
class ShapeFormat:
    read: Callable[[BinaryIO], Shape]
    usual_kind: str
    has_faces: Callable[[BinaryIO], bool] | None = None
    """Tells a mesh from a cloud by the header alone, where the format allows it."""


FORMAT_BY_SUFFIX = {
    ".npy": ShapeFormat(npy.read, "points"),
    ".off": ShapeFormat(off.read, "mesh", off.has_faces),
}
