"""A library at one moment. It never changes, so threads share it, and a later one reuses what still holds."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from samekind.arrays import Floats, Ints
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.columns import Columns
from samekind.library.generation import Generation
from samekind.library.ledger import Ledger
from samekind.library.mapping import lay_out
from samekind.library.matching import match
from samekind.library.reviews import Reviews
from samekind.library.searching import Index
from samekind.library.storage import live_stamp, read_live


class Unreviewed:
    """What follows from a generation and its classes' names alone."""

    def __init__(self, library: Path, thorough: bool) -> None:
        self.stamp = live_stamp(library)  # before reading, so that a change in between is seen next time
        self.generation = read_live(library, thorough)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.generation)

    @cached_property
    def layout(self) -> tuple[Ints, Floats]:
        trained = self.columns.trained
        return lay_out(self.generation.arrays.vectors[trained], self.columns.domains[trained])


class Snapshot:
    def __init__(self, library: Path, earlier: "Snapshot | None" = None, *, thorough: bool = False) -> None:
        """With `thorough`, even large files are checked in full for damage."""
        self._library, reviews = library, Reviews(library)
        self.reviews_stamp, self._revision = reviews.stamp(), reviews.revision()
        self.unreviewed: Unreviewed
        self.generation: Generation
        log = reviews.read() if earlier and earlier._is_live() else None
        if earlier and log and log.requested == earlier.generation.matched.log.requested:
            self.unreviewed, live = earlier.unreviewed, earlier.generation
            self.generation = replace(live, matched=match(reviews, log, live.matched.holdings))
        else:
            self.unreviewed = Unreviewed(library, thorough)
            self.generation = self.unreviewed.generation

    def is_current(self) -> bool:
        return self._is_live() and Reviews(self._library).stamp() == self.reviews_stamp

    def renewed(self) -> "Snapshot":
        """The library as it certainly is now, which may be this."""
        is_same = self.is_current() and Reviews(self._library).revision() == self._revision
        return self if is_same else Snapshot(self._library, self)

    def close(self) -> None:
        self.unreviewed.stamp = None
        self.generation.catalogue.close()

    def find(self, id_: int) -> Entry:
        if (position := self.generation.catalogue.position_of(id_)) is None:
            raise InputError(f"The library has no item with the id {id_}.")
        return self.ledger.entry(position)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.unreviewed.columns, self.generation)

    @cached_property
    def index(self) -> Index:
        return Index(self.generation, self.ledger)

    def _is_live(self) -> bool:
        return self.unreviewed.stamp is not None and self.unreviewed.stamp == live_stamp(self._library)
