"""Reads a parquet file as a manifest, a few rows at a time. Its pictures may be embedded in it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from samekind.collection.builder import CollectionBuilder
from samekind.collection.items import Skipped
from samekind.collection.manifests.embedded import PictureFolder
from samekind.collection.manifests.header import Header, HeaderFinder
from samekind.collection.manifests.record_cells import as_cell
from samekind.collection.manifests.tables import Row
from samekind.collection.manifests.unsupported import HasBoxes
from samekind.collection.repeated_files import Origin
from samekind.errors import InputError
from samekind.formats.image_files import suffix_of
from samekind.phrases import some_of

PARQUET_SUFFIX = ".parquet"

_SHARD_NUMBER = re.compile(r"-\d{5}-of-\d{5}(?:-[0-9a-f]+)?\Z")
_BOX_FIELD = re.compile(r"\b(?:bbox|bboxes|boxes|bounding_box):")
_BINARY_TYPES = ("binary", "large_binary", "binary_view")
_BATCH_ROWS = 32
_BUFFER_BYTES = 2**20  # without a buffer, pyarrow reads a row group's whole column at once


def name_without_shard(manifest: Path) -> str:
    """The manifest's stem without the number that Hugging Face gives each part of a split.

    >>> name_without_shard(Path("data/test-00000-of-00002.parquet"))
    'test'
    """
    return _SHARD_NUMBER.sub("", manifest.stem)


def embeds_pictures(manifest: Path) -> bool:
    """Whether the parquet file's first rows hold a picture. Raises `InputError` if it cannot be read.

    A column of bytes may hold hashes, embeddings or geometries just as well.
    """
    with _opened(manifest) as file:
        columns = [field.name for field in file.schema_arrow if _holds_files(field.type)]
        batches = file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False) if columns else ()
        records = [record for batch in islice(batches, 1) for record in batch.to_pylist()]
    contents = (_stored(value)["bytes"] for record in records for value in record.values())
    return any(suffix_of(content) for content in contents if content)


def read_parquet_rows(
    manifest: Path, finder: HeaderFinder, pictures: PictureFolder, builder: CollectionBuilder
) -> tuple[Header, Iterator[Row]]:
    """The file's columns as a header, and its rows, numbered from 1.

    The rows are read lazily. Reading one unpacks its picture, whose path then takes the picture's place.
    """
    with _opened(manifest) as file:
        schema = file.schema_arrow
    embedded = chosen_picture_column([one.name for one in schema if _holds_files(one.type)], finder, manifest)
    roles = finder.likeliest([Row(0, schema.names)]).roles
    if "label" not in roles and any(_BOX_FIELD.search(f"{one.name}: {one.type}") for one in schema):
        raise HasBoxes(manifest)
    # As text, a column of embeddings or masks would take gigabytes.
    names = [
        field.name
        for position, field in enumerate(schema)
        if field.name == embedded or position == roles.get("label") or _is_plain(field.type)
    ]
    header = finder.likeliest([Row(0, names)])
    if embedded:
        header = Header(0, names, header.roles | {"path": names.index(embedded)})
    finder.check(header, manifest)
    if unread := [name for name in schema.names if name not in names]:
        builder.notes.append(f"In {manifest}, columns of lists or bytes are not read: {some_of(unread)}.")
    rows = _rows(manifest, header, embedded, pictures, builder)
    return Header(0, ["path" if name == embedded else name for name in names], header.roles), rows


def _rows(
    manifest: Path, header: Header, embedded: str | None, pictures: PictureFolder, builder: CollectionBuilder
) -> Iterator[Row]:
    """Yields each row as text. One whose embedded file is not a picture is listed as skipped instead."""
    has_votes = "annotator" in header.roles  # each annotator's row then embeds the same picture
    folder = None
    with _opened(manifest) as file:
        classes = _class_names(file.schema_arrow)
        batches = file.iter_batches(_BATCH_ROWS, columns=header.titles, use_threads=False)
        for number, record in enumerate((one for batch in batches for one in batch.to_pylist()), start=1):
            if embedded:
                stored = _stored(record[embedded])
                record[embedded] = name = as_cell(stored.get("path"))
                if content := stored["bytes"]:
                    folder = folder or pictures.folder_of(manifest)
                    record[embedded] = pictures.unpack(content, name, folder, merge_copies=has_votes)
                if not record[embedded]:
                    reason = f"{Origin(manifest, number)} holds no picture in a format that is read"
                    builder.skipped.append(Skipped(manifest.resolve(), reason))
                    continue
            yield Row(number, [as_cell(_named(record[name], classes.get(name))) for name in header.titles])


@contextmanager
def _opened(manifest: Path) -> Iterator[Any]:
    """Opens the file, and reports any failure to read it as an `InputError`."""
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(f"Reading {manifest} needs an extra package: pip install pyarrow") from error
    try:
        with manifest.open("rb") as stream:
            yield pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"{manifest} cannot be read as parquet ({str(error).strip()}). Download or export it again."
        ) from error


def chosen_picture_column(candidates: list[str], finder: HeaderFinder, manifest: Path | str) -> str | None:
    """The one of the columns of files that holds the items, or None if the table lists their paths."""
    roles = finder.likeliest([Row(0, candidates)]).roles
    if "path" in roles:
        return candidates[roles["path"]]
    if not candidates or finder.is_chosen("path"):
        return None
    if len(candidates) > 1:
        raise InputError(
            f"{manifest} embeds files in several columns ({some_of(candidates)}). "
            "Choose the pictures or their paths with --columns path=NAME."
        )
    return candidates[0]


def _holds_files(type_: Any) -> bool:
    """Whether a column's type is bytes, or the pair of `bytes` and `path` that Hugging Face writes."""
    fields = {type_.field(index).name: type_.field(index).type for index in range(type_.num_fields)}
    # pyarrow infers the type `null` for the bytes of pairs that all have only a path.
    return str(type_) in _BINARY_TYPES or str(fields.get("bytes")) in (*_BINARY_TYPES, "null")


def _stored(value: Any) -> dict[str, Any]:
    """A cell of a column of files, as a mapping with the key `bytes` and perhaps `path`."""
    return value if isinstance(value, dict) else {"bytes": value}


def _is_plain(type_: Any) -> bool:
    """Whether a column's type is text, a number or the like."""
    return type_.num_fields == 0 and "binary" not in str(type_) and not str(type_).startswith("extension")


def _class_names(schema: Any) -> dict[str, list[str]]:
    """The names of the classes of each column that Hugging Face has stored as numbers."""
    with suppress(KeyError, TypeError, ValueError):
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        inner = {name: one.get("feature", one) for name, one in features.items() if isinstance(one, dict)}
        return {name: one["names"] for name, one in inner.items() if one.get("_type") == "ClassLabel"}
    return {}


def _named(value: Any, classes: list[str] | None) -> Any:
    """The name of a class number, or the names of a list of them. A negative number means no label."""
    if classes and isinstance(value, list):
        return [_named(one, classes) for one in value]
    if classes and isinstance(value, int) and value < len(classes):
        return classes[value] if value >= 0 else None
    return value
