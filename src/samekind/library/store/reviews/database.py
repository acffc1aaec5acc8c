"""The review store, `reviews.sqlite`: its tables, and reading them. `writes.py` adds to it.

People's decisions are the one thing in a library that cannot be computed again, so none is ever deleted. The
store knows a file by content and path, never by an item's id, so it may be copied into any library of the
same files. `matching.py` finds the items that it speaks of.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock

from samekind.collection import loose_key, name_key
from samekind.errors import InputError
from samekind.library.store.class_renames import renamed
from samekind.library.store.flushing import flush
from samekind.library.store.reviews.signatures import Signature

REVIEWS = "reviews.sqlite"
_EXPECTED = "reviews.expected"
"""An empty file that exists from the first decision on, so that the loss of the store is noticed."""
_LOCK = "reviews.lock"
_UNFINISHED = "reviews.sqlite.new"
REVIEW_FILES = {REVIEWS, f"{REVIEWS}-journal", _EXPECTED, _LOCK, _UNFINISHED}

Action = Literal["label", "aside", "clear"]
Decision = tuple[Action, str | None]
"""What a person decided on an item: an action, and the class if the action is `label`."""

# Format 1 has the first three tables. They keep their columns, so that its stores need no conversion.
_TABLES = {
    "decisions": """
        number INTEGER PRIMARY KEY,  -- a file's last decision that is not undone is the one in force
        batch INTEGER NOT NULL,
        made_at TEXT NOT NULL,
        item INTEGER NOT NULL,  -- in files
        action TEXT NOT NULL,  -- label, aside or clear
        label TEXT,
        source_label TEXT,
        digest TEXT NOT NULL,  -- of the content that the person saw
        undone INTEGER NOT NULL DEFAULT 0
    """,
    "files": "item INTEGER PRIMARY KEY, path BLOB NOT NULL, digest TEXT NOT NULL",
    "renamings": "last_decision INTEGER, old TEXT, new TEXT",
    "requested_renamings": "renaming INTEGER PRIMARY KEY, batch INTEGER, undone INTEGER, adopted INTEGER",
    "absent_files": "item INTEGER PRIMARY KEY",
    "resaves": "digest TEXT PRIMARY KEY, original TEXT NOT NULL",
    "signatures": "digest TEXT PRIMARY KEY, form TEXT NOT NULL, data BLOB NOT NULL",
    "class_members": "last_renaming INTEGER NOT NULL, label TEXT NOT NULL, digest TEXT NOT NULL",
    "origins": "decision INTEGER PRIMARY KEY, sheet BLOB NOT NULL, subject BLOB NOT NULL",
}


@dataclass(frozen=True, slots=True)
class ReviewedFile:
    """A reviewed file or a copy of one, as it was last seen."""

    id: int
    """The store's number for the file: its item's id when it was recorded, or negative if that was taken."""
    path: Path
    digest: str
    is_absent: bool = False


@dataclass(frozen=True, slots=True)
class Review:
    """One recorded decision. Its label is None unless the action is `label`."""

    action: Action
    label: str | None
    source_label: str | None
    """The label that the source gave when the person decided."""
    number: int = 0
    """The decision's number in the log."""


class Origin(NamedTuple):
    """The row of a sheet that a decision came from."""

    sheet: Path
    subject: str
    """The row's key or, if it has none, its file's path."""


class SheetDecision(NamedTuple):
    """A recorded decision that came from a sheet, with its number in the log."""

    sheet: Path
    decision: Decision
    number: int


class Renaming(NamedTuple):
    """One recorded change of a class's name."""

    number: int
    last_decision: int
    """The number of the last decision that was recorded under the old name."""
    old: str
    """The `name_key` of the old name."""
    new: str
    batch: int | None
    """The batch of the `samekind rename`, or None if the sources renamed the class."""
    is_adopted: bool
    """Whether the sources use the new name themselves."""

    @property
    def pair(self) -> tuple[str, str]:
        return self.old, self.new


@dataclass(frozen=True)
class ReviewLog:
    """The content of the store at one moment, with every class under its latest name."""

    files: Mapping[int, ReviewedFile] = field(default_factory=dict)
    latest: Mapping[int, Review] = field(default_factory=dict)
    """Each file's last decision that is not undone, by the file's number, oldest first."""
    decided: frozenset[int] = frozenset()
    """The numbers of the files that have ever had a decision."""
    resaves: Mapping[str, str] = field(default_factory=dict)
    """For a digest, an earlier digest of the same picture or shape."""
    renamings: Sequence[Renaming] = ()
    class_members: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The digests of a few items of each class that the sources had."""

    @property
    def requested(self) -> list[Renaming]:
        """The renamings that the sources have not adopted, which must still be applied to their labels."""
        return [renaming for renaming in self.renamings if not renaming.is_adopted]


class ReviewStore:
    """A library's `reviews.sqlite`, which need not exist yet. Each call opens it anew."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._file = library / REVIEWS

    def stamp(self) -> tuple[int, ...] | None:
        """The file's identity, size and times, which change when it is written. None if it is missing."""
        with suppress(OSError):
            status = self._file.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return None

    def revision(self) -> int:
        """The number of writes so far. It tells apart two writes that leave the same `stamp`."""
        if self.stamp() is None:
            return 0
        with self._reading() as database:
            return _revision(database)

    def read(self) -> ReviewLog:
        """Read the log. A store that is damaged or has been lost raises `InputError`."""
        is_expected = (self._library / _EXPECTED).exists()  # first, since a writer makes it last
        if not self._file.exists():
            if is_expected:
                raise self._lost("the file is missing")
            return ReviewLog()
        with self._reading() as database:
            log = _read_log(database)
            if is_expected and not (log.decided or _rows(database, "renamings")):
                raise self._lost("the file holds no decision")
            return log

    def check(self) -> None:
        """Raise `InputError` if any table is damaged, even one that `read` does not use."""
        if self._file.exists():
            with self._reading() as database:
                if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise self._lost("the file is damaged")

    def signature(self, digest: str) -> Signature | None:
        """The stored signature of the content with this digest, if there is one."""
        with self._reading() as database:
            rows = _rows(database, "signatures", "form, data", "WHERE digest = ?", digest)
        return Signature(*rows[0]) if rows else None

    def signature_forms(self) -> dict[str, str]:
        """The form of each stored signature, by digest."""
        if not self._file.exists():
            return {}
        with self._reading() as database:
            return dict(_rows(database, "signatures", "digest, form"))

    def sheet_decisions(self, log: ReviewLog) -> dict[str, list[SheetDecision]]:
        """The decisions that came from sheets and are not undone, by `Origin.subject`, oldest first."""
        if not log.decided:
            return {}
        columns = "subject, sheet, action, label, number"
        clause = "JOIN decisions ON number = decision WHERE NOT undone ORDER BY number"
        with self._reading() as database:
            rows = _rows(database, "origins", columns, clause)
        taken = defaultdict(list)
        for subject, sheet, action, label, number in rows:
            decision = (action, renamed(label, _renamings_since(number, log.renamings)))
            taken[os.fsdecode(subject)].append(SheetDecision(Path(os.fsdecode(sheet)), decision, number))
        return dict(taken)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, from reading the log until the transaction that depends on it."""
        with self._unwritable_explained():
            held = FileLock(self._library / _LOCK).acquire()
        with held:
            yield

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction, which is on disk when the block ends. The caller must hold the lock."""
        # A new store appears whole, so an empty file always means damage.
        file = self._file if self._file.exists() else self._library / _UNFINISHED
        with self._unwritable_explained():
            (self._library / _UNFINISHED).unlink(missing_ok=True)
            with closing(sqlite3.connect(file, timeout=600)) as database, database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE")
                for table, columns in _TABLES.items():
                    database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
                yield database
                if database.total_changes:  # otherwise the file is left untouched
                    database.execute(f"PRAGMA user_version = {_revision(database) + 1}")
                holds_reviews = any(_rows(database, t, "1", "LIMIT 1") for t in ("decisions", "renamings"))
            if file != self._file:
                file.replace(self._file)
                flush(self._library)
        if holds_reviews and not (self._library / _EXPECTED).exists():
            with suppress(OSError):  # the decisions are saved, and the next writer tries again
                (self._library / _EXPECTED).touch()

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            # Not read-only: after a crash, whoever comes next rolls the unfinished batch back.
            with closing(sqlite3.connect(self._file, timeout=600)) as database:
                database.execute("BEGIN")
                if not _has_table(database, "decisions"):
                    raise self._lost("the file is empty, or is no store of reviews")
                yield database
        except sqlite3.Error as error:
            raise self._lost(str(error)) from error

    def _lost(self, cause: str) -> InputError:
        in_the_way = " and ".join(name for name in (REVIEWS, _EXPECTED) if (self._library / name).exists())
        return InputError(
            f"The reviews in {self._file} cannot be read ({cause}). Restore that file from a backup, or "
            f"move {in_the_way} out of the library to go on without them."
        )

    @contextmanager
    def _unwritable_explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise self._lost(str(error)) from error
            raise InputError(
                f"{self._file} could not be written ({error}), and is as it was. Check that there is free "
                "space and that you may write there."
            ) from error


def _read_log(database: sqlite3.Connection) -> ReviewLog:
    requests = {number: rest for number, *rest in _rows(database, "requested_renamings")}
    renamings: list[Renaming] = []
    for number, last_decision, old, new in _rows(database, "renamings", "rowid, *", "ORDER BY rowid"):
        batch, is_undone, is_adopted = requests.get(number, (None, False, True))
        if is_adopted or not is_undone:  # once the sources have the new name, the reviews must keep it
            keys = [old] if number in requests else _keys_of_format_1(database, old, last_decision, renamings)
            renamings += [Renaming(number, last_decision, key, new, batch, bool(is_adopted)) for key in keys]

    latest = {}
    columns = "max(number), item, action, label, source_label"  # SQLite takes all from the last row
    rows = _rows(database, "decisions", columns, "WHERE NOT undone GROUP BY item ORDER BY 1")
    for number, item, action, label, source_label in rows:
        since = _renamings_since(number, renamings)
        latest[item] = Review(action, renamed(label, since), renamed(source_label, since), number)

    members = defaultdict(list)
    for last_renaming, label, digest in _rows(database, "class_members"):
        members[str(renamed(label, [r.pair for r in renamings if r.number > last_renaming]))].append(digest)

    absent = {item for (item,) in _rows(database, "absent_files")}
    return ReviewLog(
        files={
            item: ReviewedFile(item, Path(os.fsdecode(path)), digest, item in absent)
            for item, path, digest in _rows(database, "files")
        },
        latest=latest,
        decided=frozenset(item for (item,) in _rows(database, "decisions", "DISTINCT item")),
        resaves=dict(_rows(database, "resaves")),
        renamings=renamings,
        class_members=dict(members),
    )


def _renamings_since(decision: int, renamings: Sequence[Renaming]) -> list[tuple[str, str]]:
    return [renaming.pair for renaming in renamings if decision <= renaming.last_decision]


def _keys_of_format_1(
    database: sqlite3.Connection, old: str, last_decision: int, earlier: Sequence[Renaming]
) -> list[str]:
    """The `name_key`s of a renamed class, which format 1 recorded by its `loose_key`."""
    rows = _rows(database, "decisions", "DISTINCT label, source_label", "WHERE number <= ?", last_decision)
    names = {name for row in rows for name in row if name} | {renaming.new for renaming in earlier}
    return sorted({name_key(name) for name in names if loose_key(name) == old}) or [old]


def _rows(
    database: sqlite3.Connection, table: str, columns: str = "*", clause: str = "", *values: object
) -> list[Any]:
    """Select rows from a table. A table that an older store lacks has no rows."""
    if not _has_table(database, table):
        return []
    return database.execute(f"SELECT {columns} FROM {table} {clause}", values).fetchall()


def _revision(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _has_table(database: sqlite3.Connection, table: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone())
