"""Saves a data frame as a CSV manifest, which is then read like any other, also by later updates.

narwhals reads the frames of pandas, polars and pyarrow alike, and none of those is imported here.
"""

import csv
import hashlib
import io
import os
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from PIL import Image, ImageOps

from samekind.collection.formula_escaping import protect_cell
from samekind.collection.manifests.embedded import PictureFolder
from samekind.collection.manifests.frame_files import PICTURES, manifest_in, write_table
from samekind.collection.manifests.header import Header, HeaderFinder
from samekind.collection.manifests.parquet_files import chosen_picture_column
from samekind.collection.manifests.record_cells import as_cell
from samekind.collection.manifests.tables import Row
from samekind.errors import InputError
from samekind.formats.image_files import suffix_of
from samekind.phrases import some_of

_NAME = "The data frame"
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
_STRUCTURED = (list, tuple, dict, np.ndarray, bytes, Image.Image)


@runtime_checkable
class DataFrame(Protocol):
    """A table of pandas, polars or pyarrow."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def columns(self) -> Any: ...


def save_frame(frame: DataFrame, folder: Path, finder: HeaderFinder, notes: list[str]) -> Path:
    """Write the frame, and any pictures that it embeds, into the folder. Returns the manifest's path."""
    columns = _columns(frame)
    firsts = {name: _first_value(column) for name, column in columns.items()}
    embedded = chosen_picture_column([name for name in columns if _is_picture(firsts[name])], finder, _NAME)
    titles = list(columns)
    roles = finder.likeliest([Row(0, titles)]).roles | ({"path": titles.index(embedded)} if embedded else {})
    finder.check(Header(0, titles, roles), _NAME)
    role_of = {titles[position]: role for role, position in roles.items()}
    cells, unread = {}, []
    for name, column in columns.items():
        if name == embedded:
            paths = _unpacked(column, folder, merge_copies="annotator" in roles)
            cells[name if finder.is_chosen("path") else "path"] = paths
        elif isinstance(firsts[name], _STRUCTURED) and role_of.get(name) != "label":
            unread.append(name)  # as text, a column of embeddings or masks would take gigabytes
        else:
            title = "path (2)" if embedded and name == "path" else name
            cells[title] = _cells(column, has_role=name in role_of)
    if unread:
        notes.append(f"In the data frame, columns of lists or bytes are not read: {some_of(unread)}.")
    if "path" in roles and titles[roles["path"]] in unread:
        raise InputError(
            f'The column "{titles[roles["path"]]}" of the data frame holds neither paths nor pictures. '
            "Give paths, PIL images or the bytes of picture files."
        )
    base = folder if embedded else Path.cwd()
    content = _csv(cells)
    digest = hashlib.sha256(content + (b"" if embedded else os.fsencode(base))).hexdigest()
    return write_table(manifest_in(folder, digest), content, base)


def _columns(frame: DataFrame) -> dict[str, Any]:
    """The frame's columns as narwhals series, by name. The named levels of a pandas index come first."""
    import narwhals  # only a caller with a frame needs it

    try:
        table = narwhals.from_native(frame, eager_only=True)  # type: ignore[call-overload]
    except narwhals.exceptions.DuplicateError as error:
        raise InputError(f"{_NAME} has two columns of one name. Rename one.") from error
    except TypeError as error:
        raise InputError(
            f"A {type(frame).__name__} cannot be read. Make it a pandas or polars frame."
        ) from error
    columns = {}
    if (index := narwhals.maybe_get_index(table)) is not None:
        for name in index.names:
            if name is not None and name not in table.columns:
                level = index.get_level_values(name).to_series()
                columns[as_cell(name)] = narwhals.from_native(level, series_only=True)
    return columns | {as_cell(column.name): column for column in table.iter_columns()}


def _values(column: Any) -> list[Any]:
    """The column's values, with None for each kind of missing value."""
    missing = column.is_null().to_list()
    return [None if is_missing else one for one, is_missing in zip(column.to_list(), missing, strict=True)]


def _first_value(column: Any) -> Any:
    """The column's first value that is not missing, or else None."""
    present = np.flatnonzero(~column.is_null().to_numpy())
    return column[int(present[0]) : int(present[0]) + 1].to_list()[0] if len(present) else None


def _cells(column: Any, has_role: bool) -> list[str]:
    """The column as text.

    A missing value turns pandas' integers into floats, and they stay so once it has been dropped. So the
    class 3.0 is written as 3. In a further column, such as a price, that is done only beside a missing value.
    """
    values = _values(column)
    present = [one for one in values if one is not None and as_cell(one)]
    are_whole = all(isinstance(one, float | np.floating) and float(one).is_integer() for one in present)
    if are_whole and (has_role or len(present) < len(values)):
        return [str(int(one)) if as_cell(one) else "" for one in values]
    if str(column.dtype) == "Float32":  # as a float64, 0.1 would be 0.10000000149
        return [as_cell(one) and str(np.float32(one)) for one in values]
    return [as_cell(list(one) if isinstance(one, tuple | np.ndarray) else one) for one in values]


def _is_picture(value: Any) -> bool:
    """Whether a cell is a PIL image, a picture file's bytes, or Hugging Face's pair of `bytes` and `path`."""
    if isinstance(value, bytes):
        return suffix_of(value) is not None
    return isinstance(value, Image.Image) or (isinstance(value, dict) and "bytes" in value)


def _unpacked(column: Any, folder: Path, merge_copies: bool) -> list[str]:
    """Write the column's pictures, and return the path of each from the folder, or an empty one."""
    pictures, paths = PictureFolder(folder), []
    for value in _values(column):
        content, name = value, ""
        if isinstance(value, dict):
            content, name = value.get("bytes"), as_cell(value.get("path"))
        elif isinstance(value, str | os.PathLike):
            name = as_cell(value)
        elif isinstance(value, Image.Image):
            content = _file_content(value)
        if isinstance(content, bytes):
            path = pictures.unpack(content, name, folder / PICTURES, merge_copies=merge_copies)
            paths.append(f"{PICTURES}/{path.name}" if path else "")
        else:
            paths.append(name and str(Path(name).expanduser().absolute()))
    return paths


def _file_content(picture: Image.Image) -> bytes | None:
    """The picture as a file that loses nothing, or None if it cannot be decoded or saved."""
    file = io.BytesIO()
    try:
        ImageOps.exif_transpose(picture).save(file, "PNG" if picture.mode in _PNG_MODES else "TIFF")
    except (OSError, ValueError):
        return None
    return file.getvalue()


def _csv(cells: dict[str, list[str]]) -> bytes:
    text = io.StringIO()
    text.write("sep=,\r\n")  # so that no delimiter is guessed
    writer = csv.writer(text)
    writer.writerow(map(protect_cell, cells))
    writer.writerows(map(protect_cell, row) for row in zip(*cells.values(), strict=True))
    return text.getvalue().encode()
