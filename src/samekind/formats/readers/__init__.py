"""The 3D formats. To add one, write its `read` and give it a line in the table.

A reader gets a file that is open at its start. It checks `limits` before it spends memory. It may
leave non-finite points in, and may let any exception out: `read_shape` reports that as damage.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from samekind.formats.readers import gltf, npy, obj, off, pcd, ply, step, stl, xyz
from samekind.formats.shape import Shape


@dataclass(frozen=True)
class ShapeFormat:
    read: Callable[[BinaryIO], Shape]
    usual_kind: str
    has_faces: Callable[[BinaryIO], bool] | None = None
    """Tells a mesh from a cloud by the header alone, where the format allows it."""
    companions: Callable[[BinaryIO], list[Path]] | None = None
    """The other files that hold some of the geometry."""


FORMAT_BY_SUFFIX = {
    ".glb": ShapeFormat(gltf.read, "mesh", companions=gltf.buffer_files),
    ".gltf": ShapeFormat(gltf.read, "mesh", companions=gltf.buffer_files),
    ".npy": ShapeFormat(npy.read, "points"),
    ".obj": ShapeFormat(obj.read, "mesh"),
    ".off": ShapeFormat(off.read, "mesh", has_faces=off.has_faces),
    ".pcd": ShapeFormat(pcd.read, "points"),
    ".ply": ShapeFormat(ply.read, "mesh", has_faces=ply.has_faces),
    ".step": ShapeFormat(step.read, "mesh"),
    ".stl": ShapeFormat(stl.read, "mesh"),
    ".stp": ShapeFormat(step.read, "mesh"),
    ".xyz": ShapeFormat(xyz.read, "points"),
}
