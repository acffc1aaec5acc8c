"""Features already computed, so that no file or phrase is encoded twice."""

import os
import sqlite3
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from samekind.arrays import Floats, blocks
from samekind.errors import InputError
from samekind.progress import SILENT, Progress

_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, vector BLOB, checksum INTEGER)"
_MOST_CELLS_IN_MEMORY = 100_000_000
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cache_folder() -> Path:
    return Path(os.environ.get("SAMEKIND_CACHE") or user_cache_path("samekind", appauthor=False)).expanduser()


class FeatureCache:
    """One encoder's features by key. Processes may share it.

    It never stops the work: a damaged entry counts as absent, a damaged file is started afresh, and what
    cannot be saved is held in memory.
    """

    def __init__(self, encoder_key: str, progress: Progress = SILENT) -> None:
        self.path = cache_folder() / f"{encoder_key}.sqlite"
        self._progress = progress
        self._unsaved: dict[str, Floats] = {}
        self._has_failed = False

    def present(self, keys: Iterable[str]) -> set[str]:
        """Those whose entries are sound."""
        return {key for key, _ in self.get(keys)}

    def table(self, keys: Sequence[str]) -> Floats:
        """A row for each key, the shorter ones filled up with zeros. A large table is mapped from a file."""
        table = np.empty((len(keys), 0), dtype=np.float32)
        rows = defaultdict(list)
        for row, key in enumerate(keys):
            rows[key].append(row)
        for key, vector in self.get(keys):
            if len(vector) > table.shape[1]:
                narrow, table = table, self._zeros(len(keys), len(vector))
                table[:, : narrow.shape[1]] = narrow
            table[rows.pop(key), : len(vector)] = vector
        if rows:
            raise InputError(f"The feature cache {self.path} lost entries while in use. Run this again.")
        return table

    def get(self, keys: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        """The features of those keys that the cache has, in any order."""
        wanted = dict.fromkeys(keys)
        yield from ((key, self._unsaved[key]) for key in wanted if key in self._unsaved)
        query = "SELECT CAST(vector AS BLOB), checksum FROM entries WHERE key = ?"
        with self._despite_failure(), self._connect() as database:
            for key in (key for key in wanted if key not in self._unsaved):
                blob, checksum = database.execute(query, (key,)).fetchone() or (None, None)
                if blob is not None and checksum == _checksum(key, blob):
                    yield key, np.frombuffer(blob, dtype="<f4")

    def put(self, features: Mapping[str, Floats]) -> None:
        blobs = {key: vector.astype("<f4").tobytes() for key, vector in features.items()}
        self._unsaved.update(features)
        with self._despite_failure():
            with self._connect() as database:
                rows = ((key, blob, _checksum(key, blob)) for key, blob in blobs.items())
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            for key in features:
                self._unsaved.pop(key, None)

    def _zeros(self, rows: int, width: int) -> Floats:
        if rows * width > _MOST_CELLS_IN_MEMORY:
            with suppress(OSError), tempfile.TemporaryFile(dir=self.path.parent) as file:
                for block in blocks(rows, width):  # a full disk must fail here: in a mapping, it kills
                    file.write(bytes(4 * width * (block.stop - block.start)))
                file.flush()
                return np.asarray(np.memmap(file, np.float32, "r+", shape=(rows, width)))
        return np.zeros((rows, width), dtype=np.float32)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=600)) as database, database:
            database.execute(_SCHEMA)
            yield database

    @contextmanager
    def _despite_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                self._progress.note(f"The feature cache {self.path} is damaged, and is started afresh.")
                with suppress(OSError):
                    self.path.unlink()
            elif not self._has_failed:
                self._has_failed = True
                self._progress.note(
                    f"The feature cache {self.path} cannot be used ({error}), so files will be encoded again "
                    "next time. Set SAMEKIND_CACHE to a writable folder with free space."
                )


def _checksum(key: str, blob: bytes) -> int:
    return zlib.crc32(blob, zlib.crc32(key.encode()))
