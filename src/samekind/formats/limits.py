"""How large a 3D file may be. Readers ask here before they spend memory, and may have to wait."""

from samekind.formats.turns import about_to_take
from samekind.formats.unreadable import UnreadableFile

MAX_FACES = 20_000_000
"""Triangles, with every copy of a repeated part counted."""

MAX_POINTS = 3 * MAX_FACES
"""A cloud's points, or a mesh's vertices: STL stores three for each face. So many need 1.4 GB."""

MAX_PARTS = 1_000_000
"""Meshes placed in a scene, with every copy counted."""

MAX_BYTES = 8 * 10**9

MAX_DOCUMENT_BYTES = 500 * 10**6
"""For what cannot be read piece by piece: a STEP file, or the JSON of a glTF."""

MAX_UNPACKED_BYTES = 2 * 10**9
"""For the data of a compressed PCD, which unpacks in one piece."""

# Rough peaks, from reading a shape to its features.
_BYTES_PER_FACE = 200
_BYTES_PER_POINT = 60
_BYTES_PER_STORED_BYTE = 12


def check_counts(*, points: int = 0, faces: int = 0, parts: int = 0) -> None:
    if points < 0 or faces < 0:
        raise ValueError("a count is negative")
    if faces > MAX_FACES:
        raise UnreadableFile(f"the mesh has more than {MAX_FACES:,} faces; save a decimated copy")
    if points > MAX_POINTS:
        raise UnreadableFile(f"the file has more than {MAX_POINTS:,} points; save a subsampled copy")
    if parts > MAX_PARTS:
        raise UnreadableFile(f"the scene has more than {MAX_PARTS:,} parts; save a simplified copy")
    about_to_take(_BYTES_PER_POINT * points + _BYTES_PER_FACE * faces)


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableFile(f"the file is larger than {limit // 10**6:,} MB; save a simplified copy")
    about_to_take(_BYTES_PER_STORED_BYTE * size)
