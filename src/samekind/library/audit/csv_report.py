"""The audit as a CSV table, whose last column a person can fill in for `samekind review`."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from samekind.collection import DISAGREEMENT_COLUMN
from samekind.collection.formula_escaping import unprotect_cell
from samekind.errors import InputError
from samekind.library.audit.findings import Findings
from samekind.library.audit.groups import Duplicates
from samekind.library.review.export import SIZE_COLUMNS, size_cells
from samekind.library.review.row_keys import SET_ASIDE, RowKey, label_hash
from samekind.library.store.catalogue import Entry
from samekind.library.store.reviews.matching import MatchedReviews

_VERDICT = ("path", "domain", "given_label", "suggested_label", "p_wrong", "flagged")

_COLUMNS = (*_VERDICT, "findings", "duplicate_group", "object", "split", "confidence", "key", "decision")


_COLUMNS_OF_FORMAT_1 = tuple(name for name in _COLUMNS if name not in ("split", "confidence"))
_COLUMNS_WITH_SIZES = (*_COLUMNS[:-2], *SIZE_COLUMNS, "shape_group", *_COLUMNS[-2:])


def audit_rows(
    findings: Findings, entries: Iterable[Entry], matched: MatchedReviews
) -> Iterator[Sequence[object]]:
    """Yield the header, and then a row for each of the entries."""
    groups = {entry.id: group for group in findings.duplicates() for entry in group.entries}
    leaks = {entry.id for entry in findings.leaks}
    resized = {entry.id for sizes in findings.other_sizes() for entry in sizes}
    has_sizes = any(entry.size for entry in findings.entries)
    yield _COLUMNS_WITH_SIZES if has_sizes else _COLUMNS
    for entry in entries:
        group = groups.get(entry.id)
        verdict = [entry.label, entry.suggested_label, f"{entry.p_wrong:.9g}", str(entry.flagged).lower()]
        phrases = _findings(entry, group, entry.id in leaks, entry.id in resized)
        shape = [*size_cells(entry), entry.shape_group if entry.id in resized else None] if has_sizes else []
        found = ["; ".join(phrases), group and entry.duplicate_group]
        confidence = f"{findings.confidence[entry.id]:.9g}" if entry.id in findings.confidence else None
        last = matched.last_decision(entry.id)
        key = RowKey.of(entry, str(entry.path), entry.label, entry.suggested_label, last)
        yield [
            entry.path,
            entry.domain,
            *verdict,
            *found,
            entry.object,
            entry.split,
            confidence,
            *shape,
            key,
            None,
        ]


def is_unedited_audit(file: Path) -> bool:
    """Whether the file is an audit in which nobody has changed a label or written a decision."""
    with file.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as text:
        try:
            header = tuple(text.readline(1000).strip().split(","))
            if header not in (_COLUMNS, _COLUMNS_WITH_SIZES, _COLUMNS_OF_FORMAT_1):
                return False
            return all(_is_unedited_row(header, cells) for cells in csv.reader(text))
        except (csv.Error, ValueError, InputError):
            return False


def _is_unedited_row(header: Sequence[str], cells: Sequence[str]) -> bool:
    row = dict(zip(header, map(unprotect_cell, cells), strict=True))
    if (key := RowKey.read(row["key"])) is None or row["decision"]:
        return False
    key = key.with_current_hashes(row["given_label"], row["suggested_label"])
    return (key.label, key.other) == (label_hash(row["given_label"]), label_hash(row["suggested_label"]))


def _findings(entry: Entry, group: Duplicates | None, is_leak: bool, has_other_size: bool) -> list[str]:
    """The phrases that go in an item's `findings` cell."""
    disagreement = entry.columns.get(DISAGREEMENT_COLUMN)
    findings = {
        "exact duplicate": group and entry.digest in group.copied,
        "near duplicate": group and entry.digest not in group.copied,
        f"{entry.variation} copy": group and entry.variation,
        "labels conflict": group and group.conflict,
        "leak": is_leak,
        "other size": has_other_size,
        "no class": entry.no_class,
        **dict.fromkeys(entry.defects, True),
        f"annotators disagree: {disagreement}": disagreement,
        SET_ASIDE if entry.set_aside else "reviewed": entry.reviewed,
        f"source now says {entry.source_label or 'nothing'}": entry.clashes,
    }
    return [finding for finding, holds in findings.items() if holds]
