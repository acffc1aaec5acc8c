"""The key of a row in an audit or an export: which item it is about, and what samekind wrote in it.

With it, a decision survives a renamed file, a refit and a spreadsheet that turns a label into a date, and an
edited cell can be told from a stale one.
"""

import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from samekind.collection import loose_key, name_key
from samekind.errors import InputError
from samekind.library.catalogue import Entry

_VERDICT = ("path", "domain", "given_label", "suggested_label", "p_wrong", "flagged")
AUDIT_COLUMNS = (*_VERDICT, "findings", "duplicate_group", "object", "split", "confidence", "key", "decision")
REVIEW_COLUMN, KEY_COLUMN = "samekind_review", "samekind_key"
SET_ASIDE = "set aside"

# The letter keeps a spreadsheet from reading it as a number.
_KEY = re.compile(r"k(\d{1,18})-([0-9a-f]{8})-([0-9a-f]{6})-([0-9a-f]{6})-([0-9a-f]{6})(?:-([ru]\d{1,18}))?")


class RowKey(NamedTuple):
    id: int
    """0 in an export's row that is no item of the library."""
    content: str
    path: str
    label: str
    other: str
    """An audit's suggestion, or an export's state of review."""
    review: str | None = None
    """`r` if the item was reviewed, or else `u`, and the number of its last decision. Older keys lack it."""

    @classmethod
    def of(
        cls, entry: Entry | None, path: str, label: str | None, other: str | None, last_decision: int
    ) -> "RowKey":
        """`path`, `label` and `other` are the row's cells."""
        id_, content = (entry.id, entry.digest[:8]) if entry else (0, "0" * 8)
        review = f"{'r' if entry and entry.reviewed else 'u'}{last_decision}"
        return cls(id_, content, path_mark(path), mark(label), mark(other), review)

    @classmethod
    def read(cls, cell: str) -> "RowKey | None":
        if not cell:
            return None
        if not (found := _KEY.fullmatch(cell.lower())):
            raise InputError(f'its key "{cell}" is not one that samekind wrote; put it back, or empty it')
        return cls(int(found[1]), *found.groups()[1:])

    def in_present_marks(self, label: str | None, other: str | None) -> "RowKey":
        """An older key marked codes without their case and separators. `label` and `other` are the cells."""
        if self.review is not None:
            return self
        return self._replace(
            label=mark(label) if loose_mark(label) == self.label else self.label,
            other=mark(other) if loose_mark(other) == self.other else self.other,
        )

    def __str__(self) -> str:
        return "k" + "-".join(str(part) for part in self if part is not None)


def is_listed_as_set_aside(columns: Mapping[str, str], digest: str) -> bool:
    """Whether an export's or an audit's further columns say so of this content."""
    cells = {loose_key(title): cell for title, cell in columns.items()}
    key = _KEY.fullmatch(cells.get(loose_key(KEY_COLUMN), cells.get("key", "")).lower())
    if key and int(key[1]) and not digest.startswith(key[2]):
        return False
    findings = cells.get("findings", "").split("; ") if key else []
    return SET_ASIDE in (loose_key(cells.get(loose_key(REVIEW_COLUMN), "")), *findings)


def is_audit_row(columns: Mapping[str, str]) -> bool:
    """Whether an item's further columns are those of an audit."""
    return "p_wrong" in columns and "flagged" in columns


def mark(text: str | None) -> str:
    return _hashed(name_key(text or ""))


def loose_mark(text: str | None) -> str:
    return _hashed(loose_key(text or ""))


def path_mark(path: str) -> str:
    """Of the file's name and its folder's. The rest changes when a project is moved."""
    return loose_mark("/".join(path.replace("\\", "/").split("/")[-2:]))


def _hashed(key: str) -> str:
    return f"{zlib.crc32(key.encode(errors='replace')) & 0xFFFFFF:06x}"
