"""An audit's columns, and its `key`: which file a row is about, and which labels samekind wrote in it.

With it, a decision survives a renamed file, a refit and a spreadsheet that turns a label into a date.
"""

import zlib
from typing import NamedTuple

from samekind.collection import name_key
from samekind.library.catalogue import Entry

_VERDICT = ("path", "domain", "given_label", "suggested_label", "p_wrong", "flagged")
AUDIT_COLUMNS = (*_VERDICT, "findings", "duplicate_group", "object", "key", "decision")


class RowKey(NamedTuple):
    content: str = ""
    given: str = ""
    suggested: str = ""

    @classmethod
    def of(cls, entry: Entry) -> "RowKey":
        # The letter keeps a spreadsheet from reading it as a number.
        return cls(f"k{entry.digest[:12]}", label_mark(entry.label), label_mark(entry.suggested_label))

    @classmethod
    def read(cls, cell: str) -> "RowKey":
        return cls(*cell.lower().split("-")[:3])

    def __str__(self) -> str:
        return "-".join(self)


def label_mark(label: str | None) -> str:
    return f"{zlib.crc32(name_key(label or '').encode(errors='replace')) & 0xFFFFFF:06x}"
