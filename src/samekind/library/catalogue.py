"""The items of one fit, and the verdict on each, in SQLite."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from samekind.collection import Skipped

_SCHEMA = """
CREATE TABLE items (
    position INTEGER PRIMARY KEY,  -- the item's row in the arrays
    id INTEGER NOT NULL UNIQUE,
    path BLOB NOT NULL,  -- a file name need not be valid Unicode
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    domain TEXT NOT NULL,
    label TEXT,
    object TEXT,
    columns TEXT NOT NULL,  -- JSON
    suggested_label TEXT,
    p_wrong REAL NOT NULL,
    flagged INTEGER NOT NULL
);
CREATE INDEX items_by_digest ON items (digest);
CREATE TABLE skipped (path BLOB NOT NULL, reason TEXT NOT NULL);
"""


@dataclass(frozen=True, slots=True)
class Entry:
    """An item of a library."""

    id: int
    """Kept by later fits of the same library, while the file keeps its path or its content."""
    path: Path
    digest: str
    """SHA-256 of the file."""
    kind: str
    domain: str
    label: str | None
    """As given."""
    object: str | None
    columns: Mapping[str, str]
    """The manifest's further columns."""
    suggested_label: str | None
    p_wrong: float
    flagged: bool


def write_catalogue(file: Path, entries: Iterable[Entry], skipped: Iterable[Skipped]) -> None:
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            f"INSERT INTO items VALUES ({', '.join('?' * 12)})",
            (
                (
                    *(position, entry.id, os.fsencode(entry.path), entry.digest, entry.kind, entry.domain),
                    *(entry.label, entry.object, json.dumps(dict(entry.columns))),
                    *(entry.suggested_label, entry.p_wrong, entry.flagged),
                )
                for position, entry in enumerate(entries)
            ),
        )
        database.executemany(
            "INSERT INTO skipped VALUES (?, ?)", ((os.fsencode(one.path), one.reason) for one in skipped)
        )


class Catalogue:
    """Reads a catalogue. `locate` says where a recorded path is now."""

    def __init__(self, file: Path, locate: Callable[[Path], Path]) -> None:
        # Never written again, so it needs no locks and opens on read-only disks.
        address = f"{file.as_uri()}?mode=ro&immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._locate = locate

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM items").fetchone()[0])

    def close(self) -> None:
        self._database.close()

    def entries(self) -> list[Entry]:
        return [self._entry(row) for row in self._database.execute("SELECT * FROM items ORDER BY position")]

    def entry(self, position: int) -> Entry:
        row = self._database.execute("SELECT * FROM items WHERE position = ?", (int(position),)).fetchone()
        return self._entry(row)

    def with_content(self, digest: str) -> dict[int, Entry]:
        """By position."""
        rows = self._database.execute("SELECT * FROM items WHERE digest = ? ORDER BY position", (digest,))
        return {row[0]: self._entry(row) for row in rows}

    def column(self, name: Literal["domain", "label", "object", "suggested_label"]) -> list[Any]:
        return [value for (value,) in self._database.execute(f"SELECT {name} FROM items ORDER BY position")]

    def skipped(self) -> list[Skipped]:
        rows = self._database.execute("SELECT * FROM skipped ORDER BY rowid")
        return [Skipped(self._path(path), reason) for path, reason in rows]

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        _, id_, path, digest, kind, domain, label, object_, columns, suggested, p_wrong, flagged = row
        described = (digest, kind, domain, label, object_, json.loads(columns))
        return Entry(id_, self._path(path), *described, suggested, p_wrong, bool(flagged))

    def _path(self, recorded: bytes) -> Path:
        return self._locate(Path(os.fsdecode(recorded)))
