"""Following the changes in a library's sources, without learning the space again."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress
from pathlib import Path

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.collection import Item, NothingToRead, Skipped, name_key
from samekind.encoders import Encoder, Survey
from samekind.encoders.survey import stamp_of
from samekind.errors import InputError
from samekind.library.build.carry_over import CarryOver, sync_reviews
from samekind.library.build.removals import check_copies, check_removals, present_sources
from samekind.library.build.scan import Found, SourceScan, check_item_limits
from samekind.library.build.verdicts import LabelJudge, counted_noise, stored_verdicts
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
from samekind.library.store.tables import ItemTable, is_kept, left_out, taken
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
        tables = live.catalogue.tables()
        before = tables.items
        reader = QueryReader(live, cache(partial(encoder_of, live, progress, scheduler)), progress)
        scan, listed, encoded = _scan_again(library, reader, before, allow_removals)
        found = listed._replace(items=scan.as_stored(listed.items))
        revision = Revision(live, tables, _origins(before, found))
        arrays = _arrays(reader, revision.origins, listed, encoded)
        features = None if live.record.fit.tuned else live.record.fit.without_adapted(arrays.features)
        carried = CarryOver.of(scan, found, features, before, live.record.next_id, live.matched.log)
        gone = left_out(carried.previous_positions, len(before.ids))
        if not allow_removals:
            check_removals(before, gone, scan.sources, scan.skipped)
        if not allow_removals and live.copied_from:
            check_copies(len(before.ids) - int(_is_as_judged(before, carried).sum()), live.copied_from)
        check_item_limits(carried.items, live.record.fit.seed)
        removed = old.items.entries_at(gone) if gone else []  # `old.items` reads whole columns
        sync_reviews(library, live)
        computed = _compute(live, before, carried, arrays)
        draft = write_next_generation(carried, carried.reviews(), computed, progress, revision)
        reopened = carried.finish(progress)
        _note_newly_held_out(before, draft.tables.items, carried.previous_positions, progress)
        new = Snapshot(library)
        return _changes(before, carried, removed, reopened, draft, new), new


def _is_as_judged(before: ItemTable, carried: CarryOver) -> Bools:
    """A mask of the items that have the content and the label that their ids have in `before`."""
    positions, labels = carried.previous_positions, [item.label for item in carried.items]
    return is_kept(before.digests, positions, carried.digests) & is_kept(before.labels, positions, labels)


def _compute(live: Generation, before: ItemTable, carried: CarryOver, arrays: Arrays) -> Computed:
    """The live fit, with the stored verdicts of unchanged items and new verdicts on the others."""
    if carried.renamed:  # or the verdicts would suggest the old names
        rename = renamer(list(carried.renamed.items()), {item.label for item in carried.items})
        with closing(live.catalogue.renamed(rename)) as catalogue:
            before = catalogue.item_table()
        live = replace(live, record=renamed_record(live.record, rename))
    fit, fitted = live.record.fit, slice(len(before.ids) - live.record.test_items)
    positions = np.where(_is_as_judged(before, carried), carried.previous_positions, NEW)
    kept = stored_verdicts(live, before, positions)
    noise = live.noise or counted_noise(before.suggested_labels[fitted], before.labels[fitted], fit.classes)
    judge = LabelJudge(live.space, fit, noise, flag_threshold(np.array(before.p_wrong[fitted])))
    new = judge.verdicts(carried.items, arrays, np.flatnonzero(positions == NEW).tolist())
    verdicts = [verdict or new[row] for row, verdict in enumerate(kept)]
    return Computed(fit, live.space, live.noise, live.backbones, arrays, verdicts)


def _note_newly_held_out(before: ItemTable, after: ItemTable, positions: Ints, progress: Progress) -> None:
    earlier = positions[np.array(after.held_out) & (positions != NEW)]
    if count := sum(not before.held_out[position] for position in earlier.tolist()):
        progress.note(
            f"Now held out: {counted(count, 'item')}. The space keeps what it learnt from them until a refit."
        )


def _changes(
    before: ItemTable,
    carried: CarryOver,
    removed: list[Entry],
    reopened: list[int],
    draft: Draft,
    now: Snapshot,
) -> Changes:
    after, positions = draft.tables.items, carried.previous_positions

    def differing(old: Sequence[object], new: Sequence[object]) -> list[int]:
        return list(np.flatnonzero(~is_kept(old, positions, new) & (positions != NEW)).tolist())

    relabelled = [
        row
        for row in differing(before.labels, after.labels)
        if name_key(before.labels[positions[row]] or "") != name_key(after.labels[row] or "")
    ]
    fitted = set(map(name_key, draft.record.fit.classes))
    to_fit = sorted({item.label for item in carried.items if item.label and not item.held_out})
    return Changes(
        added=now.items.entries_at(np.flatnonzero(positions == NEW).tolist()),
        changed=now.items.entries_at(differing(before.digests, after.digests)),
        reopened=now.items.entries_at(reopened),
        moved=now.items.entries_at(differing(before.locations, after.locations)),
        relabelled=now.items.entries_at(relabelled),
        removed=removed,
        skipped=draft.tables.skipped,
        encoded=carried.scan.survey.encoded,
        unfitted_classes=[name for name in to_fit if name_key(name) not in fitted],
    )


def _scan_again(
    library: Path, reader: QueryReader, before: ItemTable, allow_removals: bool
) -> tuple[SourceScan, Found, dict[str, Floats]]:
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
    survey, found, encoded = _encode_changed(options.library_items(collection), before, encoder, progress)
    return SourceScan(library, sources, options, collection, encoder, survey), found, encoded


def _encode_changed(
    items: Sequence[Item], before: ItemTable, encoder: Encoder, progress: Progress
) -> tuple[Survey, Found, dict[str, Floats]]:
    """Survey the files that lack their stored stamps, and encode those whose content is new."""
    positions = before.positions([item.location for item in items])
    digests, stamps = taken(before.digests, positions, ""), taken(before.stamps, positions, "")
    with progress.task("Looking for changes", len(items)) as advance:
        changed = [row for row, item in enumerate(items) if not _has_stamp(item.location, stamps[row])]
        advance(len(items))
    held = dict(zip(before.digests, before.kinds, strict=True))
    survey = encoder.survey([items[row].path for row in changed], held=held)
    _refuse_wrong_suffixes([items[row] for row in changed], survey, held)
    encoded = encoder.encode(survey, [path for path, digest in survey.digests.items() if digest not in held])
    for row in changed:
        digests[row] = survey.digests.get(items[row].path, "")
        stamps[row] = survey.stamps.get(items[row].path, "")
    is_readable = list(map(bool, digests))
    found = Found(
        list(compress(items, is_readable)),
        list(compress(digests, is_readable)),
        list(compress(stamps, is_readable)),
        positions[is_readable],
    )
    return survey, found, dict(zip(encoded.digests, encoded.features, strict=True))


def _refuse_wrong_suffixes(items: Sequence[Item], survey: Survey, kinds: Mapping[str, str]) -> None:
    """Mark a stored picture that has taken a 3D file's suffix as unreadable, and the reverse.

    The survey does not try to read content that is stored. `kinds` has the kind of each, by digest.
    """
    for item in items:
        stored = kinds.get(survey.digests.get(item.path, ""), item.kind)
        if (stored == "image") != (item.kind == "image"):
            content = "a picture" if stored == "image" else "a 3D model"
            survey.mark_unreadable(item.path, f"it holds {content}, and its suffix says otherwise")


def _has_stamp(location: str, stamp: str) -> bool:
    """Whether the file still has this stamp, and so its content. An empty stamp promises nothing."""
    try:
        return stamp != "" and stamp_of(location) == stamp
    except OSError:  # reading it will tell why
        return False


def _origins(before: ItemTable, found: Found) -> Ints:
    """Each item's position in `before`, if it is there with its path, content and domain, or else NEW."""
    has_its_content = is_kept(before.digests, found.positions, found.digests)
    has_its_domain = is_kept(before.domains, found.positions, [item.domain for item in found.items])
    return np.where(has_its_content & has_its_domain, found.positions, NEW)


def _arrays(reader: QueryReader, origins: Ints, listed: Found, encoded: Mapping[str, Floats]) -> Arrays:
    """The live arrays, revised. A stored vector is reused unless the item's content or domain has changed."""
    live, rows = reader.generation, np.flatnonzero(origins == NEW).tolist()
    items, digests = [listed.items[row] for row in rows], [listed.digests[row] for row in rows]
    query = reader.features_of(items, digests, encoded)
    positions = np.array([position or 0 for position in query.positions], dtype=np.int64)
    vectors = live.arrays.vectors[positions]
    is_new = np.array([position is None for position in query.positions], dtype=bool)
    is_new |= live.arrays.domains[positions] != query.domains
    if is_new.any():
        vectors[is_new] = live.space.embed(query.features[is_new], query.domains[is_new])
    domains = np.array(live.arrays.domains[origins])
    domains[rows] = query.domains
    features = revised(live.arrays.features, origins, query.features)
    return Arrays(features, domains, revised(live.arrays.vectors, origins, vectors))
