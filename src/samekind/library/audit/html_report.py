"""The audit as one self-contained HTML page."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jinja2

from samekind.formats import UnreadableFile
from samekind.library.audit.findings import Findings
from samekind.library.outputs import opens_with
from samekind.library.store.catalogue import Entry
from samekind.methods.calibration import WIDE_RANGE
from samekind.previews import thumbnail

_MOST_FLAGGED = 3000
"""With more flagged items than this, a page is too heavy to open. The CSV has every item."""

_MOST_IN_A_SECTION = 300
_MOST_OF_A_DEFECT = 100
_MOST_GROUPS = 150
_MOST_COPIES = 6
_NEXT_DOUBTFUL = 24
_THUMBNAIL_SIZE = 160


def render_report(audit: Findings) -> str:
    """The HTML of the page. Each section shows only its first items, and says how many there are."""
    flagged = audit.flagged
    shown = {entry.id for entry in flagged[:_MOST_FLAGGED]}
    groups = [(one, [entry for entry in one.entries if entry.id in shown]) for one in audit.confusions()]
    groups = [(confusion, entries) for confusion, entries in groups if entries]
    trusted = [entry for entry in audit.entries if entry.label is not None and not entry.flagged]
    classes = {label for one, _ in groups for label in (one.given_label, one.suggested_label)}
    examples = defaultdict(list)
    for entry in audit.examples:
        if entry.label in classes:
            examples[entry.label].append(entry)
    doubtful = [entry for entry in trusted[:_NEXT_DOUBTFUL] if entry.p_wrong >= 0.01 and not entry.no_class]
    unlabelled = [entry for entry in audit.unlabelled if entry.suggested_label is not None]
    duplicates, no_class, leaks = audit.duplicates(), audit.no_class, audit.leaks
    pictured = [*flagged[:_MOST_FLAGGED], *doubtful, *unlabelled[:_MOST_IN_A_SECTION]]
    pictured += [entry for group in duplicates[:_MOST_GROUPS] for entry in group.entries[:_MOST_COPIES]]
    other_sizes = audit.other_sizes()
    pictured += [entry for sizes in other_sizes[:_MOST_GROUPS] for entry in sizes[:_MOST_COPIES]]
    pictured += [*no_class[:_MOST_IN_A_SECTION], *leaks[:_MOST_IN_A_SECTION]]
    defects = audit.defects()
    pictured += [entry for entries in defects.values() for entry in entries[:_MOST_OF_A_DEFECT]]
    pictured += [entry for entries in examples.values() for entry in entries]

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("samekind.library.audit", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("report.html").render(
        audit=audit,
        wide_range=WIDE_RANGE,
        labelled_by_domain=Counter(entry.domain for entry in [*flagged, *trusted]),
        flagged_by_domain=Counter(entry.domain for entry in flagged),
        shown=len(shown),
        groups=groups,
        examples=examples,
        doubtful=doubtful,
        unlabelled=unlabelled[:_MOST_IN_A_SECTION],
        unlabelled_count=len(unlabelled),
        duplicates=duplicates[:_MOST_GROUPS],
        duplicate_count=len(duplicates),
        other_sizes=other_sizes[:_MOST_GROUPS],
        other_size_count=len(other_sizes),
        most_copies=_MOST_COPIES,
        no_class=no_class[:_MOST_IN_A_SECTION],
        no_class_count=len(no_class),
        leaks=leaks[:_MOST_IN_A_SECTION],
        leak_count=len(leaks),
        defects=defects,
        defective_count=len(audit.defective),
        most_of_a_defect=_MOST_OF_A_DEFECT,
        thumbnails=_thumbnails(pictured),
    )


def _thumbnails(entries: Iterable[Entry]) -> dict[int, str]:
    """The base64 of each entry's thumbnail by id, for the files that can still be read."""

    def encoded(entry: Entry) -> str | None:
        try:
            return base64.b64encode(thumbnail(entry.path, _THUMBNAIL_SIZE)).decode()
        except UnreadableFile:
            return None

    by_id = {entry.id: entry for entry in entries}
    with ThreadPoolExecutor(4) as pool:
        return {id_: data for id_, data in zip(by_id, pool.map(encoded, by_id.values()), strict=True) if data}


def is_report(file: Path) -> bool:
    """Whether the file is a page that `render_report` made."""
    return opens_with(file, b"<title>Label audit of ", b"default-src 'none'; img-src data:")
