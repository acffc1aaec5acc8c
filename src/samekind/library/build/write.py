"""The last step of a fit or an update: putting the next generation together, and making it live."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from samekind.arrays import Bools, Floats
from samekind.collection import Item, Listing
from samekind.encoders import Encoder
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.errors import InputError
from samekind.library.audit.leaks import listed_across_splits
from samekind.library.build.carry_over import CarryOver
from samekind.library.build.defects import find_defects
from samekind.library.build.duplicates import Groups, find_groups
from samekind.library.build.no_class import find_no_class
from samekind.library.search.index.choice import lacks_index, write_indexes
from samekind.library.sources import Source
from samekind.library.store.catalogue import Entry, StoredPictures
from samekind.library.store.folder import new_generation, remove_all_but_live
from samekind.library.store.generation import Computed, Draft, Revision, write_generation
from samekind.library.store.record import Record
from samekind.library.store.reviews.database import Review
from samekind.progress import Progress
from samekind.shapes.measurement import size_of, unit_of

_MOST_STALE_STAMPS = 100
"""Files that were only touched are hashed at each update, until there are enough to be worth a write."""


def write_next_generation(
    carried: CarryOver,
    reviews: Mapping[int, Review],
    computed: Computed,
    progress: Progress,
    revision: Revision | None = None,
) -> Draft:
    """Write the generation, make it live, and return what it holds. The caller holds the write lock.

    An update passes its `revision`, to take over what still holds. If that is everything, nothing is written.
    """
    scan, items = carried.scan, carried.items
    record = Record(
        fit=computed.fit,
        home=str(scan.library),
        sources=scan.sources,
        label_files=[
            Source(str(path), "manifest", digest) for path, digest in scan.collection.label_files.items()
        ],
        reading=scan.options,
        titles=scan.collection.titles,
        kinds=dict(sorted({str(item.domain): item.kind for item in items}.items())),
        classes=sorted({item.label for item in items if item.label is not None}),
        next_id=carried.next_id,
        renamings=[one.batch for one in carried.requested if one.batch],
        test_items=sum(item.held_out for item in items),
    )
    digests = [scan.survey.digests[item.path] for item in items]
    stored = revision.live.catalogue.pictures() if revision else StoredPictures({}, [])
    measured = carried.measured | _picture_measurements(carried, digests, stored)
    features = computed.fit.without_adapted(computed.arrays.features)
    groups = find_groups(items, carried.ids, digests, features, measured, scan.encoder, stored)
    no_class = find_no_class(carried, reviews, computed, revision)
    entries = _entries(carried, digests, computed, measured, groups, no_class)
    stamps = [scan.survey.stamps[item.path] for item in items]
    listings = scan.collection.listings
    draft = Draft(record, computed, entries, stamps, scan.skipped, listings, measured, groups.picture_copies)
    if revision and _is_stored(draft, revision, stored):
        remove_all_but_live(scan.library)  # a killed writer may have left one
        return draft
    with new_generation(scan.library) as folder:
        write_generation(folder, draft)
        write_indexes(folder, draft, partial(_text_width, scan.encoder), revision, progress)
    return draft


def _is_stored(draft: Draft, revision: Revision, pictures: StoredPictures) -> bool:
    """Whether the live generation holds all that the draft does, so that nothing need be written."""
    live = revision.live
    if lacks_index(live) or draft.record != live.record or draft.entries != revision.entries:
        return False
    measured = {e.digest for e in draft.entries if e.kind == "image" and e.digest in draft.measured}
    stamps = zip(draft.stamps, live.catalogue.column("stamp"), strict=True)
    return (
        measured == pictures.measurements.keys()
        and sum(new != old for new, old in stamps) <= _MOST_STALE_STAMPS
        and draft.skipped == live.catalogue.skipped()
        and _in_order(draft.listings) == _in_order(live.catalogue.listings())
    )


def _in_order(listings: Sequence[Listing]) -> list[object]:
    """The rows in a form that compares the order of their cells too, which an export keeps."""
    return [(listing.path, *listing.cells.items()) for listing in listings]


def _picture_measurements(
    carried: CarryOver, digests: Sequence[str], stored: StoredPictures
) -> dict[str, Floats]:
    """The measurements of the pictures by digest. Only those that are not stored are looked for."""
    known = stored.measurements
    pairs = zip(digests, carried.items, strict=True)
    pictures = {digest: item.path for digest, item in pairs if item.kind == "image"}
    new = {digest: path for digest, path in pictures.items() if digest not in known}
    kept = {digest: known[digest] for digest in pictures if digest in known}
    return kept | carried.scan.encoder.inspector.measurements(new)


def _entries(
    carried: CarryOver,
    digests: Sequence[str],
    computed: Computed,
    measured: Mapping[str, Floats],
    groups: Groups,
    no_class: Bools,
) -> list[Entry]:
    """The catalogue's entry for each item, with its verdict and its findings."""
    items = carried.items
    across_splits = listed_across_splits(carried.scan.collection.listings)
    defects = _defects(carried.items, digests, measured)
    sizes = {digest: size_of(row) for digest, row in carried.measured.items()}
    units = {digest: unit_of(row) for digest, row in carried.measured.items()}
    return [
        Entry(
            id=carried.ids[row],
            path=item.path,
            digest=digests[row],
            kind=item.kind,
            domain=str(item.domain),
            label=item.label,
            source_label=item.label,
            object=item.object,
            columns=item.columns,
            split=item.split,
            held_out=item.held_out,
            listed_across_splits=item.path in across_splits,
            no_class=bool(no_class[row]),
            duplicate_group=groups.duplicates[row],
            size=sizes.get(digests[row]),
            unit=units.get(digests[row]),
            shape_group=groups.sizes[row],
            defects=defects.get(row, ()),
            variation=groups.variations[row],
            added=carried.added[row],
            suggested_label=verdict.suggested_label,
            p_wrong=verdict.p_wrong,
            flagged=verdict.flagged,
        )
        for row, (item, verdict) in enumerate(zip(items, computed.verdicts, strict=True))
    ]


def _text_width(encoder: Encoder) -> int | None:
    """The width of a text's features, or None if the encoder cannot read words."""
    with suppress(InputError):
        return int(encoder.encode_text(["a photo"]).shape[1])
    return None


def _defects(
    items: Sequence[Item], digests: Sequence[str], measured: Mapping[str, Floats]
) -> dict[int, tuple[str, ...]]:
    """The defects of each picture that has been measured, by row."""
    rows = [row for row, item in enumerate(items) if item.kind == "image" and digests[row] in measured]
    if not rows:
        return {}
    measurements = PictureMeasurements(np.array([measured[digests[row]] for row in rows]))
    domains = np.unique([str(items[row].domain) for row in rows], return_inverse=True)[1]
    return dict(zip(rows, find_defects(measurements, domains), strict=True))
