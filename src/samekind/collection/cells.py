"""Keeps text in a CSV from being run as a formula by a spreadsheet."""

import re

# Apostrophes count as part of the opening, so that a text that has its own gets one more and reads back.
_FORMULA_OPENING = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[1-9][0-9]*|-(0|[1-9][0-9]*)[.,][0-9]+")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def protect_cell(text: str) -> str:
    """What to write in a CSV for `text`: `=1+1` becomes `'=1+1`. Reading a manifest undoes it."""
    return "'" + text if _needs_protection(text) else text


def unprotect_cell(cell: str) -> str:
    if text := _TEXT_FORMULA.fullmatch(cell):  # other programs write ="007", so that Excel keeps the zeros
        return text[1]
    return cell[1:] if cell.startswith("'") and _needs_protection(cell[1:]) else cell


def _needs_protection(text: str) -> bool:
    # A label of -1 or a margin of -0.5 is harmless, and scripts that read the file expect it bare.
    return bool(_FORMULA_OPENING.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)
