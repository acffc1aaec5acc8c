"""A path as the names of its folders, and what those names say about a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

Levels = tuple[str, ...]
"""The names of the folders that lead from a source down to a folder, or to a file's folder."""

Subfolders = Mapping[Levels, set[str]]
"""The names of the subfolders of each folder that has any."""


class Annotation(NamedTuple):
    """The domain, label, object and split that a layout reads from a file's path."""

    domain: str | None = None
    label: str | None = None
    object: str | None = None
    split: str | None = None


def levels_of(source: Path) -> Levels:
    """The names from the top of the disk down to the source. A link keeps the name that a person gave it."""
    named = source.resolve() if source.name in ("", "..") else source.parent.resolve() / source.name
    return named.parts[1:]


def folders_down_to(levels: Levels) -> list[Levels]:
    """Every folder on the way to this one, outermost first and including itself.

    >>> folders_down_to(("photo", "chair"))
    [('photo',), ('photo', 'chair')]
    """
    return [levels[:depth] for depth in range(1, len(levels) + 1)]
