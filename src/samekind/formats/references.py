"""Finds the textures and buffers that a model or a material file names, even if the file is damaged."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from samekind.formats.readers.gltf_document import uri_to_path
from samekind.formats.suffixes import suffix_of

# A larger glTF file embeds its data, and so names no files.
_MAX_TEXT_BYTES = 32 << 20
_MAX_PLY_HEADER_BYTES = 16 << 10
_MAX_WORDS_IN_A_NAME = 32

_MTL_TEXTURE = re.compile(r"^[ \t]*(?:map_\w+|bump|disp|decal|refl|norm)[ \t]+(.*\S)", re.I | re.M)
_PLY_TEXTURE = re.compile(r"^comment[ \t]+TextureFile[ \t]+(.*\S)", re.I | re.M)
_GLTF_URI = re.compile(r'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.){1,4096}")')


def may_name_files(path: Path | str) -> bool:
    """Whether the file is in a format that can name other files. The file is not opened."""
    return suffix_of(path) in _FINDER_BY_SUFFIX


def named_files(path: Path) -> Iterator[list[str]]:
    """Yields, for each reference in the file, the relative paths that it may mean, likeliest first.

    A file that cannot be opened names none. The fault is reported when it is read as an item.
    """
    if os.path.isfile(path):  # noqa: PTH113 (never raises)
        with suppress(OSError), path.open("rb") as file:
            yield from _FINDER_BY_SUFFIX[path.suffix.lower()](file)


def _in_mtl(file: BinaryIO) -> Iterator[list[str]]:
    for statement in _MTL_TEXTURE.findall(_text(file, _MAX_TEXT_BYTES)):
        # Options come before the name, and the name may hold spaces: any tail of the line can be it.
        words = statement.split(" ")[-_MAX_WORDS_IN_A_NAME:]
        yield _as_written_or_moved([" ".join(words[start:]) for start in range(len(words))])


def _in_ply(file: BinaryIO) -> Iterator[list[str]]:
    header = _text(file, _MAX_PLY_HEADER_BYTES).partition("end_header")[0]
    for name in _PLY_TEXTURE.findall(header):
        yield _as_written_or_moved([name])


def _in_gltf(file: BinaryIO, length: int = _MAX_TEXT_BYTES) -> Iterator[list[str]]:
    """Yields each URI as the glTF reader resolves it, and then as it is written, without percent-decoding."""
    for quoted in _GLTF_URI.findall(_text(file, length)):
        with suppress(json.JSONDecodeError):
            uri = json.loads(quoted)
            yield [uri_to_path(uri), uri.replace("\\", "/")]


def _in_glb(file: BinaryIO) -> Iterator[list[str]]:
    json_length = int.from_bytes(file.read(20)[12:16], "little")
    return _in_gltf(file, min(json_length, _MAX_TEXT_BYTES))


def _text(file: BinaryIO, length: int) -> str:
    return file.read(length).decode(errors="replace")


def _as_written_or_moved(names: list[str]) -> list[str]:
    """The names as written, then in `textures/`, then beside the model.

    An exporter may write a path on its author's disk, for a file that has since been put beside the model.
    """
    written = [name.replace("\\", "/").strip('"') for name in names]
    moved = [name.rpartition("/")[2] for name in written]
    return [*written, *(f"textures/{name}" for name in moved), *moved]


_FINDER_BY_SUFFIX: dict[str, Callable[[BinaryIO], Iterator[list[str]]]] = {
    ".mtl": _in_mtl,
    ".ply": _in_ply,
    ".gltf": _in_gltf,
    ".glb": _in_glb,
}
