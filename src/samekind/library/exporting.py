"""The sources as one manifest, with the reviewed labels."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from samekind.collection import name_key
from samekind.collection.manifests.locating import Locator
from samekind.errors import InputError
from samekind.formats import content_digest
from samekind.library.generation import Generation
from samekind.library.matching import Contents
from samekind.library.renaming import renamer
from samekind.library.reviews import Review, ReviewedFile
from samekind.library.row_keys import KEY_COLUMN, REVIEW_COLUMN, SET_ASIDE, RowKey
from samekind.library.sources import Source


class SourceEdited(InputError):
    """An update must come first."""


def exported_rows(generation: Generation, folder: Path | None) -> Iterator[list[str]]:
    """The header, and every row that the sources had: test items and unreadable files too.

    A path stays as it was typed if that finds the file from `folder`. Any other is made absolute.
    """
    for source in generation.sources:
        if Source.at(Path(source.path)).digest not in (source.digest, None):
            raise SourceEdited(
                f"{source.path} has been edited since the library read it, and an export would lose those "
                "edits. Run `samekind update` first."
            )
    catalogue, record, locator = generation.catalogue, generation.record, folder and Locator(folder)
    listings, entries = catalogue.listings(), {entry.path: entry for entry in catalogue.entries()}
    matched = generation.matched
    waiting = {file.path: (file, review) for file, review in matched.waiting}
    rename = renamer([one.pair for one in matched.log.requested], ())

    found = {name: None for listing in listings for name in listing.cells}
    added = ["label", *["object"] * record.reading.pair_by_stem, REVIEW_COLUMN, KEY_COLUMN]
    names = [*found, *(name for name in added if name not in found)]
    yield [name if record.titles.get(name) in (None, *names) else record.titles[name] for name in names]
    for listing in listings:
        cells, entry = {**listing.cells, REVIEW_COLUMN: ""}, None
        if label := rename(cells.get("label")):
            cells["label"] = label
        if listing.path is not None:
            if not locator or locator.locate(cells["path"])[0] != listing.path:
                cells["path"] = str(listing.path)
            if (entry := entries.get(listing.path)) and record.reading.pair_by_stem:
                cells["object"] = cells.get("object") or entry.object or ""
            review = generation.reviews.get(entry.id) if entry else None
            # A reviewed item may since have become a test item, or be out of reach.
            if (
                not entry
                and (left := waiting.get(listing.path))
                and not _is_replaced(left[0], matched.contents)
            ):
                review = left[1]
            if not entry and not cells.get("label") and listing.cells.get(REVIEW_COLUMN) == SET_ASIDE:
                cells[REVIEW_COLUMN] = SET_ASIDE  # its file was out of reach, so no review was made of it
            if review:
                entry = entry and replace(entry, reviewed=True)
                cells |= {"label": review.label or "", REVIEW_COLUMN: _state(review, cells.get("label", ""))}
        last = matched.last_decision(entry.id) if entry else 0
        cells[KEY_COLUMN] = str(
            RowKey.of(entry, cells["path"], cells.get("label"), cells[REVIEW_COLUMN], last)
        )
        yield [cells.get(name, "") for name in names]


def _is_replaced(file: ReviewedFile, contents: Contents) -> bool:
    try:
        return contents.of(content_digest(file.path)) != contents.of(file.digest)
    except OSError:
        return False


def _state(review: Review, listed_label: str) -> str:
    if review.label is None:
        return SET_ASIDE
    return "confirmed" if name_key(review.label) == name_key(listed_label) else "corrected"
