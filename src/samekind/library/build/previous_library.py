"""What a fit takes over from the library that it replaces, and the checks against losing items."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from samekind.collection import Item
from samekind.encoders import KnownDigests
from samekind.errors import InputError
from samekind.library.build.carry_over import sync_reviews
from samekind.library.build.ids import inherit
from samekind.library.build.removals import check_removals
from samekind.library.build.scan import SourceScan
from samekind.library.build.verdicts import stored_verdicts
from samekind.library.review.row_keys import is_audit_row
from samekind.library.sources import Source, exists
from samekind.library.store.catalogue import Verdict
from samekind.library.store.checksums import Damaged
from samekind.library.store.folder import last_folder, read_live
from samekind.library.store.generation import Generation, salvage
from samekind.library.store.record import FitRecord
from samekind.library.store.reviews.database import ReviewLog, ReviewStore
from samekind.library.store.tables import ItemTable, left_out
from samekind.phrases import some_of
from samekind.progress import Progress


@dataclass(frozen=True)
class PreviousLibrary:
    """The library that a fit replaces. It has no items before the first fit, or if they are damaged."""

    log: ReviewLog
    items: ItemTable = field(default_factory=ItemTable.empty)
    next_id: int = 1
    sources: list[Source] = field(default_factory=list)
    digests: KnownDigests = field(default_factory=dict)
    _fit: FitRecord | None = None
    _verdicts: Mapping[tuple[int, str, str | None], Verdict | None] = field(default_factory=dict)
    """The verdicts on the reviewed items, by the id, the digest and the label that were judged."""

    @classmethod
    def read(cls, library: Path, *, to_replace: bool = False) -> "PreviousLibrary":
        """Read the library, or what can be salvaged of it if it is damaged.

        With `to_replace`, the caller holds the write lock. Every file is then checked in full, and the review
        store is brought up to date with the generation that is about to go.
        """
        store = ReviewStore(library)
        store.check()
        if (folder := last_folder(library)) is None:
            return cls(store.read())
        try:
            live = read_live(library, thorough=to_replace)
            with closing(live.catalogue) as catalogue:
                previous = cls(live.matched.log, catalogue.item_table(), live.record.next_id, live.sources)
                if not to_replace:
                    return replace(previous, digests=catalogue.digests())
                verdicts = _reviewed_verdicts(live, previous.items) if live.matched.reviews else {}
                sync_reviews(library, live)
                return replace(previous, _fit=live.record.fit, _verdicts=verdicts)
        except Damaged:
            return cls(store.read(), *salvage(folder, library))

    def check_replaceable(self, scan: SourceScan, items: Sequence[Item]) -> None:
        """Raise `InputError` if fitting these items would lose files or sources by accident.

        A file that is left out along with its source, but is still there, does not count as lost.
        """
        if not self.items.ids:
            return
        staying = inherit(scan.found(items, self.items), self.items, [], self.next_id).positions
        removed = left_out(staying, len(self.items.ids))
        if dropped := self._dropped(scan.sources):
            was_audit = any(is_audit_row(json.loads(columns)) for columns in self.items.columns)
            if not was_audit and any(is_audit_row(item.columns) for item in items):
                raise InputError(
                    f"An audit would replace the sources of {scan.library} ({some_of(dropped)}), and "
                    "updates would no longer follow them. The library is unchanged. Fit the audit into a new "
                    "library, or fill in its decisions and give it to `samekind review`."
                )
            removed = [position for position in removed if not exists(Path(self.items.locations[position]))]
        check_removals(self.items, removed, scan.sources, scan.skipped)

    def note_dropped_sources(self, sources: Sequence[Source], progress: Progress) -> None:
        if dropped := self._dropped(sources):
            progress.note(f"No longer among the library's sources after this fit: {some_of(dropped)}.")

    def before_review(self, fit: FitRecord, id_: int, digest: str, label: str | None) -> Verdict | None:
        """A reviewed item's earlier verdict, if a comparable fit made it.

        The new fit was told the answer, so its own verdict says nothing of its calibration on other items.
        """
        if self._fit is None or not fit.judged or not _judge_alike(self._fit, fit):
            return None
        verdict = self._verdicts.get((id_, digest, label))
        if verdict and label in fit.classes and verdict.alternative_label in fit.classes:
            return verdict
        return None

    def _dropped(self, sources: Sequence[Source]) -> list[str]:
        """The paths of the earlier sources that are not among these."""
        named = {source.path for source in sources}
        return [source.path for source in self.sources if source.path not in named]


def _reviewed_verdicts(
    live: Generation, table: ItemTable
) -> dict[tuple[int, str, str | None], Verdict | None]:
    rows = [row for row, id_ in enumerate(table.ids) if id_ in live.matched.reviews]
    judged = [(table.ids[row], table.digests[row], table.labels[row]) for row in rows]
    return dict(zip(judged, stored_verdicts(live, table, np.array(rows)), strict=True))


def _judge_alike(one: FitRecord, other: FitRecord) -> bool:
    """Whether two fits' verdicts are comparable. A fit in format 1 names no scorers, so its are not."""
    same_method = one.method == other.method and one.scorer_weights.keys() == other.scorer_weights.keys()
    same_training = one.finetune == other.finetune and (one.adapted is None) == (other.adapted is None)
    return same_method and same_training and one.encoder == other.encoder
