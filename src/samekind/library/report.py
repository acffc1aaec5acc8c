"""The audit as a page."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import jinja2

from samekind.formats import UnreadableFile
from samekind.library.catalogue import Entry
from samekind.methods.calibration import WIDE_RANGE
from samekind.previews import thumbnail

if TYPE_CHECKING:
    from samekind.library.audit import Audit

MOST_FLAGGED = 3000
"""Beyond this a page is too heavy to open, and too long to read. The CSV has every item."""

_MOST_UNLABELLED = 300
_MOST_GROUPS, _MOST_COPIES = 150, 6
_NEXT_DOUBTFUL = 24
_EXAMPLES = 3
_THUMBNAIL_SIZE = 160


def render_report(audit: "Audit") -> str:
    flagged = audit.flagged
    shown = {entry.id for entry in flagged[:MOST_FLAGGED]}
    groups = [
        (confusion, entries)
        for confusion in audit.confusions()
        if (entries := [entry for entry in confusion.entries if entry.id in shown])
    ]
    trusted = [entry for entry in audit.entries if entry.label is not None and not entry.flagged]
    classes = {
        label for confusion, _ in groups for label in (confusion.given_label, confusion.suggested_label)
    }
    examples = _examples(
        [e for e in reversed(trusted) if e.label in classes and not (e.no_class or e.held_out)]
    )
    doubtful = [entry for entry in trusted[:_NEXT_DOUBTFUL] if entry.p_wrong >= 0.01 and not entry.no_class]
    unlabelled = [entry for entry in audit.unlabelled if entry.suggested_label is not None]
    pictured = [*flagged[:MOST_FLAGGED], *doubtful, *unlabelled[:_MOST_UNLABELLED]]
    duplicates, strays = audit.duplicates(), audit.no_class
    pictured += [entry for group in duplicates[:_MOST_GROUPS] for entry in group.entries[:_MOST_COPIES]]
    leaks = audit.leaks
    pictured += [*strays[:_MOST_UNLABELLED], *leaks[:_MOST_UNLABELLED]]
    pictured += [entry for entries in examples.values() for entry in entries]

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("samekind.library", "."),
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
        unlabelled=unlabelled[:_MOST_UNLABELLED],
        unlabelled_count=len(unlabelled),
        duplicates=duplicates[:_MOST_GROUPS],
        duplicate_count=len(duplicates),
        most_copies=_MOST_COPIES,
        strays=strays[:_MOST_UNLABELLED],
        stray_count=len(strays),
        leaks=leaks[:_MOST_UNLABELLED],
        leak_count=len(leaks),
        thumbnails=_thumbnails(pictured),
    )


def _examples(surest_first: Iterable[Entry]) -> dict[str, list[Entry]]:
    """A few trusted items of each class: the surest of each domain, then the second surest."""
    ranked: defaultdict[str, list[tuple[int, Entry]]] = defaultdict(list)
    seen: Counter[tuple[str | None, str]] = Counter()
    for entry in surest_first:
        seen[entry.label, entry.domain] += 1
        ranked[str(entry.label)].append((seen[entry.label, entry.domain], entry))
    return {
        label: [entry for _, entry in sorted(entries, key=lambda pair: pair[0])[:_EXAMPLES]]
        for label, entries in ranked.items()
    }


def _thumbnails(entries: Iterable[Entry]) -> dict[int, str]:
    """Base64 by item id, for the files that can still be read."""

    def encoded(entry: Entry) -> str | None:
        try:
            return base64.b64encode(thumbnail(entry.path, _THUMBNAIL_SIZE)).decode()
        except UnreadableFile:
            return None

    by_id = {entry.id: entry for entry in entries}
    with ThreadPoolExecutor(4) as pool:
        return {id_: data for id_, data in zip(by_id, pool.map(encoded, by_id.values()), strict=True) if data}
