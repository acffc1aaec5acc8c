"""Escapes the cells of a CSV file, so that a spreadsheet does not run their text as a formula."""

import re

# Leading apostrophes match too, so that a text that has its own gets one more and reads back unchanged.
_FORMULA_START = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[1-9][0-9]*|-(0|[1-9][0-9]*)[.,][0-9]+")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def protect_cell(text: str) -> str:
    """The text as it should be written in a CSV cell, with an apostrophe before what looks like a formula.

    >>> print(protect_cell("=1+1"), protect_cell("chair"), protect_cell("-1"))
    '=1+1 chair -1
    """
    return "'" + text if _needs_protection(text) else text


def unprotect_cell(cell: str) -> str:
    """The text of a cell that `protect_cell` escaped, or that another program wrote as a text formula."""
    if text := _TEXT_FORMULA.fullmatch(cell):  # other programs write ="007", so that Excel keeps the zeros
        return text[1]
    return cell[1:] if cell.startswith("'") and _needs_protection(cell[1:]) else cell


def _needs_protection(text: str) -> bool:
    # A label of -1 or a margin of -0.5 is harmless, and scripts that read the file expect it bare.
    return bool(_FORMULA_START.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)
