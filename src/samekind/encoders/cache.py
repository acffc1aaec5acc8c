"""The feature cache, which keeps a file or a phrase from being encoded twice."""

import os
import sqlite3
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from samekind.arrays import Floats, blocks
from samekind.errors import InputError
from samekind.progress import SILENT, Progress

_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, vector BLOB, checksum INTEGER)"
_MOST_CELLS_IN_MEMORY = 100_000_000  # 400 MB of float32
_CORRUPTION_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cache_folder() -> Path:
    """The folder of cached features and converted models: SAMEKIND_CACHE, or the user's cache folder."""
    return Path(os.environ.get("SAMEKIND_CACHE") or user_cache_path("samekind", appauthor=False)).expanduser()


def large_zeros(rows: int, width: int) -> Floats:
    """An array of zeros. A large one is mapped from a temporary file in the cache folder, if it fits."""
    if rows * width > _MOST_CELLS_IN_MEMORY:
        with suppress(OSError), tempfile.TemporaryFile(dir=cache_folder()) as file:
            for block in blocks(rows, width):  # in a mapping, a full disk would raise SIGBUS
                file.write(bytes(4 * width * (block.stop - block.start)))
            file.flush()
            return np.asarray(np.memmap(file, np.float32, "r+", shape=(rows, width)))
    return np.zeros((rows, width), dtype=np.float32)


class FeatureCache:
    """A SQLite file of one encoder's feature vectors by key, which several processes may share.

    A failure of the cache never stops the work. A damaged entry counts as absent, a damaged file is started
    afresh, and vectors that cannot be saved are held in memory. `dtype` is how the numbers are stored.
    """

    def __init__(self, encoder_key: str, progress: Progress = SILENT, dtype: str = "<f4") -> None:
        self.path = cache_folder() / f"{encoder_key}.sqlite"
        self._progress = progress
        self._dtype = dtype
        self._unsaved: dict[str, NDArray[Any]] = {}
        self._has_failed = False

    def present(self, keys: Iterable[str]) -> set[str]:
        """The keys that have an intact entry. Each vector is read to verify it, but not kept in memory."""
        return {key for key, _ in self.get(keys)}

    def table(self, keys: Sequence[str]) -> Floats:
        """The vectors of the keys as rows, with the shorter ones padded with zeros.

        Every key must be in the cache. A large table is memory-mapped from a temporary file.
        """
        table = np.empty((len(keys), 0), dtype=np.float32)
        rows = defaultdict(list)
        for row, key in enumerate(keys):
            rows[key].append(row)
        for key, vector in self.get(keys):
            if len(vector) > table.shape[1]:
                narrow, table = table, large_zeros(len(keys), len(vector))
                table[:, : narrow.shape[1]] = narrow
            table[rows.pop(key), : len(vector)] = vector
        if rows:
            raise InputError(f"The feature cache {self.path} lost entries while in use. Run this again.")
        return table

    def get(self, keys: Iterable[str]) -> Iterator[tuple[str, NDArray[Any]]]:
        """Yield each key that has an intact entry together with its vector, in any order."""
        wanted = dict.fromkeys(keys)
        yield from ((key, self._unsaved[key]) for key in wanted if key in self._unsaved)
        on_disk = (key for key in wanted if key not in self._unsaved)
        query = "SELECT CAST(vector AS BLOB), checksum FROM entries WHERE key = ?"
        with self._noting_errors(), self._connect() as database:
            for key in on_disk:
                blob, checksum = database.execute(query, (key,)).fetchone() or (None, None)
                if blob is not None and checksum == _checksum(key, blob):
                    yield key, np.frombuffer(blob, dtype=self._dtype)

    def put(self, features: Mapping[str, NDArray[Any]]) -> None:
        """Store the vectors under their keys, in one transaction."""
        blobs = {key: vector.astype(self._dtype).tobytes() for key, vector in features.items()}
        self._unsaved.update(features)
        with self._noting_errors():
            with self._connect() as database:
                rows = ((key, blob, _checksum(key, blob)) for key, blob in blobs.items())
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            for key in features:
                self._unsaved.pop(key, None)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """Open the database for one transaction, and create it if it is missing."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=600)) as database, database:
            database.execute(_SCHEMA)
            yield database

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        """Turn an error of the disk or the database into a note, and delete a corrupt database."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _CORRUPTION_CODES:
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
