"""The audit as plain values for JSON, which `samekind audit --json` prints."""

from collections.abc import Iterable
from typing import Any

from samekind.library.audit.findings import Findings
from samekind.library.store.catalogue import Entry


def audit_record(findings: Findings) -> dict[str, Any]:
    """The estimate, the number of items under each finding, and those items."""
    lists: dict[str, list[Any]] = {
        "flagged": item_records(findings, findings.flagged),
        "confusions": [
            {
                "given_label": one.given_label,
                "suggested_label": one.suggested_label,
                "items": len(one.entries),
            }
            for one in findings.confusions()
        ],
        "duplicates": [
            {
                "exact": group.exact,
                "conflict": group.conflict,
                "leak": group.leak,
                "items": item_records(findings, group.entries),
            }
            for group in findings.duplicates()
        ],
        "leaks": item_records(findings, findings.leaks),
        "other_sizes": [item_records(findings, sizes) for sizes in findings.other_sizes()],
        "no_class": item_records(findings, findings.no_class),
        "defective": item_records(findings, findings.defective),
        "clashes": item_records(findings, findings.clashes),
    }
    counts = {
        "items": len(findings.entries),
        "test_items": sum(entry.held_out for entry in findings.entries),
        "unlabelled": len(findings.unlabelled),
        "reviewed": len(findings.reviewed),
    }
    return {
        "estimated_noise": findings.estimated_noise,
        "noise_range": findings.noise_range and list(findings.noise_range),
        "caveat": findings.caveat,
        "indistinguishable": [list(pair) for pair in findings.indistinguishable],
        "counts": counts | {name: len(records) for name, records in lists.items()},
        **lists,
    }


def item_records(findings: Findings, entries: Iterable[Entry]) -> list[dict[str, Any]]:
    """A record for each of the entries, under the names of the audit's CSV columns."""
    return [
        {
            "id": entry.id,
            "path": str(entry.path),
            "domain": entry.domain,
            "split": entry.split,
            "given_label": entry.label,
            "suggested_label": entry.suggested_label,
            "p_wrong": entry.p_wrong,
            "confidence": findings.confidence.get(entry.id),
            "defects": list(entry.defects),
            "variation": entry.variation,
        }
        for entry in entries
    ]
