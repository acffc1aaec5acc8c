"""The rows of a manifest that are not about a file: comments, rules, totals and repeated headers."""

import re
from collections.abc import Iterator
from pathlib import Path

from samekind.collection.manifests.header import Header, HeaderFinder
from samekind.collection.manifests.locating import Locator
from samekind.collection.manifests.tables import Row
from samekind.collection.names import loose_key
from samekind.errors import InputError
from samekind.phrases import some_of

_REMARK = re.compile(r"#.*|// .*|(?:grand |sub)?totals?\b[^./\\]*|[-=+:`~_]{3,}", re.IGNORECASE | re.DOTALL)
_SUFFIX = re.compile(r"\.[a-z]\w*\Z", re.IGNORECASE)


def is_comment(row: Row) -> bool:
    """Whether the text alone shows it. Without the space, `#1.jpg` may be a file."""
    return row[1][0].startswith(("# ", "// "))


def without_remarks(
    rows: Iterator[Row], header: Header, finder: HeaderFinder, manifest: Path, notes: list[str]
) -> Iterator[Row]:
    locator, position = Locator(manifest.parent), header.roles["path"]
    remarks = []
    for number, cells in rows:
        first, listed = next(filter(None, cells)), "".join(cells[position : position + 1])
        names_file = bool(_SUFFIX.search(listed))
        if not names_file and _repeats_header((number, cells), header, finder, manifest):
            continue
        # A label or a file's name may start like a remark, and then the path shows that the row is meant.
        if _REMARK.fullmatch(first) and "\0" not in first:
            is_meant = locator.locate(listed)[1] if listed == first else names_file
            if not is_meant:
                remarks.append(str(number))
                continue
        yield number, cells
    if remarks:
        notes.append(f"In {manifest}, rows were passed over as comments or totals: {some_of(remarks)}.")


def _repeats_header(row: Row, header: Header, finder: HeaderFinder, manifest: Path) -> bool:
    """As in manifests that were joined end to end."""
    number, cells = row
    if list(map(loose_key, cells)) == list(map(loose_key, header.titles)):
        return True
    roles = finder.likeliest([row]).roles
    if "path" not in roles or len(roles) < 2:
        return False
    if roles != header.roles:
        raise InputError(
            f"Row {number} of {manifest} is a header with other columns than the rows above it. "
            "Give the parts the same columns, or save each as a manifest of its own."
        )
    return True
