"""Handing ids, reviews and class names from one generation to the next, in a fit or an update."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from samekind.arrays import Floats
from samekind.collection import Item, name_key
from samekind.errors import InputError
from samekind.library.catalogue import Entry, Held
from samekind.library.generation import Generation
from samekind.library.holdings import Holdings, NewHoldings
from samekind.library.identity import inherited_ids, renamed_classes
from samekind.library.intake import Intake
from samekind.library.matching import Contents, Matched, match
from samekind.library.recording import NewReview, add_reviews, follow
from samekind.library.renaming import still_needed, with_renamed_classes
from samekind.library.reviews import Log, Renaming, Review, Reviews
from samekind.library.row_keys import is_listed_as_set_aside
from samekind.phrases import counted, some_of
from samekind.progress import Progress


@dataclass(frozen=True)
class Succession:
    items: list[Item]
    """With their classes under the names that `samekind rename` gave them."""
    ids: list[int]
    next_id: int
    renamed: dict[str, str]
    """By `name_key`: the classes that the sources have renamed since the last generation."""
    requested: list[Renaming]
    """All that `items` reflect."""
    _previous_classes: set[str]
    _adopted: list[Renaming]
    _store: Reviews
    _holdings: Holdings

    @classmethod
    def of(
        cls,
        intake: Intake,
        items: Sequence[Item],
        features: Floats | None,
        previous: Sequence[Entry],
        next_id: int,
        log: Log,
    ) -> "Succession":
        """It writes nothing. `previous` and `log` are of one moment. `features` are a frozen encoder's."""
        files = intake.files(items)
        ids, next_id = inherited_ids(files, previous, log.files.values(), next_id, Contents(log.resaves).of)
        earlier = {entry.id: entry.source_label for entry in previous}
        before = [earlier.get(id_) for id_ in ids]
        labels, pairs = [item.label for item in items], [one.pair for one in log.requested]
        needed = still_needed(pairs, labels, before)
        items = with_renamed_classes(items, list(compress(pairs, needed)))
        held = [Held(row, ids[row], *files[row], item.kind, item.label) for row, item in enumerate(items)]
        holdings = NewHoldings(held, features, next_id)
        filings = list(zip(before, (item.label for item in items), strict=True))
        classes = {name for name in earlier.values() if name}
        # A class that is renamed among the fitted items is followed, whatever the test items still call it.
        fitted = [filing for filing, item in zip(filings, items, strict=True) if not item.held_out]
        renamed_for_fit = renamed_classes(fitted, classes, {label for _, label in fitted if label})
        return cls(
            items=items,
            ids=ids,
            next_id=next_id,
            renamed=renamed_classes(filings, classes, holdings.classes) | renamed_for_fit,
            requested=log.requested,
            _previous_classes=classes,
            _adopted=[one for one, is_needed in zip(log.requested, needed, strict=True) if not is_needed],
            _store=Reviews(intake.library),
            _holdings=holdings,
        )

    def reviews(self) -> dict[int, Review]:
        """Those of the new items, by id."""
        matched = self._matched(self.renamed)
        return matched.reviews | {one.id: one.review for one in self._set_aside_in_sources(matched)}

    def finish(self, progress: Progress) -> set[int]:
        """Once the new generation is live. It returns the ids whose reviews a new content has reopened."""
        store = self._store
        with store.locked():
            matched = self._matched(self.renamed)
            vacated = matched.vacated()
            if imported := self._set_aside_in_sources(matched):
                add_reviews(store, matched, imported)
                progress.note(f"Kept aside, as the manifest says: {counted(len(imported), 'item')}.")
                matched = self._matched({})
            with suppress(InputError):  # nothing is lost: the next writer finds the same, and stores it
                follow(store, matched, self._adopted)
        reopened = [h for h in self._holdings.all() if h.path in vacated and h.id not in matched.reviews]
        if reopened:
            progress.note(
                f"Undecided again, since the content has changed: {counted(len(reopened), 'reviewed file')} "
                f"({some_of([str(held.path) for held in reopened])})."
            )
        return {held.id for held in reopened}

    def _matched(self, renamed: Mapping[str, str]) -> Matched:
        """All items tell more about a class's new name than the few that the store knows."""
        matched = match(self._store, self._store.read(), self._holdings, is_new=True)
        seen = {name_key(name) for name in self._previous_classes}
        missed = {old: new for old, new in matched.renamed.items() if old not in seen}
        return replace(matched, renamed={**missed, **renamed})

    def _set_aside_in_sources(self, matched: Matched) -> list[NewReview]:
        """An export lists them without a label, which would otherwise ask for a suggestion."""
        return [
            NewReview(held.id, held.digest, Review("aside", None, None))
            for held, item in zip(self._holdings.all(), self.items, strict=True)
            if item.label is None and is_listed_as_set_aside(item.columns, held.digest)
            if held.id not in matched.ever_reviewed
        ]


def catch_up(library: Path, live: Generation) -> None:
    """Before the live generation is replaced. A restored or older store has yet to learn from it."""
    with (store := Reviews(library)).locked():
        follow(store, match(store, store.read(), live.matched.holdings))
