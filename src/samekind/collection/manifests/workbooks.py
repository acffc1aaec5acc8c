"""Reads the visible sheets of an Excel workbook as text."""

import io
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from samekind.collection.manifests.workbook_limits import DAMAGE_ERRORS, check_workbook
from samekind.errors import InputError

Rows = dict[int, list[str]]
"""The rows of a sheet that are not empty, by their index from 0."""


def read_sheets(path: Path, content: bytes) -> Iterator[tuple[str | None, Rows]]:
    """Yields the name and the rows of each visible sheet. The name is None if there is only one sheet."""
    try:
        check_workbook(path, content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        for name in names:
            rows = _rows(workbook.get_sheet_by_name(name, load_merged_cells=True))
            yield name if len(names) > 1 else None, rows
    except InputError:
        raise
    except (CalamineError, *DAMAGE_ERRORS) as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). "
            "Save it again as XLSX, without a password, or as CSV."
        ) from error


def _rows(sheet: CalamineSheet) -> Rows:
    margin = [""] * (sheet.start or (0, 0))[1]  # `iter_rows` leaves out the empty columns on the left
    rows = {
        index: [*margin, *map(_as_shown, row)]
        for index, row in enumerate(sheet.iter_rows())
        if row.count("") < len(row)
    }
    # A label in a cell merged down over several rows is meant for each of them.
    indices = list(rows)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top in rows:
            for index in indices[bisect_right(indices, top) : bisect_right(indices, bottom)]:
                rows[index][left : left + 1] = rows[top][left : left + 1]
    return rows


def _as_shown(value: object) -> str:
    """A cell's value as the text that a spreadsheet shows for it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a workbook stores 7 as 7.0
    return str(value)
