"""People's decisions: the one thing in a library that cannot be computed again. Nothing here is deleted."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Protocol

from samekind.collection import name_key
from samekind.errors import InputError

REVIEWS = "reviews.sqlite"

Action = Literal["label", "aside", "clear"]

_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS decisions (
        number INTEGER PRIMARY KEY,  -- an item's last decision that is not undone is the one in force
        batch INTEGER NOT NULL,
        made_at TEXT NOT NULL,
        item INTEGER NOT NULL,
        action TEXT NOT NULL,  -- label, aside or clear
        label TEXT,
        source_label TEXT,
        undone INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE TABLE IF NOT EXISTS files (item INTEGER PRIMARY KEY, path BLOB NOT NULL, digest TEXT NOT NULL)",
)


class Identified(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def path(self) -> Path: ...
    @property
    def digest(self) -> str: ...


@dataclass(frozen=True, slots=True)
class ReviewedFile:
    """As it was last seen, so that it is known again if it leaves the library and comes back."""

    id: int
    path: Path
    digest: str


@dataclass(frozen=True, slots=True)
class Review:
    action: Action
    label: str | None
    source_label: str | None
    """What the source said when the person decided."""


class Reviews:
    """Each call is one transaction, which is on disk when it returns."""

    def __init__(self, library: Path) -> None:
        self._file = library / REVIEWS

    def in_force(self, classes: Iterable[str | None]) -> dict[int, Review]:
        """By item id, with the labels spelt as `classes` now are."""
        spellings = {name_key(name): name for name in set(classes) if name}
        rows = self._read(
            "SELECT item, action, label, source_label FROM decisions WHERE NOT undone ORDER BY number"
        )
        latest = {
            item: Review(action, label and spellings.setdefault(name_key(label), label), source_label)
            for item, action, label, source_label in rows
        }
        return {item: review for item, review in latest.items() if review.action != "clear"}

    def files(self) -> list[ReviewedFile]:
        rows = self._read("SELECT item, path, digest FROM files")
        return [ReviewedFile(item, Path(os.fsdecode(path)), digest) for item, path, digest in rows]

    def add(self, decisions: Sequence[tuple[Identified, Review]]) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._writing() as database:
            (batch,) = database.execute("SELECT coalesce(max(batch), 0) + 1 FROM decisions").fetchone()
            database.executemany(
                "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)",
                ((batch, now, file.id, one.action, one.label, one.source_label) for file, one in decisions),
            )
            _remember(database, (file for file, _ in decisions))

    def undo(self) -> int:
        """Takes back the last batch that is in force, and counts its decisions."""
        last = "SELECT max(batch) FROM decisions WHERE NOT undone"
        with self._writing() as database:
            return database.execute(f"UPDATE decisions SET undone = 1 WHERE batch = ({last})").rowcount

    def follow(self, items: Iterable[Identified]) -> None:
        """Notes where the reviewed ones among these items are now."""
        known = {file.id: file for file in self.files()}
        now = (ReviewedFile(item.id, item.path, item.digest) for item in items if item.id in known)
        if moved := [file for file in now if file != known[file.id]]:
            with self._writing() as database:
                _remember(database, moved)

    def _read(self, query: str) -> list[sqlite3.Row]:
        if not self._file.exists():
            return []
        try:
            # Not read-only: after a crash, whoever comes next rolls the unfinished batch back.
            with closing(sqlite3.connect(self._file, timeout=600)) as database:
                has_tables = database.execute("SELECT 1 FROM sqlite_master").fetchone()
                return database.execute(query).fetchall() if has_tables else []
        except sqlite3.Error as error:
            raise InputError(
                f"The reviews in {self._file} cannot be read ({error}). Restore that file from a backup, or "
                "move it out of the library to go on without them."
            ) from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file, timeout=600)) as database, database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE")
                for table in _SCHEMA:
                    database.execute(table)
                yield database
        except sqlite3.Error as error:
            raise InputError(
                f"{self._file} could not be written ({error}), and is as it was. Check that there is free "
                "space and that you may write there."
            ) from error


def _remember(database: sqlite3.Connection, files: Iterable[Identified]) -> None:
    rows = ((file.id, os.fsencode(file.path), file.digest) for file in files)
    database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", rows)
