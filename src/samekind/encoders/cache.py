"""Features already computed, so that no file or phrase is encoded twice."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from samekind.arrays import Floats
from samekind.errors import InputError


class FeatureCache:
    """One encoder's features by key. Each `put` is on disk when it returns; processes may share it."""

    def __init__(self, encoder_key: str) -> None:
        folder = os.environ.get("SAMEKIND_CACHE") or user_cache_path("samekind", appauthor=False)
        self.path = Path(folder).expanduser() / f"{encoder_key}.sqlite"

    def present(self, keys: Iterable[str]) -> set[str]:
        """Those keys that the cache has. It reads the index alone."""
        with self._connect() as database:
            query = "SELECT 1 FROM features WHERE key = ?"
            return {key for key in keys if database.execute(query, (key,)).fetchone()}

    def get(self, keys: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        """The features of those keys that the cache has."""
        with self._connect() as database:
            for key in keys:
                for (blob,) in database.execute("SELECT vector FROM features WHERE key = ?", (key,)):
                    yield key, np.frombuffer(blob, dtype="<f4")

    def put(self, features: Mapping[str, Floats]) -> None:
        rows = [(key, vector.astype("<f4").tobytes()) for key, vector in features.items()]
        with self._connect() as database:
            database.executemany("INSERT OR REPLACE INTO features VALUES (?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=600)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS features (key TEXT PRIMARY KEY, vector BLOB)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"The feature cache {self.path} cannot be used ({error}). If it is damaged, delete it; "
                "otherwise set SAMEKIND_CACHE to a writable folder with free space."
            ) from error
