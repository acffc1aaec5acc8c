"""Writing to the store of reviews. The caller holds its lock, and has read the log under it."""

import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import NamedTuple

from samekind.collection import name_key
from samekind.library.catalogue import Held
from samekind.library.matching import Matched
from samekind.library.reviews import Origin, Renaming, Review, Reviews
from samekind.library.signatures import Signature

_MEMBERS_KEPT = 9
"""Of each class, by which it is known under another name. That leaves a merge its five if some have gone."""
_READERS = 4
_BATCHES = "SELECT batch, undone FROM decisions UNION ALL SELECT batch, undone FROM requested_renamings"


class NewReview(NamedTuple):
    id: int
    digest: str
    review: Review
    origin: Origin | None = None


def add_reviews(store: Reviews, matched: Matched, new: Sequence[NewReview]) -> int:
    """As one batch, whose number it returns."""
    now, ids = datetime.now(UTC).isoformat(timespec="seconds"), {one.id for one in new}
    copies = matched.holdings.with_digests(matched.contents.digests({one.digest for one in new}))
    signatures = _signatures(matched, [h for h in copies if h.id in ids], store.signature_forms())
    with store.transaction() as database:
        numbers, batch = _catch_up(database, matched, copies, signatures), _next_batch(database)
        for id_, digest, review, origin in new:
            number = database.execute(
                "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)",
                (batch, now, numbers[id_], review.action, review.label, review.source_label, digest),
            ).lastrowid
            if origin:
                row = number, os.fsencode(origin.sheet), os.fsencode(origin.subject)
                database.execute("INSERT OR REPLACE INTO origins VALUES (?, ?, ?)", row)
    return batch


def add_renaming(store: Reviews, matched: Matched, old: str, new: str) -> int:
    """As a batch of its own, whose number it returns."""
    with store.transaction() as database:
        _catch_up(database, matched, [], {})
        _rename(database, name_key(old), new, batch := _next_batch(database))
    return batch


def undo(store: Reviews, batch: int | None) -> int:
    """Take back that batch, or the last one that stands. Count the files and classes that this changes."""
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


def follow(store: Reviews, matched: Matched, adopted: Iterable[Renaming] = ()) -> None:
    """Note where the reviewed files are now, what they look like, and what their classes are called."""
    log = matched.log
    if not (log.decided or log.renamings):
        return
    copies = matched.holdings.with_digests(matched.contents.digests({f.digest for f in log.files.values()}))
    # Features are taken again each time, since the encoder may have changed.
    final = {digest for digest, form in store.signature_forms().items() if form == "pixels"}
    signatures = _signatures(matched, matched.places.values(), final)
    with store.transaction() as database:
        _catch_up(database, matched, copies, signatures, renews_members=True)
        numbers = ((renaming.number,) for renaming in adopted)
        database.executemany("UPDATE requested_renamings SET adopted = 1 WHERE renaming = ?", numbers)


def _catch_up(
    database: sqlite3.Connection,
    matched: Matched,
    copies: Sequence[Held],
    signatures: Mapping[str, Signature],
    renews_members: bool = False,
) -> dict[int, int]:
    """Store what the matching found, and return the store's number for each item id.

    The `copies` of reviewed content are listed too, so that none is later taken for the reviewed file.
    """
    log, places, numbers = matched.log, matched.places, dict(matched.numbers)
    rows = [
        (n, held.path, log.files[n].digest) for n, held in places.items() if held.path != log.files[n].path
    ]
    lowest = min([0, *log.files])
    for held in copies:
        if held.id not in numbers:
            if held.id in log.files:
                lowest -= 1
            numbers[held.id] = lowest if held.id in log.files else held.id
            rows.append((numbers[held.id], held.path, held.digest))
    database.executemany(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?)",
        ((number, os.fsencode(path), digest) for number, path, digest in rows),
    )
    back = ((n,) for n in places if log.files[n].is_absent)
    database.executemany("DELETE FROM absent_files WHERE item = ?", back)
    gone = ((n,) for n, file in log.files.items() if n not in places and not file.is_absent)
    database.executemany("INSERT INTO absent_files VALUES (?)", gone)
    resaves = matched.contents.resaves.items() - log.resaves.items()
    database.executemany("INSERT OR REPLACE INTO resaves VALUES (?, ?)", resaves)
    database.executemany(
        "INSERT OR REPLACE INTO signatures VALUES (?, ?, ?)",
        ((digest, *signature) for digest, signature in signatures.items()),
    )
    if not matched.has_sources_names:  # the next update takes that rename back, and a merge would stay
        return numbers
    for old, new in matched.renamed.items():
        _rename(database, old, new, None)
    if renews_members or set(map(name_key, log.class_members)) != set(
        map(name_key, matched.holdings.classes)
    ):
        _note_members(database, matched.holdings.all())
    return numbers


def _note_members(database: sqlite3.Connection, items: Iterable[Held]) -> None:
    members = defaultdict(list)
    for held in items:
        if held.label:
            members[held.label].append(held.digest)
    database.execute("DELETE FROM class_members")
    database.executemany(
        "INSERT INTO class_members SELECT coalesce(max(rowid), 0), ?, ? FROM renamings",
        ((label, digest) for label, digests in members.items() for digest in sorted(digests)[:_MEMBERS_KEPT]),
    )


def _signatures(matched: Matched, items: Iterable[Held], known: Iterable[str]) -> dict[str, Signature]:
    """By content, for those that are not `known`. Features stand in where there are no pixels to read."""
    holdings, wanted = matched.holdings, {matched.contents.of(held.digest): held for held in items}
    for content in known:
        wanted.pop(content, None)
    with ThreadPoolExecutor(_READERS) as pool:
        pixels = list(pool.map(holdings.pixel_signature, wanted.values()))
    return {
        content: signature
        for (content, held), found in zip(wanted.items(), pixels, strict=True)
        if (signature := found or holdings.feature_signature(held))
    }


def _rename(database: sqlite3.Connection, old: str, new: str, batch: int | None) -> None:
    """Without a batch, it is the sources' own renaming, which they have therefore adopted."""
    insert = "INSERT INTO renamings SELECT coalesce(max(number), 0), ?, ? FROM decisions"
    row = database.execute(insert, (old, new)).lastrowid, batch, batch is None
    database.execute("INSERT INTO requested_renamings VALUES (?, ?, 0, ?)", row)


def _next_batch(database: sqlite3.Connection) -> int:
    """The time in milliseconds, so that a restored store does not give out a number that someone holds."""
    (last,) = database.execute(f"SELECT coalesce(max(batch), 0) FROM ({_BATCHES})").fetchone()
    return max(int(last) + 1, time.time_ns() // 1_000_000)


def _effect(review: Review | None) -> tuple[str | None, str | None] | None:
    return None if review is None or review.action == "clear" else (review.label, review.source_label)
