"""Exporting the sources as one manifest, with the reviewed labels."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from samekind.collection import Listing, name_key
from samekind.collection.manifests.locating import Locator
from samekind.errors import InputError
from samekind.formats import content_digest
from samekind.library.review.row_keys import KEY_COLUMN, REVIEW_COLUMN, SET_ASIDE, RowKey
from samekind.library.sources import Source
from samekind.library.store.catalogue import Entry
from samekind.library.store.class_renames import renamer
from samekind.library.store.generation import Generation
from samekind.library.store.reviews.database import ReviewedFile
from samekind.library.store.reviews.matching import Contents
from samekind.library.store.snapshot import Snapshot

SIZE_COLUMNS = ("length", "width", "height", "unit")
_EXPORTED_SIZE_COLUMNS = [f"samekind_{name}" for name in SIZE_COLUMNS]
"""A parts list may well have a length or a unit of its own, which must stay as it is."""


class SourceEdited(InputError):
    """A manifest or a file has changed since the library read it, so an update must precede an export.

    >>> try:
    ...     library.export("clean.csv")
    ... except SourceEdited:
    ...     library.update()
    ...     library.export("clean.csv")
    """


def exported_rows(snapshot: Snapshot, folder: Path | None) -> Iterator[list[str]]:
    """Yield the header, and then every row that the sources had, for test items and unreadable files too.

    A path stays as it was typed if that finds the file from `folder`. Any other path is made absolute.
    """
    generation = snapshot.generation
    record, matched = generation.record, generation.matched
    check_sources_unedited(generation)
    locator = Locator(folder) if folder else None
    listings = generation.catalogue.listings()
    entries: dict[Path | None, Entry] = {entry.path: entry for entry in snapshot.items.entries()}
    waiting = {file.path: (file, review) for file, review in matched.waiting}
    rename = renamer([one.pair for one in matched.log.requested], ())

    names = _column_names(listings, record.reading.pair_by_stem, any(one.size for one in entries.values()))
    yield [name if record.titles.get(name) in (None, *names) else record.titles[name] for name in names]
    for listing in listings:
        cells = {**listing.cells, REVIEW_COLUMN: ""}
        if label := rename(cells.get("label")):
            cells["label"] = label
        if listing.path and (not locator or locator.locate(cells["path"])[0] != listing.path):
            cells["path"] = str(listing.path)
        if entry := entries.get(listing.path):
            if record.reading.pair_by_stem:
                cells["object"] = cells.get("object") or entry.object or ""
            cells |= dict(zip(_EXPORTED_SIZE_COLUMNS, size_cells(entry), strict=True))
            if entry.reviewed:
                cells |= _review_cells(entry.label, label)
        elif listing.path in waiting and not _is_replaced(waiting[listing.path][0], matched.contents):
            cells |= _review_cells(waiting[listing.path][1].label, label)  # its file is out of reach
        elif listing.path and not label and listing.cells.get(REVIEW_COLUMN) == SET_ASIDE:
            cells[REVIEW_COLUMN] = SET_ASIDE  # its file was out of reach, so no review was made of it
        last = matched.last_decision(entry.id) if entry else 0
        cells[KEY_COLUMN] = str(
            RowKey.of(entry, cells["path"], cells.get("label"), cells[REVIEW_COLUMN], last)
        )
        yield [cells.get(name, "") for name in names]


def size_cells(entry: Entry) -> list[str]:
    """An item's cells under `SIZE_COLUMNS`, which are empty for a picture."""
    sides = [f"{side:g}" for side in entry.size] if entry.size else ["", "", ""]
    return [*sides, entry.unit or ""]


def check_sources_unedited(generation: Generation) -> None:
    """Raise `SourceEdited` if a manifest, or a label file in a folder, differs from the one that was read."""
    for source in (*generation.sources, *generation.label_files):
        if Source.at(Path(source.path)).digest not in (source.digest, None):
            raise SourceEdited(
                f"{source.path} has been edited since the library read it, and an export would lose those "
                "edits. Run `samekind update` first."
            )


def _column_names(listings: Sequence[Listing], pair_by_stem: bool, has_sizes: bool) -> list[str]:
    """The sources' columns, followed by those that an export adds."""
    found = [name for listing in listings for name in listing.cells]
    added = ["label", "object"] if pair_by_stem else ["label"]
    sizes = _EXPORTED_SIZE_COLUMNS if has_sizes else []
    return list(dict.fromkeys([*found, *added, REVIEW_COLUMN, KEY_COLUMN, *sizes]))


def _is_replaced(file: ReviewedFile, contents: Contents) -> bool:
    """Whether the path of a reviewed file now holds another picture or shape."""
    try:
        return contents.of(content_digest(file.path)) != contents.of(file.digest)
    except OSError:
        return False


def _review_cells(decided: str | None, listed: str | None) -> dict[str, str]:
    """The label and the state of review of a row, given the label that was decided and the source's."""
    if decided is None:
        return {"label": "", REVIEW_COLUMN: SET_ASIDE}
    state = "confirmed" if name_key(decided) == name_key(listed or "") else "corrected"
    return {"label": decided, REVIEW_COLUMN: state}
