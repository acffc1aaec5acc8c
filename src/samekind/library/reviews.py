"""People's decisions: the one thing in a library that cannot be computed again. Nothing here is deleted."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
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
        digest TEXT NOT NULL,  -- of the content that the person saw
        undone INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE TABLE IF NOT EXISTS files (item INTEGER PRIMARY KEY, path BLOB NOT NULL, digest TEXT NOT NULL)",
    # A class that the sources renamed, for the decisions up to that number.
    "CREATE TABLE IF NOT EXISTS renamings (last_decision INTEGER, old TEXT, new TEXT)",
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
    labelled_digest: str = ""
    """Of the content that was given the label in force. Empty if the item was set aside, or is unreviewed."""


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

    def stamp(self) -> tuple[int, ...] | None:
        """Changes when anything is written."""
        with suppress(OSError):
            status = self._file.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return None

    def in_force(self, classes: Iterable[str | None]) -> dict[int, Review]:
        """By item id, oldest first, with the labels spelt as `classes` now are."""
        key = cache(name_key)
        spellings = {name_key(name): name for name in set(classes) if name}
        renamings = self._read("SELECT * FROM renamings ORDER BY rowid")

        def current(label: str | None, number: int) -> str | None:
            for last_decision, old, new in renamings:
                label = new if label and number <= last_decision and key(label) == old else label
            return label and spellings.setdefault(key(label), label)

        return {
            item: Review(action, current(label, number), current(source_label, number))
            for number, item, action, label, source_label, _ in self._latest()
            if action != "clear"
        }

    def files(self) -> list[ReviewedFile]:
        labelled = {item: digest for _, item, action, _, _, digest in self._latest() if action == "label"}
        rows = self._read("SELECT item, path, digest FROM files")
        return [
            ReviewedFile(id_, Path(os.fsdecode(path)), digest, labelled.get(id_, ""))
            for id_, path, digest in rows
        ]

    def add(self, decisions: Sequence[tuple[Identified, Review]]) -> int:
        """As one batch, whose number it returns."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._writing() as database:
            (batch,) = database.execute("SELECT coalesce(max(batch), 0) + 1 FROM decisions").fetchone()
            database.executemany(
                "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)",
                (
                    (batch, now, file.id, one.action, one.label, one.source_label, file.digest)
                    for file, one in decisions
                ),
            )
            _remember(database, (file for file, _ in decisions))
        return int(batch)

    def undo(self, batch: int | None) -> int:
        """Takes back that batch, or the last one that is in force, and counts its decisions."""
        last = "SELECT max(batch) FROM decisions WHERE NOT undone"
        undo = f"UPDATE decisions SET undone = 1 WHERE NOT undone AND batch = coalesce(?, ({last}))"
        with self._writing() as database:
            return database.execute(undo, (batch,)).rowcount

    def follow(self, items: Iterable[Identified]) -> None:
        """Notes where the reviewed ones among these items are now."""
        known = {file.id: file for file in self.files()}
        if moved := [
            i for i in items if i.id in known and (i.path, i.digest) != (known[i.id].path, known[i.id].digest)
        ]:
            with self._writing() as database:
                _remember(database, moved)

    def rename(self, classes: Mapping[str, str]) -> None:
        """Carries the decisions so far over to these classes' new names."""
        if classes and self._file.exists():
            with self._writing() as database:
                insert = "INSERT INTO renamings SELECT coalesce(max(number), 0), ?, ? FROM decisions"
                database.executemany(insert, ((name_key(old), new) for old, new in classes.items()))

    def _latest(self) -> list[sqlite3.Row]:
        columns = (
            "max(number), item, action, label, source_label, digest"  # SQLite takes all from the last row
        )
        return self._read(f"SELECT {columns} FROM decisions WHERE NOT undone GROUP BY item ORDER BY 1")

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
