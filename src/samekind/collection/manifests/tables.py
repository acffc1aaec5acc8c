"""Reads a CSV file or a workbook as rows of text, and chooses its encoding, delimiter or sheet."""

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
_FIRST_ROWS = 50
_STATED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


class Row(NamedTuple):
    """A row's number as a spreadsheet shows it, and its cells without the spaces around them."""

    number: int
    cells: list[str]


class Table(NamedTuple):
    """One way to read a file: with one delimiter, or from one sheet."""

    first_rows: list[Row]
    """The first rows that are not blank, among which the header must be."""
    rows: Iterator[Row]
    """All rows that are not blank, from the first. They are parsed only when they are asked for."""
    sheet: str | None = None
    """The sheet's name, if the workbook has several."""


def read_table(path: Path, score: Callable[[list[Row]], tuple[int, ...]]) -> Table:
    """The file's rows, read with the delimiter or from the sheet whose first rows have the best `score`.

    The score's first number says whether the rows hold the header that is looked for.
    """
    content = read_content(path)

    def best_of(tables: Iterable[Table]) -> Table:
        return max(tables, key=lambda table: score(table.first_rows), default=Table([], iter(())))

    is_workbook = path.suffix.lower() in _WORKBOOK_SUFFIXES
    best = best_of(_sheet_tables(path, content) if is_workbook else _text_tables(path, content))
    if score(best.first_rows)[0] or any(sum(map(bool, cells)) > 1 for _, cells in best.first_rows):
        return best
    split_again = best_of(_split_again(path, best, delimiter) for delimiter in _DELIMITERS)
    return split_again if score(split_again.first_rows)[0] else best


def read_content(path: Path) -> bytes:
    """The bytes of a manifest. Raises `InputError` if it is too large or cannot be opened."""
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"{path} is larger than {MAX_TABLE_BYTES // 10**6:,} MB. Split it into several.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} cannot be opened ({error.strerror}). Check that you may read it."
        ) from error


def decoded(path: Path, content: bytes, save_as: str = '"CSV UTF-8"') -> str:
    """The text in the first of the encodings that Excel writes, starting with UTF-8, that decodes it all."""
    # With a sample of more than a byte, the test for prose takes a UTF-8 "€" for three Windows-1252 letters.
    text = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=1, preemptive_behaviour=False
    ).best()
    if text is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as {save_as}.")
    return str(text).rstrip("\x1a")  # Windows' `copy a+b` ends a file with Ctrl-Z


def _text_tables(path: Path, content: bytes) -> Iterator[Table]:
    """Yields the text as a table for each possible delimiter."""
    text = decoded(path, content)
    if stated := _STATED_DELIMITER.match(text):
        text = text[stated.end() :]  # Excel neither shows nor numbers that line
    for delimiter in stated[1] if stated else _DELIMITERS:
        first_rows: list[Row] = []
        with suppress(csv.Error):  # reported when the rows are read, if this delimiter is the right one
            records = enumerate(_reader(text, delimiter, strict=False))
            first_rows.extend(islice(_numbered(records), _FIRST_ROWS))
        yield Table(first_rows, _numbered(enumerate(_checked_records(path, text, delimiter))))


def _split_again(path: Path, table: Table, delimiter: str) -> Table:
    """The table with each cell split at the delimiter.

    A spreadsheet that expects another delimiter puts each line of a CSV in one cell, and saves it like that.
    """

    def split(row: Row) -> Row:
        number, cells = row
        try:
            parts = [part for cell in cells for part in next(_reader(cell, delimiter, strict=False), [])]
        except csv.Error as error:
            raise InputError(f"Row {number} of {path} is not valid CSV ({error}). Correct it.") from error
        return Row(number, [part.strip() for part in parts])

    def filled(rows: Iterable[Row]) -> Iterator[Row]:
        return (row for row in map(split, rows) if any(row.cells))

    return Table(list(filled(table.first_rows)), filled(table.rows), table.sheet)


def _reader(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    # A `StringIO` would copy the whole text at four bytes a character, even if only a few rows are read.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _checked_records(path: Path, text: str, delimiter: str) -> Iterator[list[str]]:
    """Yields the cells of each CSV record, and raises `InputError` at the first that is malformed.

    Parsing is strict, or a quotation mark that is never closed would silently swallow the rows below it.
    Spaces that people type after a closing mark are allowed.
    """
    trimmed, trims = re.subn(rf'" +(?=[\r\n{re.escape(delimiter)}]|\Z)', '"', text)
    records = _reader(trimmed, delimiter, strict=True)
    if trims:  # some of those spaces may belong to a cell, so the trimmed text serves only as the check
        records = (cells for _, cells in zip(records, _reader(text, delimiter, strict=False), strict=False))
    rows_read = 0
    try:
        for cells in records:
            rows_read += 1
            yield cells
    except csv.Error as error:
        raise InputError(
            f"Row {rows_read + 1} of {path} is not valid CSV ({error}). "
            "Close its quotation marks, and double those that belong to a cell's text."
        ) from error


def _sheet_tables(path: Path, content: bytes) -> Iterator[Table]:
    """Yields each visible sheet of the workbook as a table."""
    for name, rows in read_sheets(path, content):
        yield Table(list(islice(_numbered(rows.items()), _FIRST_ROWS)), _numbered(rows.items()), name)


def _numbered(records: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    """Yields the records that are not blank, stripped and numbered from 1. They come indexed from 0."""
    for index, record in records:
        cells = list(map(str.strip, record))
        if any(cells):
            yield Row(index + 1, cells)
