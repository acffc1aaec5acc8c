"""What a list of files holds, and which of them are still to be encoded."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from samekind.encoders.pipelines import digests_of
from samekind.encoders.workers import Workers
from samekind.formats import UnreadableFile, is_shape
from samekind.formats.readers import FORMAT_BY_SUFFIX

Known = Mapping[tuple[Path, str], str]
"""Digests from an earlier survey, by path and stamp."""

FILES_READ_TOGETHER = 64

_CLOCK_TICK_NS = 2_000_000_000
"""The coarsest among file systems. A file this young may change again and keep its times."""


@dataclass
class Survey:
    digests: dict[Path, str] = field(default_factory=dict)
    """SHA-256 of each readable file."""
    stamps: dict[Path, str] = field(default_factory=dict)
    """While a file keeps its stamp, it keeps its digest. Empty where that cannot be promised."""
    pending: dict[str, Path] = field(default_factory=dict)
    """One file for each key that is not in the cache."""
    unreadable: dict[Path, str] = field(default_factory=dict)
    encoded: int = 0
    """How many have been encoded so far."""

    @classmethod
    def of(cls, paths: Sequence[Path], known: Known, workers: Workers) -> "Survey":
        """With the digests, in the order of `paths`. Nothing is pending yet."""
        survey, found = cls(), dict[Path, str | UnreadableFile]()
        with workers.progress.task("Reading files", len(paths)) as advance:
            for path in paths:
                with suppress(OSError):  # reading it will tell why
                    stamp = survey.stamps[path] = _stamp(path)
                    if stamp and (path, stamp) in known:
                        found[path] = known[path, stamp]
            advance(len(found))
            for done in workers.each(digests_of, [p for p in paths if p not in found], FILES_READ_TOGETHER):
                found.update(done)
                advance(len(done))
        for path in paths:
            if isinstance(digest := found[path], str):
                survey.digests[path] = digest
                survey.stamps.setdefault(path, "")
            else:
                survey.unreadable[path] = str(digest)
        return survey

    def key(self, path: Path) -> str:
        """In the cache. The same bytes under a picture's suffix and a model's are not read alike."""
        return f"shape:{self.digests[path]}" if is_shape(path) else self.digests[path]

    def give_up(self, path: Path, reason: str) -> None:
        """A copy of the file, if there is one, is pending in its place."""
        key = self.key(path)
        del self.digests[path]
        self.unreadable[path] = reason
        if self.pending.pop(key, None):
            copies = self._copies.get(key, [])
            while copies and copies[-1] not in self.digests:
                copies.pop()
            if copies:
                self.pending[key] = copies[-1]

    @cached_property
    def _copies(self) -> dict[str, list[Path]]:
        """By key, the last file first. It is made once, however many files vanish."""
        copies = defaultdict(list)
        for path in reversed(self.digests):
            copies[self.key(path)].append(path)
        return copies


def _stamp(path: Path) -> str:
    status = path.stat()
    shape_format = FORMAT_BY_SUFFIX.get(path.suffix.lower())
    is_young = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _CLOCK_TICK_NS
    if is_young or (shape_format is not None and shape_format.companions is not None):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
