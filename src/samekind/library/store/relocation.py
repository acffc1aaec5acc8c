"""Finding a library's files after the library has been moved or copied.

A branch is the file or folder at which a recorded path parts from the library's own path. Each branch may
have moved along with the library or stayed, and an unrelated folder may have its name. So a few of its
recorded files are compared with what lies at both places.
"""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from samekind.collection import LIBRARY_MARKER
from samekind.formats import content_digest
from samekind.library.sources import Source, exists
from samekind.library.store.pairing import shared_length

FILES_SAMPLED = 4096
_FILES_COMPARED = 8
"""The number of files compared in each branch. Every opening reads them until an update records the move."""


class Relocation:
    """Maps the paths that a library recorded to the places where its files are now."""

    def __init__(
        self, old_home: Path, home: Path, sources: Sequence[Source], files: Iterable[tuple[Path, str]]
    ) -> None:
        """Decide which branches have moved. `files` is a sample of the recorded paths with their digests."""
        self._old_home, self._home = old_home, home
        self.has_moved = home != old_home
        """Whether the library is at another place than it was written at."""
        self._has_moved: dict[Path, bool] = {}
        self.copied_from: dict[Path, Path] = {}
        """For each branch that was copied along with the library, the original, which is still there."""
        if not self.has_moved:
            return
        self._is_copy = exists(old_home / LIBRARY_MARKER)
        by_branch = defaultdict(list)
        for path, digest in files:
            by_branch[self._branch(path)].append((path, digest))
        for branch, listed in by_branch.items():
            compared = dict(listed[:: math.ceil(len(listed) / _FILES_COMPARED)])
            self._decide(branch, *self._matches(branch, compared))
        files_have_moved = any(self._has_moved.values())
        # Pictures that were unpacked into the library move with it, wherever their source is.
        others_have_moved = any(moved for one, moved in self._has_moved.items() if one.parent != old_home)
        for source in sources:
            path = Path(source.path)
            if (branch := self._branch(path)) not in self._has_moved:
                # An edited manifest, or a folder that holds the library itself, goes where the files went.
                here, there = self._matches(branch, {path: source.digest} if source.digest else {})
                has_stayed = exists(path) and not others_have_moved
                self._decide(branch, here or files_have_moved, there or has_stayed)

    def locate(self, recorded: Path) -> Path:
        """The present place of a recorded path."""
        if not self.has_moved:
            return recorded
        moved = self._moved(recorded)
        has_moved = self._has_moved.get(self._branch(recorded))
        if has_moved is None:
            has_moved = self._is_copy or not exists(recorded)
        return moved if has_moved and exists(moved) else recorded

    def _decide(self, branch: Path, here: int, there: int) -> None:
        """Record whether a branch has moved, given how many files match at the new place and at the old."""
        was_copied = self._is_copy and there > 0 and 2 * here >= there
        self._has_moved[branch] = was_copied or here > 2 * there
        if was_copied and exists(self._moved(branch)) and branch.parent != self._old_home:
            self.copied_from[self._moved(branch)] = branch

    def _matches(self, branch: Path, digests: Mapping[Path, str]) -> tuple[int, int]:
        """The number of these files that have their digest at the new place, and the number at the old."""
        if (moved := self._moved(branch)) == branch or not exists(moved):
            return 0, 0
        here = sum(_has_digest(self._moved(path), digest) for path, digest in digests.items())
        return here, sum(_has_digest(path, digest) for path, digest in digests.items())

    def _branch(self, recorded: Path) -> Path:
        """The file or folder at which the path parts from the library's recorded path."""
        shared = shared_length(recorded.parts, self._old_home.parts)
        return Path(*recorded.parts[: shared + 1])

    def _moved(self, recorded: Path) -> Path:
        """The place that the path has if it moved along with the library."""
        if recorded.anchor != self._old_home.anchor:
            return recorded
        return Path(os.path.normpath(self._home / os.path.relpath(recorded, self._old_home)))


def _has_digest(path: Path, digest: str) -> bool:
    with suppress(OSError):
        return path.is_file() and content_digest(path) == digest
    return False
