"""Numbering the caller's own names for classes, domains, objects and kinds."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from samekind.arrays import Ints
from samekind.errors import InputError
from samekind.methods.samples import ABSENT


def checked_names(values: Iterable[Hashable] | None, count: int, what: str) -> list[Hashable]:
    """The values as a list of Python objects, with None for whatever means "not given"."""
    if values is None:
        return [None] * count
    if not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list of names or numbers, and not {type(values).__name__}.")
    # A tensor's elements hash by identity, so each would be a class of its own.
    names = values.tolist() if hasattr(values, "tolist") else list(values)
    if len(names) != count or not all(issubclass(kind, Hashable) for kind in set(map(type, names))):
        raise InputError(f"{what} must hold {count:,} names or numbers, one for each row of features.")
    missing = {name for name in set(names) if _is_missing(name)}
    return [None if name in missing else name for name in names]


def sorted_distinct(names: Iterable[Any]) -> list[Any]:
    """The distinct names, with numbers first in their order, and then the rest in the order of their text."""
    return sorted(set(names), key=lambda name: (0, name) if isinstance(name, int | float) else (1, str(name)))


def name_numbers(names: Sequence[Hashable], known: Sequence[Hashable]) -> Ints:
    """Each name's place in `known`, or ABSENT if it is not there."""
    numbers = {name: number for number, name in enumerate(known)}
    return np.array([numbers.get(name, ABSENT) for name in names], dtype=np.int64)


def _is_missing(name: Any) -> bool:
    try:
        return bool(name != name or name in ("", -1))
    except TypeError:  # pandas.NA has no truth value
        return True
