"""CSV files and workbooks to rows of text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from samekind.collection.manifests.workbooks import read_sheets
from samekind.errors import InputError

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls")
TABLE_SUFFIXES = _TEXT_SUFFIXES + _WORKBOOK_SUFFIXES

MAX_TABLE_BYTES = 10**9

# A tie goes to the first: in a list of one column, commas and semicolons belong to the file names.
_DELIMITERS = "\t,;|"
_OPENING_ROWS = 50
_STATED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

Row = tuple[int, list[str]]
"""The row's number as a spreadsheet shows it, and its cells without the spaces around them."""


class Table(NamedTuple):
    opening: list[Row]
    """The first rows, among which the header must be."""
    rows: Iterator[Row]
    """All rows that are not blank, from the first."""
    sheet: str | None = None


def read_table(path: Path, merit: Callable[[list[Row]], tuple[int, ...]]) -> Table:
    """Reads with the delimiter, or from the sheet, whose opening rows have the most `merit`.

    The merit's first number says whether they hold the header that is looked for.
    """
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"{path} is larger than {MAX_TABLE_BYTES // 10**6:,} MB. Split it into several.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} cannot be opened ({error.strerror}). Check that you may read it."
        ) from error
    readings = (
        _sheets(path, content) if path.suffix.lower() in _WORKBOOK_SUFFIXES else _splittings(path, content)
    )
    best = max(readings, key=lambda table: merit(table.opening), default=Table([], iter(())))
    if merit(best.opening)[0] or any(len(list(filter(None, cells))) > 1 for _, cells in best.opening):
        return best
    unpacked = max((_unpacked(path, best, each) for each in _DELIMITERS), key=lambda one: merit(one.opening))
    return unpacked if merit(unpacked.opening)[0] else best


def _splittings(path: Path, content: bytes) -> Iterator[Table]:
    # Of the encodings that Excel writes, the one that decodes the whole file, UTF-8 first. The sample is one
    # byte since judging how much a table looks like prose takes a UTF-8 "€" for three Windows-1252 letters.
    decoded = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=1, preemptive_behaviour=False
    ).best()
    if decoded is None:
        raise InputError(f'{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as "CSV UTF-8".')
    text, delimiters = str(decoded).rstrip("\x1a"), _DELIMITERS  # Windows' `copy a+b` ends a file with Ctrl-Z
    if stated := _STATED_DELIMITER.match(text):
        text, delimiters = text[stated.end() :], stated[1]  # Excel neither shows nor numbers that line
    for delimiter in delimiters:
        opening: list[Row] = []
        with suppress(csv.Error):  # reported when the rows are read, if this delimiter is the right one
            records = enumerate(_reader(text, delimiter, strict=False))
            opening.extend(islice(_numbered(records), _OPENING_ROWS))
        yield Table(opening, _text_rows(path, text, delimiter))


def _unpacked(path: Path, table: Table, delimiter: str) -> Table:
    """A spreadsheet that expects another delimiter puts each line of a CSV in one cell, and saves it so."""

    def split(row: Row) -> Row:
        number, cells = row
        try:
            parts = [part for cell in cells for part in next(_reader(cell, delimiter, strict=False), [])]
        except csv.Error as error:
            raise InputError(f"Row {number} of {path} is not valid CSV ({error}). Correct it.") from error
        return number, [part.strip() for part in parts]

    def filled(rows: Iterable[Row]) -> Iterator[Row]:
        return (row for row in map(split, rows) if any(row[1]))

    return Table(list(filled(table.opening)), filled(table.rows), table.sheet)


def _reader(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _text_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    # Checked strictly, or a quotation mark that is never closed would silently swallow the rows below it.
    # Only the check is spared the spaces that people type after a closing one.
    def records() -> Iterator[list[str]]:
        check = _reader(re.sub(rf'" +(?=[\r\n{re.escape(delimiter)}]|\Z)', '"', text), delimiter, strict=True)
        rows_read = 0
        try:
            for _, cells in zip(check, _reader(text, delimiter, strict=False), strict=False):
                rows_read += 1
                yield cells
        except csv.Error as error:
            raise InputError(
                f"Row {rows_read + 1} of {path} is not valid CSV ({error}). "
                "Close its quotation marks, and double those that belong to a cell's text."
            ) from error

    return _numbered(enumerate(records()))


def _sheets(path: Path, content: bytes) -> Iterator[Table]:
    for name, rows in read_sheets(path, content):
        yield Table(list(islice(_numbered(rows.items()), _OPENING_ROWS)), _numbered(rows.items()), name)


def _numbered(records: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for place, record in records:
        cells = [cell.strip() for cell in record]
        if any(cells):
            yield place + 1, cells
