"""Writing to the review store. The caller must hold its lock, and must have read the log under that lock."""

import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from heapq import nsmallest
from typing import NamedTuple

from samekind.collection import name_key
from samekind.library.store.catalogue import ItemFile
from samekind.library.store.reviews.database import Origin, Renaming, Review, ReviewStore
from samekind.library.store.reviews.matching import MatchedReviews
from samekind.library.store.reviews.signatures import Signature

_MEMBERS_KEPT = 9
"""The number of digests stored for each class, by which it is recognised under another name.

Inferring a merge takes five items, so this allows for a few of them to have gone.
"""
_READERS = 4
_BATCHES = "SELECT batch, undone FROM decisions UNION ALL SELECT batch, undone FROM requested_renamings"


class NewReview(NamedTuple):
    """A decision that is about to be recorded, with the id and the digest of its item."""

    id: int
    digest: str
    review: Review
    origin: Origin | None = None


def add_reviews(store: ReviewStore, matched: MatchedReviews, new: Sequence[NewReview]) -> int:
    """Record the decisions as one batch, and return the batch's number."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    ids = {one.id for one in new}
    copies = matched.copies_of({one.digest for one in new})
    signatures = _signatures(matched, [item for item in copies if item.id in ids], store.signature_forms())
    with store.transaction() as database:
        numbers = _store_matches(database, matched, copies, signatures)
        batch = _next_batch(database)
        for id_, digest, review, origin in new:
            number = database.execute(
                "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)",
                (batch, now, numbers[id_], review.action, review.label, review.source_label, digest),
            ).lastrowid
            if origin:
                row = number, os.fsencode(origin.sheet), os.fsencode(origin.subject)
                database.execute("INSERT OR REPLACE INTO origins VALUES (?, ?, ?)", row)
    return batch


def add_renaming(store: ReviewStore, matched: MatchedReviews, old: str, new: str) -> int:
    """Record a class's new name as a batch of its own, and return the batch's number."""
    with store.transaction() as database:
        _store_matches(database, matched, [], {})
        batch = _next_batch(database)
        _rename(database, name_key(old), new, batch)
    return batch


def undo(store: ReviewStore, batch: int | None) -> int:
    """Undo a batch, by default the last that stands, and count the files or classes that this changes."""
    before = store.read()
    if not (before.decided or before.renamings):
        return 0
    with store.transaction() as database:
        if batch is None:
            (batch,) = database.execute(f"SELECT max(batch) FROM ({_BATCHES}) WHERE NOT undone").fetchone()
        database.execute("UPDATE decisions SET undone = 1 WHERE batch = ?", (batch,))
        database.execute("UPDATE requested_renamings SET undone = 1 WHERE batch = ?", (batch,))
    after = store.read()
    if renamings := len(before.renamings) - len(after.renamings):
        return renamings
    return sum(_effect(review) != _effect(after.latest.get(n)) for n, review in before.latest.items())


def sync_with_items(store: ReviewStore, matched: MatchedReviews, adopted: Iterable[Renaming] = ()) -> None:
    """Store where the reviewed files are now, what they look like, and what their classes are called.

    `adopted` are the renames of classes that the folders or manifests have since made too.
    """
    log = matched.log
    if not (log.decided or log.renamings):
        return
    copies = matched.copies_of({file.digest for file in log.files.values()})
    # Features are taken again each time, since the encoder may have changed.
    with_pixels = {digest for digest, form in store.signature_forms().items() if form == "pixels"}
    signatures = _signatures(matched, matched.places.values(), with_pixels)
    with store.transaction() as database:
        _store_matches(database, matched, copies, signatures, renews_members=True)
        numbers = ((renaming.number,) for renaming in adopted)
        database.executemany("UPDATE requested_renamings SET adopted = 1 WHERE renaming = ?", numbers)


def _store_matches(
    database: sqlite3.Connection,
    matched: MatchedReviews,
    copies: Sequence[ItemFile],
    signatures: Mapping[str, Signature],
    renews_members: bool = False,
) -> dict[int, int]:
    """Store what the matching found, and return the store's number for each item id.

    The `copies` of reviewed content are stored too, so that none is later taken for the reviewed file.
    """
    log, places = matched.log, matched.places
    numbers = dict(matched.numbers)
    moved = [n for n, item in places.items() if item.path != log.files[n].path]
    rows = [(n, places[n].path, log.files[n].digest) for n in moved]
    # A file is stored under its item id, or under a new negative number if another file has taken that.
    lowest = min([0, *log.files])
    for item in copies:
        if item.id not in numbers:
            if item.id in log.files:
                lowest -= 1
            numbers[item.id] = lowest if item.id in log.files else item.id
            rows.append((numbers[item.id], item.path, item.digest))
    files = ((number, os.fsencode(path), digest) for number, path, digest in rows)
    database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", files)
    back = ((n,) for n in places if log.files[n].is_absent)
    database.executemany("DELETE FROM absent_files WHERE item = ?", back)
    gone = ((n,) for n, file in log.files.items() if n not in places and not file.is_absent)
    database.executemany("INSERT INTO absent_files VALUES (?)", gone)
    resaves = matched.contents.resaves.items() - log.resaves.items()
    database.executemany("INSERT OR REPLACE INTO resaves VALUES (?, ?)", resaves)
    signed = ((digest, one.form, one.data, digest) for digest, one in signatures.items())
    # EXCEPT spares writing a row that is there already.
    database.executemany(
        "INSERT OR REPLACE INTO signatures SELECT ?, ?, ? EXCEPT SELECT * FROM signatures WHERE digest = ?",
        signed,
    )
    # An undone `samekind rename` still shows in the stored labels. Recording their names would make it last.
    if not matched.has_source_names:
        return numbers
    for old, new in matched.renamed.items():
        _rename(database, old, new, None)
    known_classes = set(map(name_key, log.class_members))
    if renews_members or known_classes != set(map(name_key, matched.lookup.classes)):
        _store_class_members(database, matched.lookup.labels_and_digests())
    return numbers


def _store_class_members(database: sqlite3.Connection, items: Iterable[tuple[str | None, str]]) -> None:
    members = defaultdict(list)
    for label, digest in items:
        if label:
            members[label].append(digest)
    (last,) = database.execute("SELECT coalesce(max(rowid), 0) FROM renamings").fetchone()
    rows = [
        (last, label, one) for label, digests in members.items() for one in nsmallest(_MEMBERS_KEPT, digests)
    ]
    if sorted(rows) != sorted(database.execute("SELECT * FROM class_members")):
        database.execute("DELETE FROM class_members")
        database.executemany("INSERT INTO class_members VALUES (?, ?, ?)", rows)


def _signatures(
    matched: MatchedReviews, items: Iterable[ItemFile], known: Iterable[str]
) -> dict[str, Signature]:
    """The items' signatures by digest, except the `known` digests'. Features are the last resort."""
    wanted = {matched.contents.of(item.digest): item for item in items}
    for content in known:
        wanted.pop(content, None)
    with ThreadPoolExecutor(_READERS) as pool:
        pixels = list(pool.map(matched.lookup.pixel_signature, wanted.values()))
    signatures, lookup = {}, matched.lookup
    for (content, item), from_pixels in zip(wanted.items(), pixels, strict=True):
        if signature := from_pixels or lookup.shape_signature(item) or lookup.feature_signature(item):
            signatures[content] = signature
    return signatures


def _rename(database: sqlite3.Connection, old: str, new: str, batch: int | None) -> None:
    """Insert a renaming. One without a batch was made in the sources, and so counts as adopted."""
    insert = "INSERT INTO renamings SELECT coalesce(max(number), 0), ?, ? FROM decisions"
    row = database.execute(insert, (old, new)).lastrowid, batch, batch is None
    database.execute("INSERT INTO requested_renamings VALUES (?, ?, 0, ?)", row)


def _next_batch(database: sqlite3.Connection) -> int:
    """A new batch number: the time in milliseconds, so that a restored store repeats no number."""
    (last,) = database.execute(f"SELECT coalesce(max(batch), 0) FROM ({_BATCHES})").fetchone()
    return max(int(last) + 1, time.time_ns() // 1_000_000)


def _effect(review: Review | None) -> tuple[str | None, str | None] | None:
    """What a decision changes about its item. A withdrawal has the same effect as no decision."""
    return None if review is None or review.action == "clear" else (review.label, review.source_label)
