"""The key of a row in an audit or an export, which says what item it is about and what was written in it.

With it, a decision survives a renamed file, a refit and a spreadsheet that turns a label into a date, and an
edited cell can be told from an outdated one.
"""

import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from samekind.collection import loose_key, name_key
from samekind.errors import InputError
from samekind.library.store.catalogue import Entry

REVIEW_COLUMN = "samekind_review"
KEY_COLUMN = "samekind_key"
SET_ASIDE = "set aside"

# The letter keeps a spreadsheet from reading it as a number.
_KEY = re.compile(r"k(\d{1,18})-([0-9a-f]{8})-([0-9a-f]{6})-([0-9a-f]{6})-([0-9a-f]{6})(?:-([ru]\d{1,18}))?")


class RowKey(NamedTuple):
    """An item's id, the first digits of its digest, and short hashes of the cells that were written."""

    id: int
    """The item's id, or 0 in an export's row that is no item of the library."""
    content: str
    path: str
    label: str
    other: str
    """The hash of an audit's suggestion, or of an export's state of review."""
    review: str | None = None
    """`r` if the item was reviewed or else `u`, then the number of its last decision. Older keys lack it."""

    @classmethod
    def of(
        cls, entry: Entry | None, path: str, label: str | None, other: str | None, last_decision: int
    ) -> "RowKey":
        """The key of the row that is written with the cells `path`, `label` and `other`."""
        id_, content = (entry.id, entry.digest[:8]) if entry else (0, "0" * 8)
        review = f"{'r' if entry and entry.reviewed else 'u'}{last_decision}"
        return cls(id_, content, path_hash(path), label_hash(label), label_hash(other), review)

    @classmethod
    def read(cls, cell: str) -> "RowKey | None":
        """Parse a key's cell. An empty cell gives None, and a garbled one raises `InputError`."""
        if not cell:
            return None
        if not (found := _KEY.fullmatch(cell.lower())):
            raise InputError(f'its key "{cell}" is not one that samekind wrote; put it back, or empty it')
        return cls(int(found[1]), *found.groups()[1:])

    def with_current_hashes(self, label: str | None, other: str | None) -> "RowKey":
        """This key, with the loose hashes of an older key replaced where they match these cells."""
        if self.review is not None:
            return self
        return self._replace(
            label=label_hash(label) if loose_hash(label) == self.label else self.label,
            other=label_hash(other) if loose_hash(other) == self.other else self.other,
        )

    def __str__(self) -> str:
        return "k" + "-".join(str(part) for part in self if part is not None)


def is_listed_as_set_aside(columns: Mapping[str, str], digest: str) -> bool:
    """Whether the further columns of an export's or an audit's row say that this content is set aside."""
    cells = {loose_key(title): cell for title, cell in columns.items()}
    key = _KEY.fullmatch(cells.get(loose_key(KEY_COLUMN), cells.get("key", "")).lower())
    if key and int(key[1]) and not digest.startswith(key[2]):
        return False
    findings = cells.get("findings", "").split("; ") if key else []
    return SET_ASIDE in (loose_key(cells.get(loose_key(REVIEW_COLUMN), "")), *findings)


def is_audit_row(columns: Mapping[str, str]) -> bool:
    """Whether an item's further columns are those of an audit."""
    return "p_wrong" in columns and "flagged" in columns


def label_hash(text: str | None) -> str:
    """The hash of a label, which is the same for all of its spellings."""
    return _hashed(name_key(text or ""))


def loose_hash(text: str | None) -> str:
    """The hash of a text without its case and separators. Older keys hashed labels in this way."""
    return _hashed(loose_key(text or ""))


def path_hash(path: str) -> str:
    """The hash of a file's name and its folder's name. The rest changes when a project is moved."""
    return loose_hash("/".join(path.replace("\\", "/").split("/")[-2:]))


def _hashed(key: str) -> str:
    return f"{zlib.crc32(key.encode(errors='replace')) & 0xFFFFFF:06x}"
