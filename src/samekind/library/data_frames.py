"""Turning audits, hits and predictions into data frames of pandas, polars or pyarrow."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, get_args

from samekind.errors import InputError
from samekind.library.store.catalogue import Entry

Backend = Literal["pandas", "polars", "pyarrow"]

_ENTRY_FIELDS = ("id", "path", "domain", "label", "suggested_label", "p_wrong", "flagged", "object", "split")
_AUDIT_NUMBERS = ("p_wrong", "confidence", "length", "width", "height")


def data_frame(columns: Mapping[str, Sequence[object]], backend: Backend) -> Any:
    """A frame of these columns, with paths as text.

    >>> data_frame({"path": [Path("1.jpg")], "score": [0.5]}, "polars").rows()
    [('1.jpg', 0.5)]
    """
    import narwhals  # only a caller who wants a frame needs it

    if backend not in get_args(Backend):
        raise InputError(f"The backend is {backend!r}. It must be one of: {', '.join(get_args(Backend))}.")
    if find_spec(backend) is None:
        raise InputError(f"A frame of {backend} needs that package: pip install {backend}")
    plain = {
        name: [str(value) if isinstance(value, Path) else value for value in values]
        for name, values in columns.items()
    }
    return narwhals.from_dict(plain, backend=backend).to_native()


def field_columns(records: Sequence[object], names: Iterable[str]) -> dict[str, list[Any]]:
    """A column for each of these fields of the records."""
    return {name: [getattr(record, name) for record in records] for name in names}


def entry_columns(entries: Sequence[Entry], leading: Iterable[str]) -> dict[str, list[Any]]:
    """The `leading` fields of the entries, their labels and verdicts, and the manifests' further columns."""
    columns = field_columns(entries, [*leading, *_ENTRY_FIELDS])
    for name in dict.fromkeys(name for entry in entries for name in entry.columns):
        title = name
        while title in columns:
            title += " (2)"
        columns[title] = [entry.columns.get(name) or None for entry in entries]
    return columns


def audit_columns(entries: Sequence[Entry], table: Iterable[Sequence[Any]]) -> dict[str, list[Any]]:
    """The entries' ids, and the columns of their audit's CSV `table` with numbers and flags as such."""
    header, *rows = table
    columns = field_columns(entries, ["id"])
    for position, name in enumerate(header):
        cells = [None if row[position] in (None, "") else row[position] for row in rows]
        if name == "flagged":
            columns[name] = [entry.flagged for entry in entries]
        elif name in _AUDIT_NUMBERS:
            columns[name] = [None if cell is None else float(cell) for cell in cells]
        else:
            columns[name] = [cell if isinstance(cell, int | None) else str(cell) for cell in cells]
    return columns
