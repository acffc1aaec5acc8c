"""A library at one moment. It never changes, so threads share it, and a later one reuses what still holds."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from samekind.errors import InputError
from samekind.library.store.catalogue import Entry
from samekind.library.store.current_items import CurrentItems
from samekind.library.store.folder import live_stamp, read_live
from samekind.library.store.generation import Generation
from samekind.library.store.reviews.database import ReviewStore
from samekind.library.store.reviews.matching import match
from samekind.library.store.stored_items import StoredItems


class OpenGeneration:
    """The live generation with what has been read of it. Snapshots share it while only reviews change."""

    def __init__(self, library: Path, thorough: bool) -> None:
        self.stamp = live_stamp(library)  # before reading, so that a change in between is seen next time
        self.generation = read_live(library, thorough)

    @cached_property
    def stored(self) -> StoredItems:
        return StoredItems(self.generation)


class Snapshot:
    """The live generation together with the reviews, as they were when it was made."""

    def __init__(self, library: Path, earlier: "Snapshot | None" = None, *, thorough: bool = False) -> None:
        """Open the library, or reuse the generation of `earlier`. `thorough` checks even large files."""
        self._library = library
        self.review_store = ReviewStore(library)
        self._reviews_stamp = self.review_store.stamp()
        self._revision = self.review_store.revision()
        self.opened: OpenGeneration
        self.generation: Generation
        log = self.review_store.read() if earlier and earlier._is_live() else None
        if earlier and log and log.requested == earlier.generation.matched.log.requested:
            self.opened = earlier.opened
            matched = match(self.review_store, log, earlier.generation.matched.lookup)
            self.generation = replace(earlier.generation, matched=matched)
        else:
            self.opened = OpenGeneration(library, thorough)
            self.generation = self.opened.generation

    def is_current(self) -> bool:
        """Whether nothing seems to have been written since, going by the files' times alone."""
        return self._is_live() and self.review_store.stamp() == self._reviews_stamp

    def renewed(self) -> "Snapshot":
        """A snapshot that is certainly current. It is this one if nothing has been written since."""
        is_same = self.is_current() and self.review_store.revision() == self._revision
        return self if is_same else Snapshot(self._library, self)

    def close(self) -> None:
        self.opened.stamp = None
        self.generation.catalogue.close()

    def find(self, id_: int) -> Entry:
        """The item with this id, as reviewed. An unknown id raises `InputError`."""
        if (position := self.generation.catalogue.position_of(id_)) is None:
            raise InputError(f"The library has no item with the id {id_}.")
        return self.items.entry(position)

    @cached_property
    def items(self) -> CurrentItems:
        return CurrentItems(self.opened.stored, self.generation)

    def _is_live(self) -> bool:
        return self.opened.stamp is not None and self.opened.stamp == live_stamp(self._library)
