"""The items of one generation, and the verdict on each, in SQLite."""

import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, LiteralString, NamedTuple
from urllib.parse import quote

from samekind.collection import Listing, Skipped
from samekind.library.damage import LARGEST_ALWAYS_CHECKED, Damaged, reading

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
    -- Format 1 lacks the rest.
    split TEXT,
    held_out INTEGER NOT NULL,
    listed_across_splits INTEGER NOT NULL,
    alternative_label TEXT,  -- the likeliest other class
    alternative_share REAL  -- its probability, given that the label is wrong or missing
);
CREATE INDEX items_by_digest ON items (digest);
CREATE TABLE skipped (path BLOB NOT NULL, reason TEXT NOT NULL);
CREATE TABLE listings (path BLOB, cells TEXT NOT NULL);
"""
_ENTRY_COLUMNS = (
    "id, path, columns, digest, kind, domain, label, object, split, held_out, listed_across_splits, "
    "suggested_label, p_wrong, flagged, no_class, duplicate_group"
)
"""In the order of `_row` and `Catalogue._entry`."""

# The views shadow the table. Format 1 stored the likeliest other class only where it was the suggestion.
_FORMAT_1_ITEMS = """(SELECT
    *, NULL AS split, 0 AS held_out, 0 AS listed_across_splits, NULL AS alternative_share,
    CASE WHEN flagged OR label IS NULL THEN suggested_label END AS alternative_label
FROM main.items)"""
_PLAIN_VIEW = "CREATE TEMP VIEW items AS SELECT * FROM {items}"
# A doubt between two classes that are now one is no doubt.
_RENAMED_VIEW = """
CREATE TEMP VIEW items AS SELECT
    position, id, path, columns, digest, kind, domain, object, no_class, duplicate_group, stamp,
    split, held_out, listed_across_splits, alternative_share,
    renamed(label) AS label,
    renamed(suggested_label) AS suggested_label,
    nullif(renamed(alternative_label), renamed(label)) AS alternative_label,
    CASE WHEN renamed(alternative_label) = renamed(label) THEN 0.0 ELSE p_wrong END AS p_wrong,
    flagged AND renamed(suggested_label) IS NOT renamed(label) AS flagged
FROM {items}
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
    split: str | None
    """As its source spells it."""
    held_out: bool
    """A test item: it is judged and can be reviewed, but teaches nothing, and no search finds it."""
    listed_across_splits: bool
    """The sources put this very file in several splits."""
    reviewed: bool = False
    set_aside: bool = False
    """Reviewed, and left without a label and out of searches."""
    clashes: bool = False
    """Its source has been given yet another label since the review, which stands."""


def write_catalogue(
    file: Path,
    entries: Iterable[Entry],
    stamps: Iterable[str],
    alternatives: Iterable[tuple[str | None, float | None]],
    skipped: Iterable[Skipped],
    listings: Iterable[Listing],
) -> None:
    """The entries are as the fit has them, without reviews or recalibration.

    `alternatives` holds each one's likeliest other class, and that class's share of all the others.
    """
    rows = enumerate(zip(entries, stamps, alternatives, strict=True))
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            f"INSERT INTO items (position, {_ENTRY_COLUMNS}, stamp, alternative_label, alternative_share) "
            f"VALUES ({', '.join('?' * 20)})",
            ((position, *_row(entry), stamp, *alternative) for position, (entry, stamp, alternative) in rows),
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
    split = (entry.split, entry.held_out, entry.listed_across_splits)
    return *file, entry.domain, entry.label, entry.object, *split, *verdict


class _Database:
    """One connection for all threads. It closes when the last of them lets go of it."""

    def __init__(self, file: Path) -> None:
        # Never written again, so it needs no locks and opens on read-only disks.
        # Not `as_uri`, whose form for a Windows network share SQLite refuses.
        rooted = ("/" if file.drive.endswith(":") else "") + file.as_posix()
        address = f"file://{quote(os.fsencode(rooted), safe='/:')}?mode=ro&immutable=1"
        with reading(file):
            file.open("rb").close()  # SQLite would not tell a missing file from a forbidden one
            self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._file, self._turn = file, threading.Lock()
        self.close = weakref.finalize(self, self._connection.close)

    def define(self, name: str, function: Rename) -> None:
        self._connection.create_function(name, 1, cache(function), deterministic=True)

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._turn:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.ProgrammingError:  # it has been closed
            raise
        except sqlite3.DatabaseError as error:
            raise Damaged(self._file, str(error)) from error


class Catalogue:
    """Reads the items as they were stored, without reviews. `locate` says where a recorded path is now."""

    def __init__(self, file: Path, locate: Callable[[Path], Path], rename: Rename | None = None) -> None:
        self._file, self._locate, self._rename = file, locate, rename
        self._database = _Database(file)
        names = {name for _, name, *_ in self._database.rows("PRAGMA table_info(items)")}
        self.is_format_1 = "held_out" not in names
        if rename:
            self._database.define("renamed", rename)
        view = _RENAMED_VIEW if rename else _PLAIN_VIEW
        self._database.rows(view.format(items=_FORMAT_1_ITEMS if self.is_format_1 else "main.items"))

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

    def check(self, thorough: bool) -> None:
        """For a file without a checksum. A large one is read only if `thorough`."""
        if not thorough and self._file.stat().st_size > LARGEST_ALWAYS_CHECKED:
            return
        garbled = (
            "SELECT 1 FROM items WHERE NOT json_valid(columns) "
            "UNION ALL SELECT 1 FROM listings WHERE NOT json_valid(cells)"
        )
        if self._database.rows("PRAGMA integrity_check(1)") != [("ok",)] or self._database.rows(garbled):
            raise Damaged(self._file, "its tables are inconsistent")

    def some_files(self, count: int) -> list[tuple[Path, str]]:
        """The paths and digests of at most so many items, evenly spread."""
        step = max(1, -(-len(self) // count))
        rows = self._database.rows("SELECT path, digest FROM items WHERE position % ? = 0", step)
        return [(self._path(path), digest) for path, digest in rows]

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

    def has_fitted(self, digest: str) -> bool:
        """Whether any item with this content is no test item."""
        return bool(self._database.rows("SELECT 1 FROM items WHERE digest = ? AND NOT held_out", digest))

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

    @cached_property
    def _listed_splits(self) -> dict[bytes, str]:
        """By path. Format 1 has the splits only in the sources' rows."""
        query = "SELECT path, json_extract(cells, '$.split') AS split FROM listings WHERE split != ''"
        return dict(self._database.rows(query)) if self.is_format_1 else {}

    def _select(self, clause: str, *values: object) -> dict[int, Entry]:
        rows = self._database.rows(f"SELECT position, {_ENTRY_COLUMNS} FROM items {clause}", *values)
        return {row[0]: self._entry(row) for row in rows}

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        _, id_, path, columns, digest, kind, domain, label, object_, split, held_out, across, *verdict = row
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
            split=split or self._listed_splits.get(path),
            held_out=bool(held_out),
            listed_across_splits=bool(across),
        )

    def _path(self, recorded: bytes) -> Path:
        return self._locate(Path(os.fsdecode(recorded)))
