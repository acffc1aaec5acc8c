"""Counts and lists, worded for notes and errors."""

from collections.abc import Collection
from itertools import islice

KIND_NAMES = {"image": "pictures", "mesh": "meshes", "points": "point clouds"}


def counted(number: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def some_of(names: Collection[str], limit: int = 5, separator: str = ", ") -> str:
    shown = separator.join(islice(names, limit))
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"
