"""The key of a row in an audit or an export: which item it is about, and what samekind wrote in it.

With it, a decision survives a renamed file, a refit and a spreadsheet that turns a label into a date, and an
edited cell can be told from a stale one.
"""

import re
import zlib
from typing import NamedTuple

from samekind.collection import name_key
from samekind.errors import InputError
from samekind.library.catalogue import Entry

_VERDICT = ("path", "domain", "given_label", "suggested_label", "p_wrong", "flagged")
AUDIT_COLUMNS = (*_VERDICT, "findings", "duplicate_group", "object", "key", "decision")

# The letter keeps a spreadsheet from reading it as a number.
_KEY = re.compile(r"k(\d{1,18})-([0-9a-f]{8})-([0-9a-f]{6})-([0-9a-f]{6})-([0-9a-f]{6})")


class RowKey(NamedTuple):
    id: int
    """0 in an export's row that is no item of the library."""
    content: str
    path: str
    label: str
    other: str
    """An audit's suggestion, or an export's state of review."""

    @classmethod
    def of(cls, entry: Entry | None, path: str, label: str | None, other: str | None) -> "RowKey":
        """The last three are the row's cells."""
        id_, content = (entry.id, entry.digest[:8]) if entry else (0, "0" * 8)
        return cls(id_, content, path_mark(path), mark(label), mark(other))

    @classmethod
    def read(cls, cell: str) -> "RowKey | None":
        if not cell:
            return None
        if not (found := _KEY.fullmatch(cell.lower())):
            raise InputError(f'its key "{cell}" is not one that samekind wrote; put it back, or empty it')
        return cls(int(found[1]), *found.groups()[1:])

    def __str__(self) -> str:
        return "k" + "-".join(map(str, self))


def mark(text: str | None) -> str:
    return f"{zlib.crc32(name_key(text or '').encode(errors='replace')) & 0xFFFFFF:06x}"


def path_mark(path: str) -> str:
    """Of the file's name and its folder's. The rest changes when a project is moved."""
    return mark("/".join(path.replace("\\", "/").split("/")[-2:]))
