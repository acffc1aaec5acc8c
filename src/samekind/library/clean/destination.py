"""Where a clean collection may be written, and making it appear there whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from samekind.collection import LIBRARY_MARKER
from samekind.collection.manifests.frame_files import base_of
from samekind.collection.manifests.locating import Locator
from samekind.errors import InputError
from samekind.library.clean.layout import LABELS_FILE
from samekind.library.sources import EMBEDDED, exists
from samekind.library.store.flushing import flush
from samekind.library.store.generation import Generation

_UNFINISHED = ".samekind-unfinished"
"""This begins the name of the hidden folder in which an export is put together."""


def check_destination(folder: Path, generation: Generation, files: Sequence[Path]) -> None:
    """Raise `InputError` unless the folder is new or empty, and apart from the sources and their `files`."""
    real = Path(os.path.realpath(folder))
    as_named = Path(os.path.abspath(folder))  # noqa: PTH100 - it may lead through a link in a source
    above = {real, *real.parents, *as_named.parents}
    if library := next((one for one in above if exists(one / LIBRARY_MARKER)), None):
        raise InputError(f"{folder} is in the library {library}. Name a folder outside it.")
    if source := _source_around(above, generation, files):
        raise InputError(
            f"{folder} is in {source}, from which the library reads its files. An update would take the "
            "copies for items, so name a folder outside it."
        )
    if exists(real) and not real.is_dir():
        raise InputError(f"{folder} is a file, and is not overwritten. Name a new folder.")
    if real.is_dir():
        _check_empty(real, folder)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a hidden, empty folder, whose content becomes that of `folder` if the block raises nothing.

    What a killed export of the same name has left behind is removed.
    """
    real = Path(os.path.realpath(folder))
    # An existing folder may be a mounted disk or the working directory, so it is filled and not replaced.
    is_filled = real.is_dir()
    unfinished = real / _UNFINISHED if is_filled else real.with_name(f"{_UNFINISHED}-{real.name[:50]}")
    unfinished.mkdir(parents=True, exist_ok=True)
    lock = FileLock(unfinished / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another samekind is writing {folder}. Wait for it, or name another.") from error
    content = unfinished / "content"
    try:
        shutil.rmtree(content, ignore_errors=True)
        content.mkdir()
        yield content
        _flush_tree(content)
        if is_filled:
            _check_empty(real, folder)
            for child in sorted(content.iterdir(), key=lambda child: child.name == LABELS_FILE):
                child.rename(real / child.name)
        else:
            content.rename(real)
        flush(real if is_filled else real.parent)
    finally:
        shutil.rmtree(content, ignore_errors=True)
        lock.release()
        with suppress(OSError):  # another export may have begun to fill it
            (unfinished / "lock").unlink(missing_ok=True)
            unfinished.rmdir()


def _check_empty(real: Path, as_named: Path) -> None:
    if other := next((child for child in real.iterdir() if child.name != _UNFINISHED), None):
        raise InputError(
            f"{as_named} is not empty (it holds {other.name}), and an export replaces no folder. "
            "Name a new one, or delete it first."
        )


def _source_around(above: set[Path], generation: Generation, files: Sequence[Path]) -> Path | None:
    """The one of the folders `above` in which the library looks for its files, if there is one."""
    sources = [(Path(source.path), source.form) for source in generation.sources]
    scanned = {path for path, form in sources if form == "folder"}
    homes = [base_of(path) for path, form in sources if form == "manifest"]
    if scanned:  # their files may lie in linked folders
        beside_sources = {*homes, *(path.parent for path, form in sources if form == "file")}
        scanned |= {file.parent for file in files} - beside_sources
    identities = {_identity(path) for path in scanned} - {None}
    if found := next((folder for folder in above if _identity(folder) in identities), None):
        return found
    around = [home for home in homes if home in above]
    return around[0] if around and _finds_files_by_name(generation, homes) else None


def _finds_files_by_name(generation: Generation, homes: Sequence[Path]) -> bool:
    """Whether a manifest in one of these folders has a row whose file was searched for below it."""
    locators = [Locator(home) for home in homes]
    given = [Path(source.path).resolve() for source in generation.sources if source.form == "folder"]
    for listing in generation.catalogue.listings():
        path, cell = listing.path, listing.cells["path"]
        if path is None or EMBEDDED in path.parts or any(map(path.is_relative_to, given)):
            continue
        if all(locator.locate(cell)[0] != path for locator in locators):
            return True
    return False


def _identity(path: Path) -> tuple[int, int] | None:
    """What tells a folder from all others under any spelling of its path, or None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _flush_tree(top: Path) -> None:
    """Sync all that was written. Links are not followed, since they lead to the sources."""
    for folder, _, names in os.walk(top):
        for file in (Path(folder, name) for name in names):
            if not file.is_symlink():
                flush(file)
        flush(Path(folder))
