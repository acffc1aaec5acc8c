"""Reads a manifest as a header and the rows below it."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from samekind.collection.formula_escaping import unprotect_cell
from samekind.collection.items import KindOf
from samekind.collection.manifests.comment_rows import is_comment, without_comments
from samekind.collection.manifests.header import Header, HeaderFinder, header_score
from samekind.collection.manifests.tables import Row, Table, read_table
from samekind.collection.repeated_files import Origin
from samekind.errors import InputError

_PATH_AND_LABEL = re.compile(r"(.+?\.\w+) +(\S+)")


def read_rows(
    manifest: Path, kind_of: KindOf, finder: HeaderFinder, notes: list[str]
) -> tuple[Header, Iterator[Row]]:
    """The manifest's header, and the rows below it, each with a cell for every title.

    The rows are read lazily, and reading them adds to `notes`.
    """
    table = read_table(manifest, score=lambda first_rows: _score(first_rows, finder, kind_of))
    if not table.first_rows:
        raise InputError(f'{manifest} is empty. Write a "path" header, and one row for each file.')
    _refuse_binary(table.first_rows[0].cells, Origin(manifest, table.first_rows[0].number))
    header, rows = _header_and_rows(manifest, table, finder, kind_of)
    notes.extend(_notes_on_header(header, manifest, table.sheet))
    rows = without_comments(rows, header, finder, manifest, notes)
    return header, _rows_of_header_width(rows, header, manifest, notes)


def _score(first_rows: list[Row], finder: HeaderFinder, kind_of: KindOf) -> tuple[int, ...]:
    """How much the rows look like the start of a manifest, by which a delimiter or a sheet is chosen.

    The right one shows column titles or, in a list without a header, starts with a file's name.
    """
    header = finder.likeliest(_rows_above_files(first_rows, kind_of))
    roles, width = header_score(header)
    first = next(dropwhile(is_comment, first_rows), None)
    starts_with_file = first is not None and kind_of(Path(first.cells[0])) is not None
    return "path" in header.roles, roles, starts_with_file, 0 if starts_with_file else width


def _rows_above_files(first_rows: list[Row], kind_of: KindOf) -> list[Row]:
    """The rows before the first that starts with a file's name. Further down, `class` is a label."""
    return list(takewhile(lambda row: is_comment(row) or kind_of(Path(row.cells[0])) is None, first_rows))


def _header_and_rows(
    manifest: Path, table: Table, finder: HeaderFinder, kind_of: KindOf
) -> tuple[Header, Iterator[Row]]:
    """The table's header and the rows below it. Raises `InputError` if no column holds paths."""
    header = finder.likeliest(_rows_above_files(table.first_rows, kind_of))
    if "path" not in header.roles and (bare := _as_bare_list(manifest, table, finder, kind_of)):
        return bare
    finder.check(header, manifest)
    return header, (row for row in table.rows if row.number > header.row)


def _as_bare_list(
    manifest: Path, table: Table, finder: HeaderFinder, kind_of: KindOf
) -> tuple[Header, Iterator[Row]] | None:
    """The header and rows of a list of `path` or `path label` lines, or None if the table is not one.

    Benchmarks publish their splits like this, mostly without a header.
    """

    def split(cells: list[str]) -> list[str]:
        match = len(cells) == 1 and kind_of(Path(cells[0])) is None and _PATH_AND_LABEL.fullmatch(cells[0])
        return list(match.groups()) if match else cells

    if not (first_rows := [row for row in table.first_rows if not is_comment(row)]):
        return None
    top, first = first_rows[0].number, split(first_rows[0].cells)
    rows = (Row(number, split(cells)) for number, cells in table.rows if number >= top)
    header = finder.likeliest([Row(top, first[0].split())])
    if len(first) == 1 and len(header.titles) == 2 and header.roles == {"path": 0, "label": 1}:
        return header, (row for row in rows if row.number > top)
    if not any(kind_of(Path(cell)) for cell in first):
        return None
    if kind_of(Path(first[0])) is None or any(first[2:]):
        raise InputError(
            f'{manifest} has no header. Add a first row that names the columns, such as "path,label,domain".'
        )
    titles = ["path", "label"][: max(len(split(cells)) for _, cells in first_rows)]
    header = Header(0, titles, {title: position for position, title in enumerate(titles)})
    return header, rows


def _rows_of_header_width(
    rows: Iterator[Row], header: Header, manifest: Path, notes: list[str]
) -> Iterator[Row]:
    """Yields each row unescaped and padded to the header's width. A row with more cells is an error."""
    width = len(header.titles)
    # The first column is left out: pandas puts its index there.
    untitled = [position for position, title in enumerate(header.titles) if position and not title]
    for row in rows:
        number, cells = row
        if len(cells) > width and any(cells[width:]):
            raise InputError(
                f"There are {len(cells)} cells in {Origin(manifest, number)}, and {width} in the header. "
                "Put quotation marks around a cell that holds the separator, or name the further column."
            )
        text = "".join(cells)
        if "\0" in text or "'" in text or '"' in text:  # most rows have nothing to refuse or to unescape
            _refuse_binary(cells, Origin(manifest, number))
            cells[:] = map(unprotect_cell, cells)
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        if untitled and (lost := next((cells[place] for place in untitled if cells[place]), None)):
            notes.append(
                f'In {manifest}, cells under no title are not read, such as "{lost}" in row {number}.'
            )
            untitled = []
        yield row


def _refuse_binary(cells: list[str], origin: Origin) -> None:
    if "\0" in "".join(cells):
        raise InputError(f'There is binary data in {origin}. Save the manifest again as "CSV UTF-8".')


def _notes_on_header(header: Header, manifest: Path, sheet: str | None) -> Iterator[str]:
    """Yields notes on which sheet was read, and on the columns of a list without a header."""
    if sheet is not None:
        yield f'Of {manifest}, only the sheet "{sheet}" is read.'
    if header.row == 0:
        yield f"{manifest} has no header, and its rows are read as: {', '.join(header.titles)}."
