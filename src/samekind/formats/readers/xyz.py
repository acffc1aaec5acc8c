"""Reads XYZ, which has a point on each line, as scanners, spreadsheets and people write it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import BinaryIO

from samekind.formats.limits import check_counts
from samekind.formats.readers import binary, text
from samekind.formats.shape import Shape
from samekind.formats.unreadable import UnreadableFile, truncated

_FIRST_LINES = 200
_COMMENT_MARKS = ("#", "//")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_QUOTED = re.compile(r'"([^"]*)"')
_PANDAS_HEADER = ["", "0", "1", "2"]
_AXIS_NAME = re.compile(r"\W*(?:(?:pos|position|point|coord)\W?_?)?([xyz])(?:[\W_].*)?", re.IGNORECASE)
_UNIT = re.compile(r"\s*[(\[].*?[)\]]")


@dataclass(frozen=True)
class _Dialect:
    """How the cells and the numbers of a line are written."""

    delimiter: str | None
    """The separator between cells, or None for any run of spaces and tabs."""

    decimal_comma: bool

    def plain(self, line: str) -> str:
        """The line with decimal points in place of decimal commas, and without quotation marks."""
        if '"' in line:
            line = _QUOTED.sub(lambda cell: cell[1].replace(",", "." if self.decimal_comma else ""), line)
        return line.replace(",", ".") if self.decimal_comma and self.delimiter != "," else line

    def cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in self.plain(line).split(self.delimiter)]


def read(file: BinaryIO) -> Shape:
    check_counts(points=max(0, binary.occurrences(file, b"\n")[0] - _FIRST_LINES))
    lines = _filled_lines(file)
    first_lines = list(islice(lines, _FIRST_LINES))
    first_point, dialect, columns = _layout(first_lines)
    header_cells = (line.strip(',;"\t ') for line in first_lines[:first_point])
    stated = next((int(cell) for cell in header_cells if cell.isdecimal()), 0)

    points = text.Points()
    for batch in text.batches(chain(first_lines[first_point:], lines)):
        # A lone number is a count: merged scans have one above each.
        rows = [line for line in batch if not (line.startswith(_COMMENT_MARKS) or line.isdecimal())]
        points.add([dialect.plain(row) for row in rows], columns, dialect.delimiter)
    if points.count < stated:
        raise truncated(f"it holds {points.count:,} of its {stated:,} points")
    return Shape(points.array())


def _filled_lines(file: BinaryIO) -> Iterator[str]:
    """The lines that hold more than separators and blanks."""
    # A leading tab stays: it is an empty cell.
    return chain.from_iterable(
        [line.strip(" ") for line in block.split("\n") if line.strip(' \t,;"\x1a')]
        for block in text.blocks(file)
    )


def _layout(first_lines: list[str]) -> tuple[int, _Dialect, tuple[int, ...]]:
    """The index of the first point's line, the dialect that it is in, and the columns of x, y and z."""
    for position, line in enumerate(first_lines):
        if line.startswith(_COMMENT_MARKS):
            continue
        dialects = _dialects(first_lines[:position], first_lines[position:])
        for dialect in dialects:
            cells = dialect.cells(line)
            columns = _columns(first_lines[:position], dialect, len(cells))
            if max(columns) < len(cells) and all(_is_number(cells[column]) for column in columns):
                return position, dialect, columns
        if any(_is_faulty_point(dialect.cells(line)) for dialect in dialects):
            raise text.bad_line(line)
    raise UnreadableFile(
        "no line starts with the three numbers of a point; save it as text with x y z on each line"
    )


def _dialects(header: list[str], rows: list[str]) -> list[_Dialect]:
    """The dialects in which the rows may be written, likeliest first."""
    # Beside decimal points, a comma within a number can only mark thousands.
    decimal_comma = not any("." in row for row in rows if not row.startswith(_COMMENT_MARKS))
    if ";" in rows[0]:
        return [_Dialect(";", decimal_comma)]
    if "," in _DECIMAL_COMMA.sub("", rows[0]):
        return [_Dialect(",", decimal_comma)]
    # Under a header separated by tabs, names may hold spaces and cells may be empty.
    tabbed = [_Dialect("\t", decimal_comma)] if header and "\t" in header[-1] else []
    return [*tabbed, _Dialect(None, decimal_comma), _Dialect(",", decimal_comma)]


def _columns(header: list[str], dialect: _Dialect, width: int) -> tuple[int, ...]:
    """The columns that the last header line names x, y and z, or else the first three columns."""
    names = dialect.cells(_UNIT.sub("", header[-1].lstrip("#/ "))) if header else []
    axes = [match[1].lower() if match else None for match in map(_AXIS_NAME.fullmatch, names)]
    # With a name for each column it is a header, and not a comment that happens to mention the axes.
    if len(names) == width and {"x", "y", "z"} <= set(axes):
        return tuple(axes.index(axis) for axis in "xyz")
    if len(names) == width and names[:4] == _PANDAS_HEADER:
        return 1, 2, 3
    return 0, 1, 2


def _is_faulty_point(cells: list[str]) -> bool:
    """Whether a line that does not parse is a damaged point: two of its first three cells are numerals."""
    numerals = [cell for cell in cells[:3] if _is_number(cell.replace(",", "").replace(".", ""))]
    return len(cells) >= 3 and len(numerals) >= 2 and cells[:4] != _PANDAS_HEADER


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True
