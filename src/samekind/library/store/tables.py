"""The tables of `items.sqlite`, as columns in memory, and writing them.

A fit or an update handles the items as columns, since an object for each would take most of an update's time.
"""

import json
import operator
import os
import shutil
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Ints
from samekind.collection import Listing, Skipped
from samekind.encoders.pictures.measurement import VERSION, WIDTH
from samekind.library.store.rows import NEW

T = TypeVar("T")
Default = TypeVar("Default")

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
    alternative_share REAL,  -- its probability, given that the label is wrong or missing
    -- Some libraries of format 2 lack these too.
    shape_group INTEGER,
    measurement BLOB,  -- a 3D item's size, unit and fingerprint, as little-endian float32
    defects INTEGER NOT NULL,  -- the sum of 1 dark, 2 overexposed, 4 blurred, 8 blank and 16 tiny
    variation TEXT,
    added REAL  -- seconds since 1970
);
-- A picture's statistics and signatures, as little-endian float16. They would slow every scan of the items.
CREATE TABLE pictures (digest TEXT PRIMARY KEY, version INTEGER NOT NULL, measurement BLOB NOT NULL);
-- The digests of two pictures that are one. If it is cropped, the second is a part of the first.
CREATE TABLE copies (first TEXT NOT NULL, second TEXT NOT NULL, mirrored INTEGER, cropped INTEGER);
CREATE TABLE skipped (path BLOB NOT NULL, reason TEXT NOT NULL);
CREATE TABLE listings (path BLOB, cells TEXT NOT NULL);
"""

ITEM_COLUMNS = (
    *("id", "path", "digest", "stamp", "added"),
    *("kind", "domain", "label", "object", "columns", "split", "held_out", "listed_across_splits"),
    *("suggested_label", "p_wrong", "flagged", "alternative_label", "alternative_share"),
    *("no_class", "duplicate_group", "shape_group", "defects", "variation", "measurement"),
)
"""The columns of `items` but for the position, in the order of the fields of `ItemTable`."""

_LARGEST_REINDEXED_SHARE = 0.2
"""If more of the items' rows change, sorting all digests once is quicker than keeping them sorted."""


class ItemTable(NamedTuple):
    """The table `items`, with a list by position for each column. `Entry` and `Verdict` explain them."""

    ids: list[int]
    locations: list[str]
    """The paths, as text."""
    digests: list[str]
    stamps: list[str]
    """Each file's `Survey` stamp."""
    added: list[float | None]
    kinds: list[str]
    domains: list[str]
    labels: list[str | None]
    objects: list[str | None]
    columns: list[str]
    """Each item's further columns, as JSON."""
    splits: list[str | None]
    held_out: list[bool]
    listed_across_splits: list[bool]
    suggested_labels: list[str | None]
    p_wrong: list[float]
    flagged: list[bool]
    alternative_labels: list[str | None]
    alternative_shares: list[float | None]
    no_class: list[bool]
    duplicate_groups: list[int | None]
    shape_groups: list[int | None]
    defects: list[int]
    variations: list[str | None]
    measurements: list[bytes | None]

    @classmethod
    def empty(cls) -> "ItemTable":
        return cls._make([] for _ in cls._fields)

    def column(self, name: str) -> list[Any]:
        """The column that has this name in `items.sqlite`."""
        return self[ITEM_COLUMNS.index(name)]

    def positions(self, locations: Sequence[str]) -> Ints:
        """The position of the item at each of these locations, or NEW."""
        return places_in(self.locations, locations)


class PictureCopy(NamedTuple):
    """The digests of two pictures that are one. If it is `cropped`, the second is a part of the first."""

    first: str
    second: str
    mirrored: bool
    cropped: bool


class PictureTable(NamedTuple):
    """The tables `pictures` and `copies`: what is known of the pixels, which an update takes over."""

    digests: list[str]
    measurements: NDArray[np.float16]
    """The row of `PictureMeasurements` for each of the digests."""
    copies: list[PictureCopy]

    @classmethod
    def empty(cls) -> "PictureTable":
        return cls([], np.zeros((0, WIDTH), dtype=np.float16), [])


class ListingTable(NamedTuple):
    """The table `listings`: the sources' rows."""

    paths: list[bytes | None]
    cells: list[str]
    """Each row's cells as JSON, in the order that an export keeps."""

    @classmethod
    def of(cls, listings: Sequence[Listing]) -> "ListingTable":
        paths = [None if one.location is None else os.fsencode(one.location) for one in listings]
        return cls(paths, as_json([one.cells for one in listings]))


class Tables(NamedTuple):
    """All that `items.sqlite` holds."""

    items: ItemTable
    pictures: PictureTable
    skipped: list[Skipped]
    listings: ListingTable
    file: Path | None = None
    """The file that holds just this in the present schema, if there is one."""

    @classmethod
    def empty(cls) -> "Tables":
        return cls(ItemTable.empty(), PictureTable.empty(), [], ListingTable([], []))


def places_in(values: Sequence[str], wanted: Iterable[str]) -> Ints:
    """The index in `values`, which are distinct, of each wanted one, or NEW if it is not among them.

    >>> places_in(["a", "b"], ["b", "c", "a"]).tolist()
    [1, -1, 0]
    """
    places = dict(zip(values, range(len(values)), strict=True))
    return np.array([places.get(value, NEW) for value in wanted], dtype=np.int64)


def taken(column: Sequence[T], positions: Ints, default: Default) -> list[T | Default]:
    """The column's value at each position, and the default where that is NEW.

    >>> taken(["a", "b"], np.array([1, NEW, 0]), None)
    ['b', None, 'a']
    """
    return [default if position == NEW else column[position] for position in positions.tolist()]


def is_kept(column: Sequence[object], positions: Ints, values: Sequence[object]) -> Bools:
    """A mask of the values that the column has at their positions, which may be NEW.

    >>> is_kept(["a", None], np.array([1, 0, NEW]), [None, "b", None]).tolist()
    [True, False, False]
    """
    return np.asarray(_are_equal(taken(column, positions, None), values) & (positions != NEW))


def left_out(positions: Ints, count: int) -> list[int]:
    """The positions below `count` that are not among these, which may be NEW.

    >>> left_out(np.array([2, NEW, 0]), 4)
    [1, 3]
    """
    is_left = np.ones(count, dtype=bool)
    is_left[positions[positions != NEW]] = False
    return list(np.flatnonzero(is_left).tolist())


def as_json(rows: Sequence[Mapping[str, str]]) -> list[str]:
    """Each row's cells as a JSON object, just as `json.dumps` writes it.

    >>> as_json([{"a": "1", "b": "2"}, {}])
    ['{"a": "1", "b": "2"}', '{}']
    """
    # One call for all rows takes a third of the time. A line break can part them, since a cell's is escaped.
    text = json.dumps(rows, separators=(",\n", ": "))
    return text[1:-1].replace(',\n"', ', "').split(",\n") if rows else []


def write_tables(file: Path, new: Tables, stored: Tables | None = None) -> None:
    """Write `items.sqlite`. If the `stored` tables have a file, it is copied and then brought up to date."""
    if stored and stored.file:
        shutil.copyfile(stored.file, file)
    else:
        stored = Tables.empty()
    with closing(sqlite3.connect(file)) as database, database:
        # Nobody reads the file until it has been flushed, and its generation is complete.
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        database.execute("PRAGMA secure_delete = ON")  # so that a removed item's path and cells are gone
        if stored.file is None:
            database.executescript(_SCHEMA)
        _write_items(database, stored.items, new.items)
        _write_pictures(database, stored.pictures, new.pictures)
        _write_listings(database, stored.listings, new.listings)
        database.execute("DELETE FROM skipped")
        skipped = ((os.fsencode(one.path), one.reason) for one in new.skipped)
        database.executemany("INSERT INTO skipped VALUES (?, ?)", skipped)


def _write_items(database: sqlite3.Connection, old: ItemTable, new: ItemTable) -> None:
    changed = _changed_rows(old, new)
    if len(changed) > _LARGEST_REINDEXED_SHARE * len(new.ids):
        database.execute("DROP INDEX IF EXISTS items_by_digest")
    # All of them go first, since an id may pass to another position.
    database.execute("DELETE FROM items WHERE position >= ?", (len(new.ids),))
    database.execute(
        "DELETE FROM items WHERE position IN (SELECT value FROM json_each(?))", (json.dumps(changed),)
    )
    columns: list[list[Any]] = [[column[row] for row in changed] for column in new]
    path = ITEM_COLUMNS.index("path")
    columns[path] = list(map(os.fsencode, columns[path]))
    database.executemany(
        f"INSERT INTO items (position, {', '.join(ITEM_COLUMNS)}) VALUES (?{', ?' * len(columns)})",
        zip(changed, *columns, strict=True),
    )
    database.execute("CREATE INDEX IF NOT EXISTS items_by_digest ON items (digest)")


def _write_pictures(database: sqlite3.Connection, old: PictureTable, new: PictureTable) -> None:
    places = places_in(old.digests, new.digests)
    database.execute("DELETE FROM pictures WHERE version != ?", (VERSION,))
    gone = ((old.digests[place],) for place in left_out(places, len(old.digests)))
    database.executemany("DELETE FROM pictures WHERE digest = ?", gone)
    added = (
        (new.digests[row], VERSION, new.measurements[row].astype("<f2").tobytes())
        for row in np.flatnonzero(places == NEW).tolist()
    )
    database.executemany("INSERT INTO pictures VALUES (?, ?, ?)", added)
    database.execute("DELETE FROM copies")
    database.executemany("INSERT INTO copies VALUES (?, ?, ?, ?)", new.copies)


def _write_listings(database: sqlite3.Connection, old: ListingTable, new: ListingTable) -> None:
    """Write the rows under the row ids from 1 up, which are those that SQLite would give them."""
    database.execute("DELETE FROM listings WHERE rowid > ?", (len(new.paths),))
    database.executemany(
        "INSERT OR REPLACE INTO listings (rowid, path, cells) VALUES (?, ?, ?)",
        ((row + 1, new.paths[row], new.cells[row]) for row in _changed_rows(old, new)),
    )


def _changed_rows(old: Sequence[list[Any]], new: Sequence[list[Any]]) -> list[int]:
    """The rows of the `new` columns that the `old` ones lack, or in which they differ."""
    is_same = np.arange(len(new[0])) < len(old[0])
    shared = np.count_nonzero(is_same)
    for before, after in zip(old, new, strict=True):
        if before[:shared] != after[:shared]:  # this is much quicker than the mask, and most columns pass
            is_same[:shared] &= _are_equal(before[:shared], after[:shared])
    return list(np.flatnonzero(~is_same).tolist())


def _are_equal(first: Sequence[object], second: Sequence[object]) -> Bools:
    return np.fromiter(map(operator.eq, first, second), dtype=bool, count=len(second))
