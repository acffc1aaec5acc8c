"""Writing a result where the person asked, but never over their own work."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from samekind.collection import LIBRARY_MARKER, has_values, read_collection
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.library.sources import PathLike


@contextmanager
def writing(file: PathLike, sources: Sequence[Path]) -> Iterator[BinaryIO]:
    path = Path(file).expanduser()
    try:
        if path.is_file() and (reason := _why_kept(path.resolve(), sources)):
            raise InputError(f"{path} {reason}, and is not overwritten. Name another file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as output:
            yield output
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Name another file.") from error


def _why_kept(path: Path, sources: Sequence[Path]) -> str | None:
    if any(source.exists() and path.samefile(source) for source in sources):
        return "is one of the sources"
    if kind_of(path):
        return "is a picture or a 3D file"
    if path.name == LIBRARY_MARKER or (len(path.parents) > 2 and (path.parents[2] / LIBRARY_MARKER).exists()):
        return "is part of a library"
    if has_values(path, "decision"):
        return "holds decisions that someone has filled in"
    if not has_values(path, "p_wrong") and _is_manifest(path):
        return "is a manifest"
    return None


def _is_manifest(path: Path) -> bool:
    try:
        return bool(read_collection([path], kind_of).items)
    except InputError:
        return False
