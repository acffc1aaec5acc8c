"""Hashes a list of files, and keeps track of which of them are still to be encoded."""

import os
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
from samekind.formats.suffixes import suffix_of

KnownDigests = Mapping[tuple[Path, str], str]
"""The digests from an earlier survey are given by path and stamp."""

READ_BATCH_SIZE = 64

_CLOCK_TICK_NS = 2_000_000_000
"""This is the coarsest timestamp resolution among file systems.

A file that is younger than this may change again and keep its timestamps.
"""


@dataclass
class Survey:
    """The state of each file in a list: its digest, and whether it is pending or unreadable."""

    digests: dict[Path, str] = field(default_factory=dict)
    """Each readable file has the SHA-256 of its content here."""
    stamps: dict[Path, str] = field(default_factory=dict)
    """A file is hashed again only if its stamp (size and times) has changed, or is empty."""
    pending: dict[str, Path] = field(default_factory=dict)
    """Each cache key that has no features yet is mapped to one file with that content."""
    unreadable: dict[Path, str] = field(default_factory=dict)
    """Each file that cannot be read is mapped to the reason."""
    encoded: int = 0
    """This counts the files that have been encoded so far."""

    @classmethod
    def of(cls, paths: Sequence[Path], known: KnownDigests, workers: Workers) -> "Survey":
        """Hash the files whose stamps are not known. The digests keep their order, and nothing is pending."""
        survey = cls()
        found: dict[Path, str | UnreadableFile] = {}
        with workers.progress.task("Reading files", len(paths)) as advance:
            for path in paths:
                with suppress(OSError):  # reading it will tell why
                    stamp = survey.stamps[path] = stamp_of(path)
                    if stamp and (path, stamp) in known:
                        found[path] = known[path, stamp]
            advance(len(found))
            unknown = [path for path in paths if path not in found]
            for done in workers.map_batches(digests_of, unknown, READ_BATCH_SIZE):
                found.update(done)
                advance(len(done))
        for path in paths:
            if isinstance(digest := found[path], str):
                survey.digests[path] = digest
                survey.stamps.setdefault(path, "")
            else:
                survey.unreadable[path] = str(digest)
        return survey

    def cache_key(self, path: Path) -> str:
        """The file's key in the feature cache.

        A 3D file's key has a prefix, since the same bytes would be read differently under a picture's suffix.
        """
        return f"shape:{self.digests[path]}" if is_shape(path) else self.digests[path]

    def mark_unreadable(self, path: Path, reason: str) -> None:
        """Record that a file cannot be read. If it was pending and has a copy, the copy takes its place."""
        key = self.cache_key(path)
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
        """The files with each cache key, last file first. It is built once, however many files vanish."""
        copies = defaultdict(list)
        for path in reversed(self.digests):
            copies[self.cache_key(path)].append(path)
        return copies


def stamp_of(path: Path | str) -> str:
    """The file's size, timestamps and inode as a string, which changes whenever its content does.

    It is empty where that cannot be promised: for a file that has just changed, and for a format whose
    content may lie in companion files.
    """
    status = os.stat(path)  # noqa: PTH116 (an update passes text)
    shape_format = FORMAT_BY_SUFFIX.get(suffix_of(path))
    is_recent = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _CLOCK_TICK_NS
    if is_recent or (shape_format is not None and shape_format.companions is not None):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
