"""Following the sources' changes without a refit."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item, NothingToRead, Skipped, name_key
from samekind.encoders import Encoder
from samekind.errors import InputError
from samekind.library.arrays import Arrays
from samekind.library.carrying import StoredVerdicts
from samekind.library.catalogue import Entry
from samekind.library.columns import Columns
from samekind.library.generation import Draft, Generation, write_generation
from samekind.library.graphs import Earlier
from samekind.library.intake import Intake, check_item_limits
from samekind.library.judging import Judge, Verdict
from samekind.library.queries import Queries, QueryReader, encoder_of
from samekind.library.record import Fit
from samekind.library.removals import check_copies, check_removals, present_sources
from samekind.library.renaming import renamed_record, renamer
from samekind.library.snapshot import Snapshot
from samekind.library.sources import Source
from samekind.library.storage import new_generation, sole_writer
from samekind.library.succession import Succession, catch_up
from samekind.methods.verdicts import flag_threshold
from samekind.phrases import counted, some_of
from samekind.progress import Progress


@dataclass(frozen=True)
class Changes:
    """The entries are as they are now, but for the removed ones. One may be in several lists."""

    added: list[Entry]
    changed: list[Entry]
    """With other content under the same path."""
    reopened: list[Entry]
    """Undecided again, since they no longer show what was reviewed."""
    moved: list[Entry]
    relabelled: list[Entry]
    """By their source."""
    removed: list[Entry]
    skipped: list[Skipped]
    encoded: int
    """The number of files that went through the encoder."""
    unfitted_classes: list[str]
    """Their labels are not judged until a refit."""


def update(library: Path, allow_removals: bool, scheduler: str | None, progress: Progress) -> Changes:
    with sole_writer(library, progress):
        with closing(Snapshot(library, thorough=True)) as old:  # damage must not pass to the next generation
            live = old.generation
            before = live.catalogue.entries()
            encoder = encoder_of(live, progress, scheduler)
            intake, queries = _read_again(library, live, encoder, allow_removals, progress)
            features = None if live.record.fit.tuned else queries.features
            items = intake.readable(queries.items)
            succession = Succession.of(intake, items, features, before, live.record.next_id, live.matched.log)
            items, ids = succession.items, succession.ids
            staying = set(ids)
            removed = [old.ledger.current(row, e) for row, e in enumerate(before) if e.id not in staying]
            if not allow_removals:
                check_removals(before, removed, intake.sources, intake.skipped)
                now = [(intake.survey.digests[item.path], item.label) for item in items]
                check_copies(before, dict(zip(ids, now, strict=True)), live.twins)
            check_item_limits(items, live.record.fit.seed)
            catch_up(library, live)
            fit, verdicts = _judged(live, before, succession, queries)
        arrays = Arrays(queries.features, queries.domains, _vectors(live, queries))
        unmoved = _with_the_same_vector(live, before, items, ids, queries)
        reviews, next_id = succession.reviews(), succession.next_id
        draft = intake.draft(
            fit, live.space, items, arrays, verdicts, ids, next_id, reviews, succession.requested
        )
        with new_generation(library) as folder:
            write_generation(
                folder,
                replace(draft, noise=live.noise, backbones=live.backbones),
                progress,
                Earlier(live.graphs, unmoved),
            )
        reopened = succession.finish(progress)
        _note_newly_held_out(before, draft.entries, progress)
        with closing(Snapshot(library)) as new:
            return _changes(before, removed, reopened, draft, new, intake.survey.encoded)


def _note_newly_held_out(before: Sequence[Entry], after: Sequence[Entry], progress: Progress) -> None:
    trained = {entry.id for entry in before if not entry.held_out}
    if count := sum(entry.held_out and entry.id in trained for entry in after):
        progress.note(
            f"Now held out: {counted(count, 'item')}. The space keeps what it learnt from them until a refit."
        )


def _judged(
    live: Generation, before: Sequence[Entry], succession: Succession, queries: Queries
) -> tuple[Fit, list[Verdict]]:
    """The fit follows a class that the sources renamed, or its verdicts would suggest the old name."""
    if not succession.renamed:
        return live.record.fit, _verdicts(live, before, succession.ids, succession.items, queries)
    rename = renamer(list(succession.renamed.items()), {item.label for item in succession.items})
    with closing(live.catalogue.renamed(rename)) as catalogue:
        live = replace(live, record=renamed_record(live.record, rename), catalogue=catalogue)
        return live.record.fit, _verdicts(
            live, catalogue.entries(), succession.ids, succession.items, queries
        )


def _changes(
    before: Sequence[Entry],
    removed: list[Entry],
    reopened: set[int],
    draft: Draft,
    now: Snapshot,
    encoded: int,
) -> Changes:
    def current(rows: Iterable[int]) -> list[Entry]:
        return [now.ledger.current(row, draft.entries[row]) for row in rows]

    earlier = {entry.id: entry for entry in before}
    kept = [(row, earlier[new.id], new) for row, new in enumerate(draft.entries) if new.id in earlier]
    fitted = set(map(name_key, draft.record.fit.classes))
    to_fit = sorted({entry.label for entry in draft.entries if entry.label and not entry.held_out})
    return Changes(
        added=current(row for row, new in enumerate(draft.entries) if new.id not in earlier),
        changed=current(row for row, old, new in kept if old.digest != new.digest),
        reopened=current(row for row, new in enumerate(draft.entries) if new.id in reopened),
        moved=current(row for row, old, new in kept if old.path != new.path),
        relabelled=current(
            row for row, old, new in kept if name_key(old.label or "") != name_key(new.label or "")
        ),
        removed=removed,
        skipped=list(draft.skipped),
        encoded=encoded,
        unfitted_classes=[name for name in to_fit if name_key(name) not in fitted],
    )


def _read_again(
    library: Path,
    live: Generation,
    encoder: Encoder,
    allow_removals: bool,
    progress: Progress,
) -> tuple[Intake, Queries]:
    reading, reader = live.record.reading, QueryReader(live, lambda: encoder, progress)
    paths = present_sources(live.sources, allow_removals, progress)
    sources = [Source.at(path) for path in paths]
    places = zip(live.record.sources, live.sources, strict=True)
    if moved := [f"{now.path} (it was {was.path})" for was, now in places if now.path != was.path]:
        progress.note(f"The library has moved, and so have its sources: {some_of(moved)}.")
    try:
        collection = reading.collection(paths, progress)
    except NothingToRead as error:
        raise InputError(
            "The sources hold no item now. The library is unchanged. If a disk is unplugged, plug it in."
        ) from error
    queries = reader.read_files(reading.library_items(collection), live.catalogue.digests())
    return Intake(library, sources, reading, collection, encoder, queries.survey), queries


def _vectors(live: Generation, queries: Queries) -> Floats:
    positions = np.array([position or 0 for position in queries.positions])
    vectors = live.arrays.vectors[positions]
    new = np.array([position is None for position in queries.positions])
    new |= live.arrays.domains[positions] != queries.domains
    vectors[new] = live.space.embed(queries.features[new], queries.domains[new])
    return np.asarray(vectors)


def _with_the_same_vector(
    live: Generation, before: Sequence[Entry], items: Sequence[Item], ids: Sequence[int], queries: Queries
) -> Ints:
    """The ids that also have the domain that they had, and were searched."""
    fitted = zip(before, live.arrays.domains.tolist(), strict=True)
    was = {entry.id: (entry.digest, entry.domain, domain) for entry, domain in fitted if not entry.held_out}
    now = zip(ids, items, queries.domains.tolist(), strict=True)
    digests = queries.survey.digests
    return np.array(
        [id_ for id_, i, domain in now if was.get(id_) == (digests[i.path], i.domain, domain)], np.int64
    )


def _verdicts(
    live: Generation,
    before: Sequence[Entry],
    ids: Sequence[int],
    items: Sequence[Item],
    queries: Queries,
) -> list[Verdict]:
    """An item keeps its verdict while it keeps its content and its label."""
    stored = StoredVerdicts(live, Columns(live), before)
    verdicts = {
        row: verdict
        for row, (id_, item) in enumerate(zip(ids, items, strict=True))
        if (verdict := stored.of(id_, queries.survey.digests[item.path], item.label))
    }
    rows = [row for row in range(len(items)) if row not in verdicts]
    trained = [entry for entry in before if not entry.held_out]
    filings = ((entry.suggested_label, entry.label) for entry in trained)
    new = [items[row] for row in rows]
    threshold = flag_threshold(np.array([entry.p_wrong for entry in trained]))
    judge = Judge(live.space, live.record.fit, live.noise, threshold)
    judged = judge.verdicts(new, queries.features[rows], queries.domains[rows], filings)
    verdicts.update(zip(rows, judged, strict=True))
    return [verdicts[row] for row in range(len(items))]
