"""A temporary place for data frames and embedded pictures that are read, and become no library's items."""

import shutil
import weakref
from collections.abc import Iterable
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

from samekind.errors import InputError


class ScratchFolder:
    """A folder that only this user can read. It is deleted at the end of a `with` block, unless it is kept.

    >>> with ScratchFolder() as scratch:
    ...     scratch.path.is_dir()
    True
    >>> scratch.path.is_dir()
    False
    """

    def __init__(self) -> None:
        try:
            self.path = Path(mkdtemp(prefix="samekind-")).resolve()
        except OSError as error:
            raise InputError(f"No temporary folder can be made ({error}). Free some space.") from error
        self._is_kept = False

    def keep_for(self, result: object, paths: Iterable[Path | None]) -> None:
        """If any of the result's paths is in the folder, delete that only with the result, or at exit."""
        if any(path and path.is_relative_to(self.path) for path in paths):
            weakref.finalize(result, shutil.rmtree, self.path, ignore_errors=True)
            self._is_kept = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._is_kept:
            shutil.rmtree(self.path, ignore_errors=True)
