"""The files that a 3D model brings along: materials, textures and buffers. They are not items."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from samekind.collection.names import folded

# A larger glTF file embeds its data, and so names no files.
_LONGEST_TEXT = 32 << 20
_LONGEST_PLY_HEADER = 16 << 10
_TEXTURED_SUFFIXES = {".obj", ".gltf", ".glb", ".fbx", ".dae", ".blend"}

_MTL_TEXTURE = re.compile(r"^[ \t]*(?:map_\w+|bump|disp|decal|refl|norm)[ \t]+(.*\S)", re.I | re.M)
_PLY_TEXTURE = re.compile(r"^comment[ \t]+TextureFile[ \t]+(.*\S)", re.I | re.M)
_GLTF_URI = re.compile(r'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.){1,4096}")')
_MOST_WORDS_IN_A_NAME = 32

_Guesses = list[str]
"""What one reference may mean, relative to the file that makes it, the likeliest first."""


def companions_among(paths: Collection[Path]) -> set[Path]:
    companions = {path for path in paths if path.suffix.lower() == ".mtl"}
    if naming := [path for path in paths if path.suffix.lower() in _REFERENCES]:
        # Models are mostly made where a file's name has no case.
        by_name = {folded(str(path)): path for path in paths} | {str(path): path for path in paths}
        for path in naming:
            for guesses in _references(path):
                names = (os.path.normpath(path.parent / guess) for guess in guesses)
                found = (by_name.get(name) or by_name.get(folded(name)) for name in names)
                # Only the first, since a photo beside the model may bear the texture's name.
                if companion := next(filter(None, found), None):
                    companions.add(companion)
    return companions | _in_texture_folders(paths)


def _in_texture_folders(paths: Collection[Path]) -> set[Path]:
    """A download's `textures` folder also holds maps that the model does not name, or that it embeds."""
    models = {path for path in paths if path.suffix.lower() in _TEXTURED_SUFFIXES}
    homes = {model.parent for model in models}
    homes |= {home.parent for home in homes if home.name.lower() == "source"}
    if not homes:
        return set()
    return {
        path for path in paths if path.parent.name.lower() == "textures" and path.parent.parent in homes
    } - models


def _references(path: Path) -> Iterator[_Guesses]:
    if os.path.isfile(path):  # noqa: PTH113 (never raises)
        # A model that cannot be opened is reported when it is read as an item.
        with suppress(OSError), path.open("rb") as file:
            yield from _REFERENCES[path.suffix.lower()](file)


def _in_mtl(file: BinaryIO) -> Iterator[_Guesses]:
    for statement in _MTL_TEXTURE.findall(_text(file, _LONGEST_TEXT)):
        # Options come before the name, and the name may hold spaces: any tail of the line can be it.
        words = statement.split(" ")[-_MOST_WORDS_IN_A_NAME:]
        yield _as_written_or_moved([" ".join(words[start:]) for start in range(len(words))])


def _in_ply(file: BinaryIO) -> Iterator[_Guesses]:
    header = _text(file, _LONGEST_PLY_HEADER).partition("end_header")[0]
    for name in _PLY_TEXTURE.findall(header):
        yield _as_written_or_moved([name])


def _in_gltf(file: BinaryIO, length: int = _LONGEST_TEXT) -> Iterator[_Guesses]:
    for quoted in _GLTF_URI.findall(_text(file, length)):
        with suppress(json.JSONDecodeError):
            uri = json.loads(quoted).replace("\\", "/")
            yield [unquote(uri), uri]


def _in_glb(file: BinaryIO) -> Iterator[_Guesses]:
    json_length = int.from_bytes(file.read(20)[12:16], "little")
    return _in_gltf(file, min(json_length, _LONGEST_TEXT))


def _text(file: BinaryIO, length: int) -> str:
    return file.read(length).decode(errors="replace")


def _as_written_or_moved(names: list[str]) -> _Guesses:
    """An exporter may write a path on its author's disk, for a file that now lies beside the model."""
    written = [name.replace("\\", "/").strip('"') for name in names]
    moved = [name.rpartition("/")[2] for name in written]
    return [*written, *(f"textures/{name}" for name in moved), *moved]


_REFERENCES: dict[str, Callable[[BinaryIO], Iterator[_Guesses]]] = {
    ".mtl": _in_mtl,
    ".ply": _in_ply,
    ".gltf": _in_gltf,
    ".glb": _in_glb,
}
