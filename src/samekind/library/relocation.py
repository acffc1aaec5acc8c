"""Where a library's files are, after the library has been moved or copied.

Each file or folder beside the library may have come along or stayed, and a stranger may have its name. So a
few of the recorded files are compared with what lies at both places.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from samekind.collection import LIBRARY_MARKER
from samekind.formats import content_digest
from samekind.library.sources import Source

FILES_SAMPLED = 4096
_FILES_COMPARED = 8
"""Of each neighbour. They are read whenever the library is opened, until an update records the move."""


class Relocation:
    def __init__(
        self, old_home: Path, home: Path, sources: Sequence[Source], files: Iterable[tuple[Path, str]]
    ) -> None:
        """`files` are a sample of the recorded paths with their digests. It is read only after a move."""
        self._old_home, self._home = old_home, home
        self._has_come: dict[Path, bool] = {}
        self.twins: dict[Path, Path] = {}
        """For each neighbour that was copied along with the library, the original, which is still there."""
        if home == old_home:
            return
        self._is_copy = _exists(old_home / LIBRARY_MARKER)
        by_neighbour = defaultdict(list)
        for path, digest in files:
            by_neighbour[self._neighbour(path)].append((path, digest))
        for neighbour, held in by_neighbour.items():
            compared = dict(held[:: -(-len(held) // _FILES_COMPARED)])
            self._decide(neighbour, *self._matches(neighbour, compared))
        files_have_come = any(self._has_come.values())
        for source in sources:
            path = Path(source.path)
            if (neighbour := self._neighbour(path)) not in self._has_come:
                # An edited manifest, or a folder that holds the library itself, goes where the files went.
                here, there = self._matches(neighbour, {path: source.digest} if source.digest else {})
                has_stayed = _exists(path) and not files_have_come
                self._decide(neighbour, here or files_have_come, there or has_stayed)

    def locate(self, recorded: Path) -> Path:
        if self._home == self._old_home:
            return recorded
        moved, has_come = self._moved(recorded), self._has_come.get(self._neighbour(recorded))
        if has_come is None:
            has_come = self._is_copy or not _exists(recorded)
        return moved if has_come and _exists(moved) else recorded

    def _decide(self, neighbour: Path, here: int, there: int) -> None:
        """By the number of files that are as recorded at the new place, and at the old."""
        is_twin = self._is_copy and there > 0 and 2 * here >= there
        self._has_come[neighbour] = is_twin or here > 2 * there
        if is_twin and _exists(self._moved(neighbour)):
            self.twins[self._moved(neighbour)] = neighbour

    def _matches(self, neighbour: Path, digests: Mapping[Path, str]) -> tuple[int, int]:
        if (moved := self._moved(neighbour)) == neighbour or not _exists(moved):
            return 0, 0
        here = sum(_has_digest(self._moved(path), digest) for path, digest in digests.items())
        return here, sum(_has_digest(path, digest) for path, digest in digests.items())

    def _neighbour(self, recorded: Path) -> Path:
        """Where the path branches off from that of the library."""
        parts = zip(recorded.parts, self._old_home.parts, strict=False)
        shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], parts))
        return Path(*recorded.parts[: shared + 1])

    def _moved(self, recorded: Path) -> Path:
        if recorded.anchor != self._old_home.anchor:
            return recorded
        return Path(os.path.normpath(self._home / os.path.relpath(recorded, self._old_home)))


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - this one never raises


def _has_digest(path: Path, digest: str) -> bool:
    with suppress(OSError):
        return path.is_file() and content_digest(path) == digest
    return False
