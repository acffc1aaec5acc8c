"""The items of one generation, and the verdict on each, in SQLite."""

import copy
import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, LiteralString
from urllib.parse import quote

from samekind.collection import Listing, Skipped, name_key
from samekind.library.reviews import Review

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
    stamp TEXT NOT NULL
);
CREATE INDEX items_by_digest ON items (digest);
CREATE TABLE skipped (path BLOB NOT NULL, reason TEXT NOT NULL);
CREATE TABLE listings (path BLOB, cells TEXT NOT NULL);
"""
_PLAIN = ("digest", "kind", "domain", "label", "object", "suggested_label", "p_wrong")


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


def with_review(entry: Entry, review: Review | None) -> Entry:
    if review is None:
        return entry
    settled = replace(entry, label=review.label, suggested_label=review.label, p_wrong=0.0, flagged=False)
    now, *agreeable = (
        name_key(label or "") for label in (entry.source_label, review.source_label, review.label)
    )
    aside = review.action == "aside"
    return replace(settled, no_class=False, reviewed=True, set_aside=aside, clashes=now not in agreeable)


def write_catalogue(
    file: Path,
    entries: Iterable[Entry],
    stamps: Iterable[str],
    skipped: Iterable[Skipped],
    listings: Iterable[Listing],
) -> None:
    """The entries are without their reviews."""
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript(_SCHEMA)
        database.executemany(
            f"INSERT INTO items VALUES ({', '.join('?' * 15)})",
            (
                (
                    *(position, entry.id, os.fsencode(entry.path), json.dumps(dict(entry.columns))),
                    *(getattr(entry, name) for name in _PLAIN),
                    *(entry.flagged, entry.no_class, entry.duplicate_group, stamp),
                )
                for position, (entry, stamp) in enumerate(zip(entries, stamps, strict=True))
            ),
        )
        database.executemany(
            "INSERT INTO skipped VALUES (?, ?)", ((os.fsencode(one.path), one.reason) for one in skipped)
        )
        database.executemany(
            "INSERT INTO listings VALUES (?, ?)",
            ((one.path and os.fsencode(one.path), json.dumps(dict(one.cells))) for one in listings),
        )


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

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()


class Catalogue:
    """Reads a catalogue, with `reviews` laid over it. `locate` says where a recorded path is now."""

    def __init__(self, file: Path, locate: Callable[[Path], Path]) -> None:
        self._database, self._locate = _Database(file), locate
        self.reviews: Mapping[int, Review] = {}

    def with_reviews(self, reviews: Mapping[int, Review]) -> "Catalogue":
        reviewed = copy.copy(self)
        reviewed.reviews = reviews
        return reviewed

    def __len__(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM items")[0][0])

    def __contains__(self, digest: object) -> bool:
        return bool(self._database.rows("SELECT 1 FROM items WHERE digest = ? LIMIT 1", digest))

    def close(self) -> None:
        self._database.close()

    def entries(self) -> list[Entry]:
        return [entry for _, entry in self._select("ORDER BY position")]

    def entries_without_reviews(self) -> list[Entry]:
        return [self._entry(row) for row in self._database.rows("SELECT * FROM items ORDER BY position")]

    def entry(self, position: int) -> Entry:
        return next(self._select("WHERE position = ?", int(position)))[1]

    def with_id(self, id_: int) -> tuple[int, Entry] | None:
        """With its position."""
        return next(self._select("WHERE id = ?", int(id_)), None) if 0 <= int(id_) < 2**63 else None

    def with_content(self, digest: str) -> dict[int, Entry]:
        """By position."""
        return dict(self._select("WHERE digest = ? ORDER BY position", digest))

    def column(self, name: LiteralString) -> list[Any]:
        """Without the reviews."""
        return [value for (value,) in self._database.rows(f"SELECT {name} FROM items ORDER BY position")]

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

    def _select(self, clause: str, *values: object) -> Iterator[tuple[int, Entry]]:
        for row in self._database.rows(f"SELECT * FROM items {clause}", *values):
            yield row[0], with_review(self._entry(row), self.reviews.get(row[1]))

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        _, id_, path, columns, *values, flagged, no_class, duplicate_group, _ = row
        plain = dict(zip(_PLAIN, values, strict=True))
        return Entry(
            id=id_,
            path=self._path(path),
            source_label=plain["label"],
            columns=json.loads(columns),
            flagged=bool(flagged),
            no_class=bool(no_class),
            duplicate_group=duplicate_group,
            **plain,
        )

    def _path(self, recorded: bytes) -> Path:
        return self._locate(Path(os.fsdecode(recorded)))
