"""Refuses an XLSX file that would take gigabytes of memory, before it is read.

Calamine holds a sheet as one array that reaches to its furthest cell, and aborts the process if that cannot
be allocated. A sheet's stated dimensions are often wrong, so its cells are counted here.
"""

import io
import zipfile
import zlib
from functools import cache
from pathlib import Path
from xml.parsers import expat

from samekind.errors import InputError

MAX_UNPACKED_BYTES = 500 * 10**6
MAX_CELLS = 20_000_000
"""The most cells up to a sheet's last row and column, whether filled or not. Each takes 32 bytes."""
MAX_SPARSE_CELLS = 10_000_000
"""The most cells of a sheet in which less than a hundredth of them are filled."""

DAMAGE_ERRORS = (zipfile.BadZipFile, zlib.error, expat.ExpatError, ValueError, EOFError, RuntimeError)
"""The exceptions that a damaged workbook can raise."""


def check_workbook(path: Path, content: bytes) -> None:
    """Raises `InputError` if the workbook is too large, or one of `DAMAGE_ERRORS` if it is damaged.

    An XLS file always passes, since its format bounds the size of a sheet.
    """
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Save its sheet as CSV."
            )
        sheets = [part for part in parts if "sheets/" in part.filename and part.filename.endswith(".xml")]
        if not sheets:
            raise ValueError("it holds no XLSX sheet")
        for part in sheets:
            with archive.open(part) as sheet:
                _SheetSizeChecker(path).parser.ParseFile(sheet)


class _SheetSizeChecker:
    """Tracks the furthest filled cell of a sheet while its XML is parsed. Formatting alone fills no cell."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._row = self._column = self._height = self._width = self._filled = 0
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif name == "c" and (reference := attributes.get("r")):
            letters = reference.rstrip("0123456789")
            self._row, self._column = int(reference[len(letters) :]), _column_number(letters)
        elif name == "c":
            self._column += 1
        elif name in ("v", "is"):
            self._filled += 1
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            self._check()

    def _check(self) -> None:
        cells = self._height * self._width
        if cells > MAX_SPARSE_CELLS and cells > 100 * self._filled:
            raise InputError(
                f"{self._path} has a cell far from the others: a sheet reaches to row {self._height:,} and "
                f"column {self._width:,}. Delete that cell (Ctrl+End finds it), or save the sheet as CSV."
            )
        if cells > MAX_CELLS:
            raise InputError(f"{self._path} has a sheet of more than {MAX_CELLS:,} cells. Save it as CSV.")


@cache
def _column_number(letters: str) -> int:
    """The number of a column from its letters: 1 for A, and 27 for AA."""
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))
