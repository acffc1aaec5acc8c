"""The sources as one manifest, with the reviewed labels."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from samekind.collection import Listing
from samekind.collection.locating import Locator
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.generation import Generation
from samekind.library.sources import Source

REVIEW_COLUMN = "samekind_review"
SET_ASIDE = "set aside"


def exported_rows(generation: Generation, folder: Path) -> Iterator[list[str]]:
    """The header, and every row that the sources had: test items and unreadable files too."""
    for source in generation.sources:
        if Source.at(Path(source.path)).digest not in (source.digest, None):
            raise InputError(
                f"{source.path} has been edited since the library read it, and an export would lose those "
                "edits. Run `samekind update` first."
            )
    listings, locator = generation.catalogue.listings(), Locator(folder)
    reviewed: dict[Path | None, Entry] = {
        entry.path: entry for entry in generation.catalogue.reviewed().values()
    }
    if generation.record.reading.pair_by_stem:
        objects = {entry.path: entry.object for entry in generation.catalogue.entries() if entry.object}
        listings = [
            replace(one, cells={**one.cells, "object": objects[one.path]}) if one.path in objects else one
            for one in listings
        ]
    found = {name: None for listing in listings for name in listing.cells}
    names = [*found, *(name for name in ("label", REVIEW_COLUMN) if name not in found)]
    titles = generation.record.titles
    yield [name if titles.get(name) in (None, *names) else titles[name] for name in names]
    for listing in listings:
        cells = {
            **listing.cells,
            **_located(listing, locator),
            **_decided(reviewed.get(listing.path)),
        }
        yield [cells.get(name, "") for name in names]


def _located(listing: Listing, locator: Locator) -> Mapping[str, str]:
    """A path stays as it was typed if it leads to the same file from the export's folder."""
    is_right = listing.path is None or locator.locate(listing.cells["path"])[0] == listing.path
    return {} if is_right else {"path": str(listing.path)}


def _decided(entry: Entry | None) -> Mapping[str, str]:
    if entry is None:
        return {}
    review = (
        SET_ASIDE if entry.set_aside else "confirmed" if entry.label == entry.source_label else "corrected"
    )
    return {"label": entry.label or "", REVIEW_COLUMN: review}
