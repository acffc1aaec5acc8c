"""The last step of a fit or an update: putting the next generation together, and making it live."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np

from samekind.arrays import Bools, Floats
from samekind.encoders import Encoder
from samekind.encoders.pictures.measurement import PictureMeasurements
from samekind.errors import InputError
from samekind.library.audit.leaks import listed_across_splits
from samekind.library.build.carry_over import CarryOver
from samekind.library.build.defects import find_defects
from samekind.library.build.duplicates import find_groups
from samekind.library.search.index.choice import write_indexes
from samekind.library.store.catalogue import Entry
from samekind.library.store.folder import new_generation
from samekind.library.store.generation import Computed, Draft, write_generation
from samekind.library.store.record import Record
from samekind.library.store.reviews.database import Review
from samekind.methods.outliers import find_outliers
from samekind.progress import Progress
from samekind.shapes.measurement import size_of, unit_of


def write_next_generation(
    carried: CarryOver, reviews: Mapping[int, Review], computed: Computed, progress: Progress
) -> Draft:
    """Write the generation, make it live, and return what was written. The caller holds the write lock."""
    scan, items = carried.scan, carried.items
    record = Record(
        fit=computed.fit,
        home=str(scan.library),
        sources=scan.sources,
        reading=scan.options,
        titles=scan.collection.titles,
        kinds=dict(sorted({str(item.domain): item.kind for item in items}.items())),
        classes=sorted({item.label for item in items if item.label is not None}),
        next_id=carried.next_id,
        renamings=[one.batch for one in carried.requested if one.batch],
        test_items=sum(item.held_out for item in items),
    )
    pictures = {scan.survey.digests[item.path]: item.path for item in items if item.kind == "image"}
    measured = carried.measured | scan.encoder.inspector.measurements(pictures)
    entries = _entries(carried, reviews, computed, measured)
    stamps = [scan.survey.stamps[item.path] for item in items]
    draft = Draft(record, computed, entries, stamps, scan.skipped, scan.collection.listings, measured)
    with new_generation(scan.library) as folder:
        write_generation(folder, draft)
        write_indexes(folder, draft, partial(_text_width, scan.encoder), None, progress)
    return draft


def _entries(
    carried: CarryOver, reviews: Mapping[int, Review], computed: Computed, measured: Mapping[str, Floats]
) -> list[Entry]:
    """The catalogue's entry for each item, with its verdict and its findings."""
    scan, items = carried.scan, carried.items
    digests = [scan.survey.digests[item.path] for item in items]
    no_class = _of_no_class(carried, reviews, computed) & computed.fit.judged
    across_splits = listed_across_splits(scan.collection.listings)
    features = computed.fit.without_adapted(computed.arrays.features)
    groups = find_groups(items, carried.ids, digests, features, measured, scan.encoder)
    defects = _defects(carried, measured)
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


def _defects(carried: CarryOver, measured: Mapping[str, Floats]) -> dict[int, tuple[str, ...]]:
    """The defects of each picture that has been measured, by row."""
    items, digests = carried.items, carried.scan.survey.digests
    rows = [row for row, item in enumerate(items) if item.kind == "image" and digests[item.path] in measured]
    if not rows:
        return {}
    measurements = PictureMeasurements(np.stack([measured[digests[items[row].path]] for row in rows]))
    domains = np.unique([str(items[row].domain) for row in rows], return_inverse=True)[1]
    return dict(zip(rows, find_defects(measurements, domains), strict=True))


def _of_no_class(carried: CarryOver, reviews: Mapping[int, Review], computed: Computed) -> Bools:
    """A mask of the items that look like none of the classes. Test items do not define a class's look."""
    items = carried.as_reviewed(reviews)
    rows = zip(carried.ids, items, computed.verdicts, strict=True)
    believed = [item.label if id_ in reviews else verdict.suggested_label for id_, item, verdict in rows]
    classes = np.unique([name or "" for name in believed], return_inverse=True)[1]
    is_example = np.array([item.label is not None and not item.held_out for item in items])
    features, domains = computed.arrays.features, computed.arrays.domains
    space = computed.space
    count = sum(not item.held_out for item in items)
    fitted = find_outliers(space, features[:count], domains[:count], classes[:count], is_example[:count])
    if count == len(items):
        return fitted
    return np.append(fitted, find_outliers(space, features, domains, classes, is_example)[count:])
