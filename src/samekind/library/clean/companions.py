"""The files that must travel with a 3D model: its buffers, its materials and their textures."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from samekind.collection.manifests.locating import Locator
from samekind.formats import companions_of, kind_of
from samekind.formats.references import may_name_files, named_files

_MATERIAL_LINE = re.compile(rb"[ \t]*mtllib[ \t]+(.*\S)", re.IGNORECASE)
_OTHER_ASSETS = {".mtl", ".bin", ".ktx", ".ktx2", ".basis", ".dds", ".tga", ".exr", ".hdr", ".psd"}
"""A model brings only such files, pictures, and the buffers in its own folder, whatever else it may name."""


def companion_files(model: Path) -> dict[PurePosixPath, Path]:
    """The existing files that the model names, each by the path from its folder at which it is expected.

    Such a path may begin with `..`, and holds that nowhere else. A picture has no companions.
    """
    is_obj = model.suffix.lower() == ".obj"
    if not (is_obj or may_name_files(model)):
        return {}
    folder = model.parent
    found = dict(_existing(folder, _material_names(model) if is_obj else named_files(model)))
    for place, file in list(found.items()):
        if file.suffix.lower() == ".mtl":
            found |= _existing(folder, named_files(file), within=place.parent)
    for file in companions_of(model):
        place = PurePosixPath(Path(os.path.relpath(file, folder)).as_posix())
        if ".." not in place.parts and os.path.isfile(file):  # noqa: PTH113 - this one never raises
            found[place] = file
    return {
        place: file
        for place, file in found.items()
        if file != model and place.parts.count("..") < len(folder.parts)
    }


def _material_names(obj: Path) -> Iterator[list[str]]:
    """Yield the names in an OBJ file's `mtllib` lines. A line holds one name with spaces, or several."""
    with obj.open("rb") as lines:
        for line in lines:
            if match := _MATERIAL_LINE.match(line):
                names = match[1].decode(errors="replace").replace("\\", "/")
                for name in dict.fromkeys([names, *names.split()]):
                    yield [name, posixpath.basename(name)]


def _existing(
    folder: Path, references: Iterable[list[str]], within: PurePosixPath | None = None
) -> Iterator[tuple[PurePosixPath, Path]]:
    """Yield the first relative path of each reference that leads to an asset, and that asset.

    The references start at `folder`, or at the folder `within` it. A name may differ in case from its file's.
    """
    locator = Locator(folder)
    for candidates in references:
        for candidate in candidates:
            if PureWindowsPath(candidate).anchor or "\0" in candidate:
                continue
            place = PurePosixPath(posixpath.normpath(posixpath.join(within or "", candidate)))
            file, exists = locator.locate(f"./{place}")
            if exists and (file.suffix.lower() in _OTHER_ASSETS or kind_of(file) == "image"):
                yield place, file
                break
