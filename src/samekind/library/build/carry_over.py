"""Carrying ids, reviews and class names over from one generation to the next, in a fit or an update."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from samekind.arrays import Floats, Ints
from samekind.collection import Item, name_key
from samekind.errors import InputError
from samekind.library.build.ids import inherit
from samekind.library.build.scan import Found, SourceScan
from samekind.library.review.row_keys import is_listed_as_set_aside
from samekind.library.store.class_renames import infer_renames, still_needed, with_renamed_classes
from samekind.library.store.generation import Generation
from samekind.library.store.reviews.database import Renaming, Review, ReviewLog, ReviewStore
from samekind.library.store.reviews.item_lookup import ItemLookup, ListLookup
from samekind.library.store.reviews.matching import Contents, MatchedReviews, match
from samekind.library.store.reviews.writes import NewReview, add_reviews, sync_with_items
from samekind.library.store.tables import ItemTable, taken
from samekind.phrases import counted, some_of
from samekind.progress import Progress


@dataclass(frozen=True)
class CarryOver:
    """The items of the next generation, with the ids, reviews and class names that they inherit."""

    scan: SourceScan
    items: list[Item]
    """The readable items, with their classes under the names that `samekind rename` gave them."""
    ids: list[int]
    digests: list[str]
    stamps: list[str]
    previous_positions: Ints
    """The position that each item's id has in the previous generation, or NEW."""
    added: list[float | None]
    """When each item joined the library, in seconds since 1970. All that join it together have one time."""
    next_id: int
    renamed: dict[str, str]
    """The new names of the classes that the sources have renamed since the last generation, by `name_key`."""
    requested: list[Renaming]
    """All the renamings by `samekind rename` that `items` reflect."""
    measured: dict[str, Floats]
    """The 3D items' measurements, by digest."""
    _previous_classes: set[str]
    _adopted: list[Renaming]
    _lookup: ItemLookup

    @classmethod
    def of(
        cls,
        scan: SourceScan,
        found: Found,
        features: Floats | None,
        previous: ItemTable,
        next_id: int,
        log: ReviewLog,
    ) -> "CarryOver":
        """Match the items with the `previous` ones, and write nothing.

        `previous` and `log` must have been read together. `features` are a frozen encoder's, or else None.
        """
        items, digests = found.items, found.digests
        content_of = Contents(log.resaves).of
        ids, positions, next_id = inherit(found, previous, log.files.values(), next_id, content_of)
        before = taken(previous.labels, positions, None)
        pairs = [one.pair for one in log.requested]
        needed = still_needed(pairs, [item.label for item in items], before)
        items = with_renamed_classes(items, list(compress(pairs, needed)))
        measured = scan.measurements(found)
        lookup = ListLookup(items, ids, digests, features, measured, next_id)
        labels, is_fitted = [item.label for item in items], [not item.held_out for item in items]
        classes = {name for name in set(previous.labels) if name}
        # A class that is renamed among the fitted items is followed, whatever the test items still call it.
        fitted = compress(zip(before, labels, strict=True), is_fitted)
        renamed_for_fit = infer_renames(fitted, classes, filter(None, set(compress(labels, is_fitted))))
        renamed = infer_renames(zip(before, labels, strict=True), classes, lookup.classes) | renamed_for_fit
        return cls(
            scan=scan,
            items=items,
            ids=ids,
            digests=digests,
            stamps=found.stamps,
            previous_positions=positions,
            added=taken(previous.added, positions, datetime.now(UTC).timestamp()),
            next_id=next_id,
            renamed=renamed,
            requested=log.requested,
            measured=measured,
            _previous_classes=classes,
            _adopted=[one for one, is_needed in zip(log.requested, needed, strict=True) if not is_needed],
            _lookup=lookup,
        )

    def reviews(self) -> dict[int, Review]:
        """Read the store again, and return the reviews of these items by id."""
        matched = self._matched(self.renamed)
        return matched.reviews | {one.id: one.review for one in self._set_aside_in_sources(matched)}

    def as_reviewed(self, reviews: Mapping[int, Review]) -> list[Item]:
        """The items with their reviewed labels. One that was set aside loses its label and its object."""
        items = list(self.items)
        for row, id_ in enumerate(self.ids):
            if review := reviews.get(id_):
                object_ = None if review.action == "aside" else items[row].object
                items[row] = replace(items[row], label=review.label, object=object_)
        return items

    def finish(self, progress: Progress) -> list[int]:
        """Bring the review store up to date, once the new generation is live.

        It returns the rows of the items that are undecided again because their content has changed.
        """
        store = ReviewStore(self.scan.library)
        with store.locked():
            matched = self._matched(self.renamed)
            vacated = matched.vacated()
            if imported := self._set_aside_in_sources(matched):
                add_reviews(store, matched, imported)
                progress.note(f"Kept aside, as the manifest says: {counted(len(imported), 'item')}.")
                matched = self._matched({})
            with suppress(InputError):  # nothing is lost: the next writer finds the same, and stores it
                sync_with_items(store, matched, self._adopted)
        similar = self._lookup.with_similar_paths(vacated)
        replacing = sorted(file for path, files in similar.items() for file in files if file.path == path)
        reopened = [file for file in replacing if file.id not in matched.reviews]
        if reopened:
            progress.note(
                f"Undecided again, since the content has changed: {counted(len(reopened), 'reviewed file')} "
                f"({some_of([str(file.path) for file in reopened])})."
            )
        return [file.row for file in reopened]

    def _matched(self, renamed: Mapping[str, str]) -> MatchedReviews:
        """Match the store with these items. `renamed` overrides what its few files suggest about a class."""
        store = ReviewStore(self.scan.library)
        matched = match(store, store.read(), self._lookup, is_new=True)
        seen = {name_key(name) for name in self._previous_classes}
        missed = {old: new for old, new in matched.renamed.items() if old not in seen}
        return replace(matched, renamed={**missed, **renamed})

    def _set_aside_in_sources(self, matched: MatchedReviews) -> list[NewReview]:
        """New reviews for the items that an exported manifest lists as set aside, and so without a label."""
        return [
            NewReview(id_, digest, Review("aside", None, None))
            for item, id_, digest in zip(self.items, self.ids, self.digests, strict=True)
            if item.label is None and item.columns and is_listed_as_set_aside(item.columns, digest)
            if id_ not in matched.ever_reviewed
        ]


def sync_reviews(library: Path, live: Generation) -> None:
    """Bring a restored or older review store up to date with the live generation, before that is replaced."""
    store = ReviewStore(library)
    with store.locked():
        sync_with_items(store, match(store, store.read(), live.matched.lookup))
