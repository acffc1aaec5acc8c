"""Drops a manifest's rows that are not about a file: comments, ruled lines, totals and repeated headers."""

import re
from collections.abc import Iterator
from pathlib import Path

from samekind.collection.manifests.header import Header, HeaderFinder
from samekind.collection.manifests.locating import Locator
from samekind.collection.manifests.tables import Row
from samekind.collection.names import loose_key
from samekind.errors import InputError
from samekind.phrases import some_of

_COMMENT_OR_TOTAL = re.compile(
    r"#.*|// .*|(?:grand |sub)?totals?\b[^./\\]*|[-=+:`~_]{3,}", re.IGNORECASE | re.DOTALL
)
_SUFFIX = re.compile(r"\.[a-z]\w*\Z", re.IGNORECASE)


def is_comment(row: Row) -> bool:
    """Whether the row starts with a comment mark and a space. Without the space, `#1.jpg` may be a file."""
    return row.cells[0].startswith(("# ", "// "))


def without_comments(
    rows: Iterator[Row], header: Header, finder: HeaderFinder, manifest: Path, notes: list[str]
) -> Iterator[Row]:
    """Yields the rows that are about a file. A note lists the comments and totals that were passed over."""
    locator, position = Locator(manifest.parent), header.roles["path"]
    passed_over = []
    for row in rows:
        first = next(filter(None, row.cells))
        listed = row.cells[position] if position < len(row.cells) else ""
        names_file = bool(_SUFFIX.search(listed))
        if not names_file and _repeats_header(row, header, finder, manifest):
            continue
        # A label or a file's name may start like a comment. The path then shows that the row is an item.
        if _COMMENT_OR_TOTAL.fullmatch(first) and "\0" not in first:
            is_about_file = locator.locate(listed)[1] if listed == first else names_file
            if not is_about_file:
                passed_over.append(str(row.number))
                continue
        yield row
    if passed_over:
        notes.append(f"In {manifest}, rows were passed over as comments or totals: {some_of(passed_over)}.")


def _repeats_header(row: Row, header: Header, finder: HeaderFinder, manifest: Path) -> bool:
    """Whether the row is the header again, as where manifests were joined end to end.

    Raises `InputError` if it is a header with other columns.
    """
    if list(map(loose_key, row.cells)) == list(map(loose_key, header.titles)):
        return True
    roles = finder.likeliest([row]).roles
    if "path" not in roles or len(roles) < 2:
        return False
    if roles != header.roles:
        raise InputError(
            f"Row {row.number} of {manifest} is a header with other columns than the rows above it. "
            "Give the parts the same columns, or save each as a manifest of its own."
        )
    return True
