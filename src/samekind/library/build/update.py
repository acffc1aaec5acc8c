"""Following the changes in a library's sources, without learning the space again."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item, NothingToRead, Skipped, name_key
from samekind.errors import InputError
from samekind.library.build.carry_over import CarryOver, sync_reviews
from samekind.library.build.removals import check_copies, check_removals, present_sources
from samekind.library.build.scan import SourceScan, check_item_limits
from samekind.library.build.verdicts import LabelJudge, StoredVerdicts, counted_noise
from samekind.library.build.write import write_next_generation
from samekind.library.search.encoding import QueryReader, encoder_of
from samekind.library.sources import Source
from samekind.library.store.arrays import Arrays
from samekind.library.store.catalogue import Entry
from samekind.library.store.class_renames import renamed_record, renamer
from samekind.library.store.folder import sole_writer
from samekind.library.store.generation import Computed, Draft, Generation, Revision
from samekind.library.store.rows import NEW, revised
from samekind.library.store.snapshot import Snapshot
from samekind.methods.verdicts import flag_threshold
from samekind.phrases import counted, some_of
from samekind.progress import Progress


@dataclass(frozen=True)
class Changes:
    """What an update found. The entries are as they are now, unless removed, and may be in several lists.

    >>> _ = Path("photos/blue/misfiled.png").rename("photos/red/misfiled.png")
    >>> changes = library.update()
    >>> [entry.label for entry in changes.moved], changes.added
    (['red'], [])
    """

    added: list[Entry]
    changed: list[Entry]
    """The items that have other content under the same path."""
    reopened: list[Entry]
    """The items that are undecided again, since they no longer show what was reviewed."""
    moved: list[Entry]
    relabelled: list[Entry]
    """The items whose source gives them another label."""
    removed: list[Entry]
    skipped: list[Skipped]
    encoded: int
    """The number of files that went through the encoder."""
    unfitted_classes: list[str]
    """The classes that the fit lacks, whose labels are not judged until a refit."""


def update(
    library: Path, allow_removals: bool, scheduler: str | None, progress: Progress
) -> tuple[Changes, Snapshot]:
    """Bring the library up to date with its sources. Return what changed, and the live generation."""
    # It is checked thoroughly, since damage must not pass to the next generation.
    with sole_writer(library, progress), closing(Snapshot(library, thorough=True)) as old:
        live = old.generation
        before = live.catalogue.entries()
        reader = QueryReader(live, cache(partial(encoder_of, live, progress, scheduler)), progress)
        scan, listed, encoded = _scan_again(library, reader, before, allow_removals)
        items = scan.readable(listed)
        files = scan.files(items)
        revision = Revision(live, before, _origins(before, items, files))
        arrays = _arrays(reader, revision.origins, listed, files, encoded)
        features = None if live.record.fit.tuned else live.record.fit.without_adapted(arrays.features)
        carried = CarryOver.of(scan, items, features, before, live.record.next_id, live.matched.log)
        staying = set(carried.ids)
        removed = [old.items.current(row, e) for row, e in enumerate(before) if e.id not in staying]
        if not allow_removals:
            check_removals(before, removed, scan.sources, scan.skipped)
            now = [(digest, item.label) for (_, digest), item in zip(files, carried.items, strict=True)]
            check_copies(before, dict(zip(carried.ids, now, strict=True)), live.copied_from)
        check_item_limits(carried.items, live.record.fit.seed)
        sync_reviews(library, live)
        computed = _compute(live, before, carried, arrays)
        draft = write_next_generation(carried, carried.reviews(), computed, progress, revision)
        reopened = carried.finish(progress)
        _note_newly_held_out(before, draft.entries, progress)
        new = Snapshot(library)
        return _changes(before, removed, reopened, draft, new, scan.survey.encoded), new


def _compute(live: Generation, before: Sequence[Entry], carried: CarryOver, arrays: Arrays) -> Computed:
    """The live fit, with the stored verdicts of unchanged items and new verdicts on the others."""
    if carried.renamed:  # or the verdicts would suggest the old names
        rename = renamer(list(carried.renamed.items()), {item.label for item in carried.items})
        catalogue = live.catalogue.renamed(rename)
        live = replace(live, record=renamed_record(live.record, rename), catalogue=catalogue)
        before = catalogue.entries()
    fit, stored = live.record.fit, StoredVerdicts(live, before)
    rows = zip(carried.ids, carried.items, strict=True)
    kept = [stored.of(id_, carried.scan.survey.digests[item.path], item.label) for id_, item in rows]
    fitted = [entry for entry in before if not entry.held_out]
    suggested = [entry.suggested_label for entry in fitted]
    noise = live.noise or counted_noise(suggested, [entry.label for entry in fitted], fit.classes)
    judge = LabelJudge(live.space, fit, noise, flag_threshold(np.array([entry.p_wrong for entry in fitted])))
    new = judge.verdicts(carried.items, arrays, [row for row, verdict in enumerate(kept) if verdict is None])
    verdicts = [verdict or new[row] for row, verdict in enumerate(kept)]
    return Computed(fit, live.space, live.noise, live.backbones, arrays, verdicts)


def _note_newly_held_out(before: Sequence[Entry], after: Sequence[Entry], progress: Progress) -> None:
    trained = {entry.id for entry in before if not entry.held_out}
    if count := sum(entry.held_out and entry.id in trained for entry in after):
        progress.note(
            f"Now held out: {counted(count, 'item')}. The space keeps what it learnt from them until a refit."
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
        return [now.items.current(row, draft.entries[row]) for row in rows]

    earlier = {entry.id: entry for entry in before}
    kept = [(row, earlier[new.id], new) for row, new in enumerate(draft.entries) if new.id in earlier]
    relabelled = (row for row, old, new in kept if name_key(old.label or "") != name_key(new.label or ""))
    fitted = set(map(name_key, draft.record.fit.classes))
    to_fit = sorted({entry.label for entry in draft.entries if entry.label and not entry.held_out})
    return Changes(
        added=current(row for row, new in enumerate(draft.entries) if new.id not in earlier),
        changed=current(row for row, old, new in kept if old.digest != new.digest),
        reopened=current(row for row, new in enumerate(draft.entries) if new.id in reopened),
        moved=current(row for row, old, new in kept if old.path != new.path),
        relabelled=current(relabelled),
        removed=removed,
        skipped=list(draft.skipped),
        encoded=encoded,
        unfitted_classes=[name for name in to_fit if name_key(name) not in fitted],
    )


def _scan_again(
    library: Path, reader: QueryReader, before: Sequence[Entry], allow_removals: bool
) -> tuple[SourceScan, list[Item], dict[str, Floats]]:
    """Read the library's sources as its fit did, and encode the files that it lacks.

    It returns the scan, the readable items as the sources have them, and the new features by digest.
    """
    live, encoder, progress = reader.generation, reader.encoder, reader.progress
    options = live.record.reading
    paths = present_sources(live.sources, allow_removals, progress)
    sources = [Source.at(path) for path in paths]
    places = zip(live.record.sources, live.sources, strict=True)
    if moved := [f"{now.path} (it was {was.path})" for was, now in places if now.path != was.path]:
        progress.note(f"The library has moved, and so have its sources: {some_of(moved)}.")
    try:
        collection = options.collection(paths, progress, library)
    except NothingToRead as error:
        raise InputError(
            "The sources hold no item now. The library is unchanged. If a disk is unplugged, plug it in."
        ) from error
    items = options.library_items(collection)
    stamps = zip(before, live.catalogue.column("stamp"), strict=True)
    known = {(entry.path, stamp): entry.digest for entry, stamp in stamps}
    held = {entry.digest for entry in before}
    survey = encoder.survey([item.path for item in items], known, held)
    encoded = encoder.encode(survey, [path for path, digest in survey.digests.items() if digest not in held])
    scan = SourceScan(library, sources, options, collection, encoder, survey)
    readable = [item for item in items if item.path in survey.digests]
    return scan, readable, dict(zip(encoded.digests, encoded.features, strict=True))


def _origins(before: Sequence[Entry], items: Sequence[Item], files: Sequence[tuple[Path, str]]) -> Ints:
    """Each item's position in `before`, if it is there with its path, content and domain, or else NEW."""
    positions = {(entry.path, entry.digest, entry.domain): row for row, entry in enumerate(before)}
    pairs = zip(files, items, strict=True)
    return np.array([positions.get((*file, str(item.domain)), NEW) for file, item in pairs])


def _arrays(
    reader: QueryReader,
    origins: Ints,
    items: Sequence[Item],
    files: Sequence[tuple[Path, str]],
    encoded: Mapping[str, Floats],
) -> Arrays:
    """The live arrays, revised. A stored vector is reused unless the item's content or domain has changed."""
    live, rows = reader.generation, np.flatnonzero(origins == NEW).tolist()
    found = reader.features_of([items[row] for row in rows], [files[row][1] for row in rows], encoded)
    positions = np.array([position or 0 for position in found.positions], dtype=np.int64)
    vectors = live.arrays.vectors[positions]
    is_new = np.array([position is None for position in found.positions], dtype=bool)
    is_new |= live.arrays.domains[positions] != found.domains
    if is_new.any():
        vectors[is_new] = live.space.embed(found.features[is_new], found.domains[is_new])
    domains = np.array(live.arrays.domains[origins])
    domains[rows] = found.domains
    features = revised(live.arrays.features, origins, found.features)
    return Arrays(features, domains, revised(live.arrays.vectors, origins, vectors))
