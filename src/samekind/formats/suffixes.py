"""Reads the suffix of a file's name, which tells its format."""

import os
from pathlib import Path


def suffix_of(path: Path | str) -> str:
    """The path's suffix in lower case. Text is taken too, since making a `Path` of it takes much longer.

    >>> suffix_of("chair.v2.STL"), suffix_of(".hidden"), suffix_of(Path("shop.old", "README"))
    ('.stl', '', '')
    """
    stem, _, ending = os.fspath(path).rpartition(os.sep)[2].rpartition(".")
    return f".{ending.lower()}" if stem and ending else ""
