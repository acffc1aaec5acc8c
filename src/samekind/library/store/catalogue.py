"""Reading the items of one generation and the verdict on each label, from `items.sqlite`."""

import json
import math
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any, LiteralString, NamedTuple
from urllib.parse import quote

import numpy as np

from samekind.arrays import Bools, Floats
from samekind.collection import Listing, Skipped
from samekind.encoders.pictures.measurement import VERSION, WIDTH
from samekind.library.store.checksums import LARGEST_ALWAYS_CHECKED, Damaged, reading
from samekind.library.store.tables import (
    ITEM_COLUMNS,
    ItemTable,
    ListingTable,
    PictureCopy,
    PictureTable,
    Tables,
)
from samekind.shapes.measurement import size_of, unit_of

DEFECTS = ("dark", "overexposed", "blurred", "blank", "tiny")
"""What may be wrong with a picture. The catalogue stores each as the bit of its place here."""

_ENTRY_COLUMNS = (
    "id, path, columns, digest, kind, domain, label, object, split, held_out, listed_across_splits, "
    "suggested_label, p_wrong, flagged, no_class, duplicate_group, shape_group, defects, variation, added"
)
"""The columns that hold an `Entry`, in the order in which `Catalogue._entry` lists them."""

# The views shadow the table. Format 1 stored the likeliest other class only where it was the suggestion.
_FORMAT_1_ITEMS = """(SELECT
    *, NULL AS split, 0 AS held_out, 0 AS listed_across_splits, NULL AS alternative_share,
    CASE WHEN flagged OR label IS NULL THEN suggested_label END AS alternative_label
FROM main.items)"""
_UNMEASURED_ITEMS = "(SELECT *, NULL AS shape_group, NULL AS measurement FROM {items})"
_ITEMS_WITHOUT_DEFECTS = "(SELECT *, 0 AS defects, NULL AS variation, NULL AS added FROM {items})"
_PLAIN_VIEW = "CREATE TEMP VIEW items AS SELECT * FROM {items}"
# If a merge has made the label and the likeliest other class one class, the label is right.
_RENAMED_VIEW = """
CREATE TEMP VIEW items AS SELECT
    position, id, path, columns, digest, kind, domain, object, no_class, duplicate_group, stamp,
    split, held_out, listed_across_splits, alternative_share, shape_group, measurement,
    defects, variation, added,
    renamed(label) AS label,
    renamed(suggested_label) AS suggested_label,
    nullif(renamed(alternative_label), renamed(label)) AS alternative_label,
    CASE WHEN renamed(alternative_label) = renamed(label) THEN 0.0 ELSE p_wrong END AS p_wrong,
    flagged AND renamed(suggested_label) IS NOT renamed(label) AS flagged
FROM {items}
"""
_LISTED = "(SELECT value FROM json_each(?))"
"""The values of a parameter that is a JSON array."""

_ROWS_AT_ONCE = 256
"""So few rows are still in the CPU's cache when they are turned into columns."""

Rename = Callable[[str | None], str | None]
"""A function from a stored label to the present name of its class."""


class ItemFile(NamedTuple):
    """The part of an item that is needed to match it with a review."""

    row: int
    """The item's position in the catalogue and the arrays."""
    id: int
    path: Path
    digest: str
    kind: str
    label: str | None
    """The label that the source gives."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An item of a library, with the verdict on its label.

    >>> entry = library.item(1)
    >>> entry.path.name, entry.label, entry.flagged
    ('blue0.png', 'blue', False)
    """

    id: int
    """The item's number. Later fits and updates keep it while the file keeps its content or its path."""
    path: Path
    digest: str
    """The SHA-256 of the file."""
    kind: str
    domain: str
    label: str | None
    """The reviewed label or, without a review, the source's label."""
    source_label: str | None
    object: str | None
    columns: Mapping[str, str]
    """The item's cells in the manifest's further columns."""
    suggested_label: str | None
    p_wrong: float
    """The probability that the label is wrong."""
    flagged: bool
    no_class: bool
    """Whether the item looks like none of the classes."""
    duplicate_group: int | None
    """A number shared by copies of one picture or shape. Each fit or update may change it."""
    split: str | None
    """The item's split, as its source spells it."""
    held_out: bool
    """Whether it is a test item, which is judged and can be reviewed, but is neither fitted nor searched."""
    listed_across_splits: bool
    """Whether the sources list this same file in several splits."""
    size: tuple[float, float, float] | None
    """A 3D item's three extents in any pose, largest first, in its file's units."""
    unit: str | None
    """The unit of `size`, such as `mm` or `m`, if the file states one."""
    shape_group: int | None
    """A number shared by the items that are one shape in several sizes. Each fit or update may change it."""
    defects: tuple[str, ...]
    """Which of `dark`, `overexposed`, `blurred`, `blank` and `tiny` a picture is, for its domain."""
    variation: str | None
    """`mirrored`, `cropped` or `mirrored and cropped`, if only that puts a picture in its duplicate group.

    It is None for the group's original and its plain copies, and for an item that has no duplicate.
    """
    added: datetime | None = field(compare=False)
    """When the item joined the library, in UTC. It is None if the library did not record that then."""
    reviewed: bool = False
    set_aside: bool = False
    """Whether a review has taken its label away and left it out of searches."""
    clashes: bool = False
    """Whether its source has given it a third label since the review. The review stays in force."""

    @property
    def dimensions(self) -> str:
        """The size for a person to read, such as `12 x 10 x 9.96 mm`. It is empty if there is no size."""
        sides = (np.format_float_positional(side, 4, fractional=False, trim="-") for side in self.size or ())
        return f"{' x '.join(sides)} {self.unit or ''}".rstrip()


class Verdict(NamedTuple):
    """What the catalogue stores about one label, before reviews and recalibration."""

    suggested_label: str | None
    p_wrong: float
    flagged: bool
    alternative_label: str | None
    """The likeliest other class, to be suggested if reviews show the label to be in doubt after all."""
    alternative_share: float | None
    """The probability of the alternative, given that the label is wrong or missing."""


def defect_bits(defects: Iterable[str]) -> int:
    """The number under which the catalogue stores these defects."""
    return sum(1 << DEFECTS.index(name) for name in defects)


@cache
def _defect_names(bits: int) -> tuple[str, ...]:
    return tuple(name for name in DEFECTS if bits & defect_bits([name]))


class _Database:
    """A read-only connection that threads share. It closes when the last reference to it goes."""

    def __init__(self, file: Path) -> None:
        # Never written again, so it needs no locks and opens on read-only disks.
        # Not `as_uri`, whose form for a Windows network share SQLite refuses.
        rooted = ("/" if file.drive.endswith(":") else "") + file.as_posix()
        address = f"file://{quote(os.fsencode(rooted), safe='/:')}?mode=ro&immutable=1"
        with reading(file):
            file.open("rb").close()  # SQLite would not tell a missing file from a forbidden one
            self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._file = file
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, self._connection.close)

    def define(self, name: str, function: Rename) -> None:
        """Make a Python function available to queries under this name."""
        self._connection.create_function(name, 1, cache(function), deterministic=True)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._cursor(query, values) as cursor:
            return cursor.fetchall()

    def columns(self, query: str, *values: object) -> list[list[Any]]:
        """The result of a query, as a list for each of its columns."""
        with self._cursor(query, values) as cursor:
            columns: list[list[Any]] = [[] for _ in cursor.description]
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                for column, part in zip(columns, zip(*rows, strict=True), strict=True):
                    column.extend(part)
        return columns

    @contextmanager
    def _cursor(self, query: str, values: Sequence[object]) -> Iterator[sqlite3.Cursor]:
        try:
            with self._lock:
                yield self._connection.execute(query, values)
        except sqlite3.ProgrammingError:  # it has been closed
            raise
        except sqlite3.DatabaseError as error:
            raise Damaged(self._file, str(error)) from error


class Catalogue:
    """Reads the items as they were stored, without reviews."""

    def __init__(
        self, file: Path, locate: Callable[[Path], Path] | None = None, rename: Rename | None = None
    ) -> None:
        """Open the file. `locate` says where a recorded path has moved, and `rename` is applied to labels."""
        self._file = file
        self._locate = locate
        self._rename = rename
        self._database = _Database(file)
        names = {name for _, name, *_ in self._database.rows("PRAGMA table_info(items)")}
        self.is_format_1 = "held_out" not in names
        self._has_all_columns = names == {"position", *ITEM_COLUMNS}
        if rename:
            self._database.define("renamed", rename)
        view = _RENAMED_VIEW if rename else _PLAIN_VIEW
        items = _FORMAT_1_ITEMS if self.is_format_1 else "main.items"
        if "measurement" not in names:
            items = _UNMEASURED_ITEMS.format(items=items)
        if "defects" not in names:
            items = _ITEMS_WITHOUT_DEFECTS.format(items=items)
        self._database.rows(view.format(items=items))

    def renamed(self, rename: Rename) -> "Catalogue":
        """A new catalogue of the same items, with their classes under other names."""
        first = self._rename or (lambda label: label)
        return Catalogue(self._file, self._locate, lambda label: rename(first(label)))

    def __len__(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM items")[0][0])

    def __contains__(self, digest: object) -> bool:
        """Whether any item has this digest."""
        return bool(self._database.rows("SELECT 1 FROM items WHERE digest = ? LIMIT 1", digest))

    def close(self) -> None:
        self._database.close()

    def check(self, thorough: bool) -> None:
        """Raise `Damaged` if the tables are inconsistent. A large file is checked only if `thorough`."""
        if not thorough and self._file.stat().st_size > LARGEST_ALWAYS_CHECKED:
            return
        garbled = (
            "SELECT 1 FROM items WHERE NOT json_valid(columns) "
            "UNION ALL SELECT 1 FROM listings WHERE NOT json_valid(cells)"
        )
        if self._database.rows("PRAGMA integrity_check(1)") != [("ok",)] or self._database.rows(garbled):
            raise Damaged(self._file, "its tables are inconsistent")

    def some_files(self, count: int) -> list[tuple[Path, str]]:
        """The paths and digests of at most `count` items, spread evenly over the catalogue."""
        step = max(1, math.ceil(len(self) / count))
        rows = self._database.rows("SELECT path, digest FROM items WHERE position % ? = 0", step)
        return [(self._path(path), digest) for path, digest in rows]

    def entries(self) -> list[Entry]:
        return list(self._select("ORDER BY position").values())

    def entries_at(self, positions: Sequence[int]) -> dict[int, Entry]:
        """The items at these positions, by position and in that order."""
        return self._select(f"WHERE position IN {_LISTED} ORDER BY position", json.dumps(list(positions)))

    def tables(self) -> Tables:
        """All that the file holds. The listings have their paths as they were recorded."""
        listings = self._database.columns("SELECT path, cells FROM listings ORDER BY rowid")
        is_as_stored = self._has_all_columns and self._has_pictures and not (self._locate or self._rename)
        file = self._file if is_as_stored else None
        return Tables(self.item_table(), self.pictures(), self.skipped(), ListingTable(*listings), file)

    def item_table(self) -> ItemTable:
        query = f"SELECT {', '.join(ITEM_COLUMNS)} FROM items ORDER BY position"
        ids, paths, *others = self._database.columns(query)
        return ItemTable(ids, list(map(self._location, paths)), *others)

    def locations(self) -> list[str]:
        """The items' paths as text, by position."""
        return list(map(self._location, self.column("path")))

    def entry(self, position: int) -> Entry:
        return self._select("WHERE position = ?", int(position))[int(position)]

    def position_of(self, id_: int) -> int | None:
        """The position of the item with this id, or None if there is no such item."""
        if not 0 <= int(id_) < 2**63:
            return None
        return next(iter(self._select("WHERE id = ?", int(id_))), None)

    def with_content(self, digest: str) -> dict[int, Entry]:
        """The items with this digest, by position."""
        return self._select("WHERE digest = ? ORDER BY position", digest)

    def has_fitted(self, digest: str) -> bool:
        """Whether an item with this digest was fitted, rather than held out."""
        return bool(self._database.rows("SELECT 1 FROM items WHERE digest = ? AND NOT held_out", digest))

    def files_with(self, digests: Iterable[str]) -> list[ItemFile]:
        """The files of the items with these digests."""
        return self._files(f"digest IN {_LISTED}", list(digests))

    def files_at(self, positions: Iterable[int]) -> list[ItemFile]:
        """The files of the items at these positions."""
        return self._files(f"position IN {_LISTED} ORDER BY position", list(positions))

    def column(self, name: LiteralString) -> list[Any]:
        """The values of one column of `items`, by position."""
        return self._database.columns(f"SELECT {name} FROM items ORDER BY position")[0]

    def grouped(self) -> list[tuple[int, str | int]]:
        """The position and the object, or else the duplicate group, of each item that has either."""
        group = "coalesce(object, duplicate_group)"
        return self._database.rows(f"SELECT position, {group} FROM items WHERE {group} IS NOT NULL")

    def measurement(self, position: int) -> Floats | None:
        """The item's measurement, or None if it is a picture or has not been measured."""
        ((blob,),) = self._database.rows("SELECT measurement FROM items WHERE position = ?", int(position))
        return None if blob is None else np.frombuffer(blob, "<f4")

    def measurements(self) -> dict[int, Floats]:
        """The measurement of each 3D item that has one, by position."""
        query = "SELECT position, measurement FROM items WHERE measurement IS NOT NULL ORDER BY position"
        return {position: np.frombuffer(blob, "<f4") for position, blob in self._database.rows(query)}

    def pictures(self) -> PictureTable:
        """The pictures' measurements, where those are of the present version, and the copies among them."""
        if not self._has_pictures:
            return PictureTable.empty()
        query = "SELECT digest, measurement FROM pictures WHERE version = ?"
        digests, blobs = self._database.columns(query, VERSION)
        copies = self._database.rows("SELECT * FROM copies ORDER BY rowid")
        return PictureTable(
            digests,
            np.frombuffer(b"".join(blobs), "<f2").reshape(-1, WIDTH),
            [PictureCopy(first, second, *map(bool, how)) for first, second, *how in copies],
        )

    def defect_masks(self) -> dict[str, Bools]:
        """For each of `DEFECTS`, a mask by position of the items that have it."""
        bits = np.array(self.column("defects"), dtype=np.int64)
        return {name: bits & defect_bits([name]) != 0 for name in DEFECTS}

    def digests(self) -> dict[tuple[Path, str], str]:
        """Each file's digest by its path and stamp, so that an unchanged file need not be read again."""
        rows = self._database.rows("SELECT path, stamp, digest FROM items")
        return {(self._path(path), stamp): digest for path, stamp, digest in rows}

    def skipped(self) -> list[Skipped]:
        rows = self._database.rows("SELECT * FROM skipped ORDER BY rowid")
        return [Skipped(self._path(path), reason) for path, reason in rows]

    def listings(self) -> list[Listing]:
        """Every row that the sources had, including the rows of files that were skipped."""
        rows = self._database.rows("SELECT * FROM listings ORDER BY rowid")
        return [Listing(path and self._location(path), json.loads(cells)) for path, cells in rows]

    @cached_property
    def _listed_splits(self) -> dict[bytes, str]:
        """Each file's split by its path, for format 1, which has splits only in the sources' rows."""
        query = "SELECT path, json_extract(cells, '$.split') AS split FROM listings WHERE split != ''"
        return dict(self._database.rows(query)) if self.is_format_1 else {}

    @cached_property
    def _has_pictures(self) -> bool:
        return bool(self._database.rows("SELECT 1 FROM sqlite_master WHERE name = 'copies'"))

    def _files(self, condition: str, listed: Sequence[object]) -> list[ItemFile]:
        query = f"SELECT position, id, path, digest, kind, label FROM items WHERE {condition}"
        rows = self._database.rows(query, json.dumps(listed))
        return [ItemFile(row, id_, self._path(path), *rest) for row, id_, path, *rest in rows]

    def _select(self, clause: str, *values: object) -> dict[int, Entry]:
        rows = self._database.rows(
            f"SELECT position, {_ENTRY_COLUMNS}, measurement FROM items {clause}", *values
        )
        return {row[0]: self._entry(row) for row in rows}

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        _, id_, path, columns, digest, kind, domain, label, object_, split, held_out, across, *verdict = row
        suggested_label, p_wrong, flagged, no_class, duplicate_group, *found = verdict
        shape_group, defects, variation, added, blob = found
        measurement = None if blob is None else np.frombuffer(blob, "<f4")
        return Entry(
            id=id_,
            path=self._path(path),
            digest=digest,
            kind=kind,
            domain=domain,
            label=label,
            source_label=label,
            object=object_,
            columns={} if columns == "{}" else json.loads(columns),
            suggested_label=suggested_label,
            p_wrong=p_wrong,
            flagged=bool(flagged),
            no_class=bool(no_class),
            duplicate_group=duplicate_group,
            split=split or self._listed_splits.get(path),
            held_out=bool(held_out),
            listed_across_splits=bool(across),
            size=None if measurement is None else size_of(measurement),
            unit=None if measurement is None else unit_of(measurement),
            shape_group=shape_group,
            defects=_defect_names(defects),
            variation=variation,
            added=None if added is None else datetime.fromtimestamp(added, UTC),
        )

    def _path(self, recorded: bytes) -> Path:
        path = Path(os.fsdecode(recorded))
        return self._locate(path) if self._locate else path

    def _location(self, recorded: bytes) -> str:
        return str(self._path(recorded)) if self._locate else os.fsdecode(recorded)
