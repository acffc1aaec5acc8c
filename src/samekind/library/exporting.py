"""The sources as one manifest, with the reviewed labels."""

from collections.abc import Iterator
from pathlib import Path

from samekind.collection import name_key
from samekind.collection.locating import Locator
from samekind.errors import InputError
from samekind.library.generation import Generation
from samekind.library.reviews import Review, Reviews
from samekind.library.row_keys import RowKey
from samekind.library.sources import Source

REVIEW_COLUMN, KEY_COLUMN = "samekind_review", "samekind_key"


class SourceEdited(InputError):
    """An update must come first."""


def exported_rows(library: Path, generation: Generation, folder: Path | None) -> Iterator[list[str]]:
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
    # A reviewed item may since have become a test item, or unreadable.
    present = {entry.id for entry in entries.values()}
    ids = {file.path: file.id for file in Reviews(library).files() if file.id not in present}
    ids |= {path: entry.id for path, entry in entries.items()}

    found = {name: None for listing in listings for name in listing.cells}
    added = ["label", *["object"] * record.reading.pair_by_stem, REVIEW_COLUMN, KEY_COLUMN]
    names = [*found, *(name for name in added if name not in found)]
    yield [name if record.titles.get(name) in (None, *names) else record.titles[name] for name in names]
    for listing in listings:
        cells, entry = {**listing.cells, REVIEW_COLUMN: ""}, None
        if listing.path is not None:
            if not locator or locator.locate(cells["path"])[0] != listing.path:
                cells["path"] = str(listing.path)
            if (entry := entries.get(listing.path)) and record.reading.pair_by_stem:
                cells["object"] = entry.object or ""
            if review := generation.reviews.get(ids.get(listing.path, 0)):
                cells |= {"label": review.label or "", REVIEW_COLUMN: _state(review, cells.get("label", ""))}
        cells[KEY_COLUMN] = str(RowKey.of(entry, cells["path"], cells.get("label"), cells[REVIEW_COLUMN]))
        yield [cells.get(name, "") for name in names]


def _state(review: Review, listed_label: str) -> str:
    if review.label is None:
        return "set aside"
    return "confirmed" if name_key(review.label) == name_key(listed_label) else "corrected"
