"""What a fit takes over from the library that it replaces, and what it refuses to lose."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from samekind.collection import Item
from samekind.encoders import Known
from samekind.errors import InputError
from samekind.library.carrying import StoredVerdicts
from samekind.library.catalogue import Entry
from samekind.library.columns import Columns
from samekind.library.damage import Damaged
from samekind.library.generation import salvage
from samekind.library.identity import inherited_ids
from samekind.library.intake import Intake
from samekind.library.judging import Verdict
from samekind.library.record import Fit
from samekind.library.removals import check_removals, is_gone
from samekind.library.reviews import Log, Reviews
from samekind.library.row_keys import is_audit_row
from samekind.library.sources import Source
from samekind.library.storage import last_folder, read_live
from samekind.library.succession import catch_up
from samekind.phrases import some_of
from samekind.progress import Progress


@dataclass(frozen=True)
class Predecessor:
    """It has no items before the first fit, or if the catalogue is damaged."""

    log: Log
    entries: list[Entry] = field(default_factory=list)
    next_id: int = 1
    sources: list[Source] = field(default_factory=list)
    digests: Known = field(default_factory=dict)
    _verdicts: StoredVerdicts | None = None

    @classmethod
    def of(cls, library: Path, is_replaced: bool = False) -> "Predecessor":
        """With `is_replaced`, the caller is the sole writer, and the reviews are made ready to outlive it."""
        (store := Reviews(library)).check()
        if (folder := last_folder(library)) is None:
            return cls(store.read())
        try:
            live = read_live(library, thorough=is_replaced)
            with closing(live.catalogue) as catalogue:
                entries, next_id, log = catalogue.entries(), live.record.next_id, live.matched.log
                if not is_replaced:
                    return cls(log, entries, next_id, live.sources, catalogue.digests())
                reviewed = [entry for entry in entries if entry.id in live.reviews]
                verdicts = StoredVerdicts(live, Columns(live), reviewed) if reviewed else None
                catch_up(library, live)
                return cls(log, entries, next_id, live.sources, {}, verdicts)
        except Damaged:
            return cls(store.read(), *salvage(folder, library))

    def check_replaceable(self, intake: Intake, items: Sequence[Item]) -> None:
        """An update's guards. Files that are left out with their source, and still there, are not lost."""
        if not self.entries:
            return
        staying = set(inherited_ids(intake.files(items), self.entries, [], self.next_id)[0])
        removed = [entry for entry in self.entries if entry.id not in staying]
        if dropped := self._dropped(intake.sources):
            was_audit = any(is_audit_row(entry.columns) for entry in self.entries)
            if not was_audit and any(is_audit_row(item.columns) for item in items):
                raise InputError(
                    f"An audit would replace the sources of {intake.library} ({some_of(dropped)}), and "
                    "updates would no longer follow them. The library is unchanged. Fit the audit into a new "
                    "library, or fill in its decisions and give it to `samekind review`."
                )
            removed = [entry for entry in removed if is_gone(entry.path)]
        check_removals(self.entries, removed, intake.sources, intake.skipped)

    def note_dropped_sources(self, sources: Sequence[Source], progress: Progress) -> None:
        if dropped := self._dropped(sources):
            progress.note(f"No longer among the library's sources after this fit: {some_of(dropped)}.")

    def before_review(self, fit: Fit, id_: int, digest: str, label: str | None) -> Verdict | None:
        """A reviewed item's earlier verdict, if a like fit made it.

        The new fit was told the answer, so its own verdict says nothing of its calibration on other items.
        """
        stored = self._verdicts
        if stored is None or not fit.judged or not _judge_alike(stored.fit, fit):
            return None
        verdict = stored.of(id_, digest, label)
        return (
            verdict if verdict and label in fit.classes and verdict.alternative_label in fit.classes else None
        )

    def _dropped(self, sources: Sequence[Source]) -> list[str]:
        named = {source.path for source in sources}
        return [source.path for source in self.sources if source.path not in named]


def _judge_alike(one: Fit, other: Fit) -> bool:
    """A fit in format 1 names no scorers, and its default method judged otherwise."""
    same_scorers = one.scorer_weights.keys() == other.scorer_weights.keys()
    return same_scorers and (one.method, one.encoder, one.finetune) == (
        other.method,
        other.encoder,
        other.finetune,
    )
