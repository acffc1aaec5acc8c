"""The last step of a fit or an update: putting the next generation together, and making it live."""

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from samekind.arrays import Bools
from samekind.encoders import Encoder
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.errors import InputError
from samekind.library.audit.leaks import listed_across_splits
from samekind.library.build.carry_over import CarryOver
from samekind.library.build.defects import find_defects
from samekind.library.build.duplicates import Groups, find_groups
from samekind.library.build.no_class import find_no_class
from samekind.library.build.pictures import Pictures, measure_pictures
from samekind.library.build.same_content import SameContent
from samekind.library.search.index.choice import lacks_index, write_indexes
from samekind.library.sources import Source
from samekind.library.store.catalogue import Verdict, defect_bits
from samekind.library.store.folder import new_generation, remove_all_but_live
from samekind.library.store.generation import Computed, Draft, Revision, write_generation
from samekind.library.store.record import Record
from samekind.library.store.reviews.database import Review
from samekind.library.store.rows import NEW
from samekind.library.store.stored_items import LabelColumn
from samekind.library.store.tables import ItemTable, ListingTable, PictureTable, Tables, as_json
from samekind.progress import Progress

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
    stored = revision.tables.pictures if revision else PictureTable.empty()
    contents = SameContent(carried.digests)
    pictures = measure_pictures(items, contents, stored, scan.encoder.inspector)
    features = computed.fit.without_adapted(computed.arrays.features)
    groups = find_groups(carried, contents, features, pictures, stored.copies)
    no_class = find_no_class(carried, reviews, computed, revision)
    tables = Tables(
        _item_table(carried, computed.verdicts, pictures, groups, no_class),
        PictureTable(pictures.digests, pictures.measurements, groups.picture_copies),
        scan.skipped,
        ListingTable.of(scan.collection.listings),
    )
    draft = Draft(record, computed, tables)
    if revision and _is_stored(draft, revision, pictures):
        remove_all_but_live(scan.library)  # a killed writer may have left one
        return draft
    with new_generation(scan.library) as folder:
        write_generation(folder, draft, revision)
        write_indexes(folder, draft, partial(_text_width, scan.encoder), revision, progress)
    return draft


def _is_stored(draft: Draft, revision: Revision, pictures: Pictures) -> bool:
    """Whether the live generation holds all that the draft does, so that nothing need be written."""
    new, old = draft.tables, revision.tables
    # Stamps are counted below, and an alternative that is not stored is computed when it is needed.
    items = new.items._replace(
        stamps=old.items.stamps,
        alternative_labels=old.items.alternative_labels,
        alternative_shares=old.items.alternative_shares,
    )
    return (
        not lacks_index(revision.live)
        and draft.record == revision.live.record
        and items == old.items
        and sum(map(operator.ne, new.items.stamps, old.items.stamps)) <= _MOST_STALE_STAMPS
        and bool(pictures.is_stored.all())
        and new.skipped == old.skipped
        and new.listings == old.listings
    )


def _item_table(
    carried: CarryOver, verdicts: Sequence[Verdict], pictures: Pictures, groups: Groups, no_class: Bools
) -> ItemTable:
    """The items with their verdicts and their findings."""
    items = carried.items
    across_splits = listed_across_splits(carried.scan.collection.listings)
    measured = {digest: row.astype("<f4").tobytes() for digest, row in carried.measured.items()}
    locations, domains = [item.location for item in items], [str(item.domain) for item in items]
    return ItemTable(
        ids=carried.ids,
        locations=locations,
        digests=carried.digests,
        stamps=carried.stamps,
        added=carried.added,
        kinds=[item.kind for item in items],
        domains=domains,
        labels=[item.label for item in items],
        objects=[item.object for item in items],
        columns=as_json([item.columns for item in items]),
        splits=[item.split for item in items],
        held_out=[item.held_out for item in items],
        listed_across_splits=[location in across_splits for location in locations],
        suggested_labels=[verdict.suggested_label for verdict in verdicts],
        p_wrong=[verdict.p_wrong for verdict in verdicts],
        flagged=[verdict.flagged for verdict in verdicts],
        alternative_labels=[verdict.alternative_label for verdict in verdicts],
        alternative_shares=[verdict.alternative_share for verdict in verdicts],
        no_class=no_class.tolist(),
        duplicate_groups=groups.duplicates,
        shape_groups=groups.sizes,
        defects=_defects(pictures, domains),
        variations=groups.variations,
        measurements=list(map(measured.get, carried.digests)),
    )


def _text_width(encoder: Encoder) -> int | None:
    """The width of a text's features, or None if the encoder cannot read words."""
    with suppress(InputError):
        return int(encoder.encode_text(["a photo"]).shape[1])
    return None


def _defects(pictures: Pictures, domains: Sequence[str]) -> list[int]:
    """The `defect_bits` of each item. They are 0 unless it is a picture that has been measured."""
    bits = np.zeros(len(domains), dtype=np.int64)
    if len(rows := np.flatnonzero(pictures.places != NEW)):
        measurements = PictureMeasurements(pictures.measurements[pictures.places[rows]])
        defects = find_defects(measurements, LabelColumn.of(domains).codes[rows])
        bits[rows] = [defect_bits(names) if names else 0 for names in defects]
    return list(bits.tolist())
