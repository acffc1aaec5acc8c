"""The wording of counts and lists in notes and errors."""

from collections.abc import Collection
from itertools import islice

KIND_NAMES = {"image": "pictures", "mesh": "meshes", "points": "point clouds"}


def counted(number: int, noun: str) -> str:
    """The number with its noun, which is in the plural unless the number is 1.

    >>> counted(1, "file"), counted(1200, "class")
    ('1 file', '1,200 classes')
    """
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def some_of(names: Collection[str], limit: int = 5, separator: str = ", ") -> str:
    """List the first few names, and count the rest.

    >>> some_of(["boat", "car", "fish", "tree"], limit=2)
    'boat, car and 2 more'
    """
    shown = separator.join(islice(names, limit))
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"
