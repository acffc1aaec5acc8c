"""The items of one generation, and the verdict on each, in SQLite."""

import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, LiteralString, NamedTuple
from urllib.parse import quote

from samekind.collection import Listing, Skipped

_SCHEMA = """
CREATE TABLE items (
    position INTEGER PRIMARY KEY,  -- the item's row in the arrays
    id INTEGER NOT NULL UNIQUE,
    path BLOB NOT NULL,  -- a file name need not be valid Unicode
    columns TEXT NOT NULL,  -- JSON
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    domain TEXT NOT NULL,
    label TEXT,  -- the source's, and the verdict is on it
    object TEXT,
    suggested_label TEXT,
    p_wrong REAL NOT NULL,
    flagged INTEGER NOT NULL,
    no_class INTEGER NOT NULL,
    duplicate_group INTEGER,
    stamp TEXT NOT NULL,
    alternative_label TEXT  -- the likeliest other class; not in format 1
);
CREATE INDEX items_by_digest ON items (digest);
CREATE TABLE skipped (path BLOB NOT NULL, reason TEXT NOT NULL);
CREATE TABLE listings (path BLOB, cells TEXT NOT NULL);
"""
_ENTRY_COLUMNS = (
    "id, path, columns, digest, kind, domain, label, object, suggested_label, p_wrong, flagged, no_class, "
    "duplicate_group"
)
"""In the order of `_row` and `Catalogue._entry`."""

# Shadows the table. A doubt between two classes that are now one is no doubt.
_RENAMED_VIEW = """
CREATE TEMP VIEW items AS SELECT
    position, id, path, columns, digest, kind, domain, object, no_class, duplicate_group, stamp,
    renamed(label) AS label,
    renamed(suggested_label) AS suggested_label,
    nullif(renamed({alternative}), renamed(label)) AS alternative_label,
    CASE WHEN renamed({alternative}) = renamed(label) THEN 0.0 ELSE p_wrong END AS p_wrong,
    flagged AND renamed(suggested_label) IS NOT renamed(label) AS flagged
FROM main.items
"""

Rename = Callable[[str | None], str | None]


class Held(NamedTuple):
    """What it takes to match an item with a review."""

    row: int
    id: int
    path: Path
    digest: str
    kind: str
    label: str | None
    """The source's."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An item of a library."""

    id: int
    """Kept by later fits and updates, while the file keeps its content or its path."""
    path: Path
    digest: str
    """SHA-256 of the file."""
    kind: str
    domain: str
    label: str | None
    """As reviewed, or else as its source gives it."""
    source_label: str | None
    object: str | None
    columns: Mapping[str, str]
    """The manifest's further columns."""
    suggested_label: str | None
    p_wrong: float
    flagged: bool
    no_class: bool
    """It looks like none of the classes."""
    duplicate_group: int | None
    """Shared by the items that are one picture or shape. It may change with each fit or update."""
    reviewed: bool = False
    set_aside: bool = False
    """Reviewed, and left without a label and out of searches."""
    clashes: bool = False
    """Its source has been given yet another label since the review, which stands."""


def write_catalogue(
    file: Path,
    entries: Iterable[Entry],
    stamps: Iterable[str],
    alternative_labels: Iterable[str | None],
    skipped: Iterable[Skipped],
    listings: Iterable[Listing],
) -> None:
    """The entries are as the fit has them, without reviews or recalibration."""
    rows = enumerate(zip(entries, stamps, alternative_labels, strict=True))
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            f"INSERT INTO items (position, {_ENTRY_COLUMNS}, stamp, alternative_label) "
            f"VALUES ({', '.join('?' * 16)})",
            ((position, *_row(entry), stamp, alternative) for position, (entry, stamp, alternative) in rows),
        )
        database.executemany(
            "INSERT INTO skipped VALUES (?, ?)", ((os.fsencode(one.path), one.reason) for one in skipped)
        )
        database.executemany(
            "INSERT INTO listings VALUES (?, ?)",
            ((one.path and os.fsencode(one.path), json.dumps(dict(one.cells))) for one in listings),
        )


def _row(entry: Entry) -> tuple[object, ...]:
    file = (entry.id, os.fsencode(entry.path), json.dumps(dict(entry.columns)), entry.digest, entry.kind)
    verdict = (entry.suggested_label, entry.p_wrong, entry.flagged, entry.no_class, entry.duplicate_group)
    return *file, entry.domain, entry.label, entry.object, *verdict


class _Database:
    """One connection for all threads. It closes when the last of them lets go of it."""

    def __init__(self, file: Path) -> None:
        # Never written again, so it needs no locks and opens on read-only disks.
        # Not `as_uri`, whose form for a Windows network share SQLite refuses.
        rooted = ("/" if file.drive.endswith(":") else "") + file.as_posix()
        address = f"file://{quote(os.fsencode(rooted), safe='/:')}?mode=ro&immutable=1"
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._turn = threading.Lock()
        self.close = weakref.finalize(self, self._connection.close)

    def define(self, name: str, function: Rename) -> None:
        self._connection.create_function(name, 1, cache(function), deterministic=True)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()


class Catalogue:
    """Reads the items as they were stored, without reviews. `locate` says where a recorded path is now."""

    def __init__(self, file: Path, locate: Callable[[Path], Path], rename: Rename | None = None) -> None:
        self._file, self._locate, self._rename = file, locate, rename
        self._database = _Database(file)
        if rename:
            self._database.define("renamed", rename)
            self._database.rows(_RENAMED_VIEW.format(alternative=self._alternative_column()))

    def renamed(self, rename: Rename) -> "Catalogue":
        """The same items, with their classes under other names. It opens the file again."""
        first = self._rename or (lambda label: label)
        return Catalogue(self._file, self._locate, lambda label: rename(first(label)))

    def __len__(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM items")[0][0])

    def __contains__(self, digest: object) -> bool:
        return bool(self._database.rows("SELECT 1 FROM items WHERE digest = ? LIMIT 1", digest))

    def close(self) -> None:
        self._database.close()

    def entries(self) -> list[Entry]:
        return list(self._select("ORDER BY position").values())

    def entry(self, position: int) -> Entry:
        return self._select("WHERE position = ?", int(position))[int(position)]

    def position_of(self, id_: int) -> int | None:
        if not 0 <= int(id_) < 2**63:
            return None
        return next(iter(self._select("WHERE id = ?", int(id_))), None)

    def with_content(self, digest: str) -> dict[int, Entry]:
        """The items with this digest, by position."""
        return self._select("WHERE digest = ? ORDER BY position", digest)

    def held(self, digests: Iterable[str] | None = None) -> list[Held]:
        """All items, or those with these digests."""
        query = "SELECT position, id, path, digest, kind, label FROM items"
        if digests is None:
            rows = self._database.rows(query)
        else:
            wanted = json.dumps(list(digests))
            rows = self._database.rows(f"{query} WHERE digest IN (SELECT value FROM json_each(?))", wanted)
        return [Held(row, id_, self._path(path), *rest) for row, id_, path, *rest in rows]

    def column(self, name: LiteralString) -> list[Any]:
        return [value for (value,) in self._database.rows(f"SELECT {name} FROM items ORDER BY position")]

    def alternative_labels(self) -> list[str | None]:
        return self.column(self._alternative_column())

    def grouped(self) -> list[tuple[int, str | int]]:
        """The position of each item that has an object or else duplicates, and that name or group."""
        group = "coalesce(object, duplicate_group)"
        return self._database.rows(f"SELECT position, {group} FROM items WHERE {group} IS NOT NULL")

    def digests(self) -> dict[tuple[Path, str], str]:
        """By path and stamp, so that an unchanged file need not be read again."""
        rows = self._database.rows("SELECT path, stamp, digest FROM items")
        return {(self._path(path), stamp): digest for path, stamp, digest in rows}

    def skipped(self) -> list[Skipped]:
        rows = self._database.rows("SELECT * FROM skipped ORDER BY rowid")
        return [Skipped(self._path(path), reason) for path, reason in rows]

    def listings(self) -> list[Listing]:
        rows = self._database.rows("SELECT * FROM listings ORDER BY rowid")
        return [Listing(path and self._path(path), json.loads(cells)) for path, cells in rows]

    def _alternative_column(self) -> LiteralString:
        """Format 1 stored an item's likeliest other class only where it was the suggestion."""
        names = {name for _, name, *_ in self._database.rows("PRAGMA table_info(items)")}
        return (
            "alternative_label"
            if "alternative_label" in names
            else "CASE WHEN flagged THEN suggested_label END"
        )

    def _select(self, clause: str, *values: object) -> dict[int, Entry]:
        rows = self._database.rows(f"SELECT position, {_ENTRY_COLUMNS} FROM items {clause}", *values)
        return {row[0]: self._entry(row) for row in rows}

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        _, id_, path, columns, digest, kind, domain, label, object_, *verdict = row
        suggested_label, p_wrong, flagged, no_class, duplicate_group = verdict
        return Entry(
            id=id_,
            path=self._path(path),
            digest=digest,
            kind=kind,
            domain=domain,
            label=label,
            source_label=label,
            object=object_,
            columns=json.loads(columns),
            suggested_label=suggested_label,
            p_wrong=p_wrong,
            flagged=bool(flagged),
            no_class=bool(no_class),
            duplicate_group=duplicate_group,
        )

    def _path(self, recorded: bytes) -> Path:
        return self._locate(Path(os.fsdecode(recorded)))
