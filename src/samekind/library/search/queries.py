"""A query that is encoded ahead of its search: some words, or a picture or a shape that is held in memory."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.encoders import Encoder
from samekind.encoders.measurer import measure_file
from samekind.errors import InputError
from samekind.formats import UnreadableFile, companions_of, content_digest, is_shape, kind_of
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.search.in_memory import InMemory, as_file, default_name, is_in_memory
from samekind.previews import Preview

_UNREAD_MODELS = re.compile(r"\.(3ds|blend|dae|e57|fbx|ige?s|sldprt|usdz)", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    """An upload or some words, encoded once so that it can be searched by any number of times.

    >>> with open("query.png", "rb") as upload:
    ...     query = library.query(upload, "query.png")
    >>> query.name, query.kind
    ('query.png', 'image')
    """

    name: str
    kind: str
    """One of `image`, `mesh`, `points` and `words`."""
    preview: Preview | None
    _features: Floats | None = field(repr=False)
    """They are None for words that the library's encoder cannot read."""
    _digest: str
    _encoder: Encoder | None
    _measurement: Floats | None = field(default=None, repr=False)


def words_query(reader: QueryReader, text: str, cached: bool = False) -> Query:
    """Encode some words. Unless `cached`, they are not written to the cache."""
    features = reader.encode_text(text, cached)
    return Query(text, "words", None, features, "", None if features is None else reader.encoder)


def content_query(
    reader: QueryReader, content: InMemory, name: str = "", with_preview: bool = False
) -> Query:
    """Encode a PIL image, an array, bytes or a binary stream, without writing its features to the cache.

    Any other type raises `InputError`, as does content that cannot be read.
    """
    if not is_in_memory(content):
        raise InputError(
            f"A query cannot be of the type {type(content).__name__}. "
            "Give a path, a PIL image, a numpy array, bytes, or a file that is open in binary mode."
        )
    name = PureWindowsPath(name).name or default_name(content)
    check_format(name)
    try:
        with as_file(content, name) as path:
            # Its sender could otherwise have any file on this machine read as geometry.
            if companions_of(path):
                raise UnreadableFile("its geometry is in other files; export the model as a single .glb")
            features = reader.encoder.encode_uncached(path)
            preview = Preview.of(path) if with_preview else None
            kind = kind_of(path) or "image"
            measurement = measure_file(path) if is_shape(path) else None
            return Query(name, kind, preview, features, content_digest(path), reader.encoder, measurement)
    except (UnreadableFile, OSError) as error:
        raise InputError(f"{name} cannot be read: {error}.") from error


def query_features(reader: QueryReader, query: Query, domain: str | None = None) -> QueryFeatures:
    """The features of a picture's or a shape's query, as one row. Without a `domain`, that is inferred."""
    check_encoder(reader, query)
    if query.kind == "words" or query._features is None:
        raise InputError(f'"{query.name}" is some words, and not a picture or a 3D model.')
    item = Item("", query.kind, domain)
    return reader.features_of([item], [query._digest], {query._digest: query._features})


def check_encoder(reader: QueryReader, query: Query) -> None:
    """Raise `InputError` if another encoder than the library's present one made the query's features."""
    if query._encoder is not None and query._encoder is not reader.encoder:
        raise InputError(f"The library's encoder has changed since {query.name} was read. Give it again.")


def check_format(name: Path | str) -> None:
    """Refuse a well-known 3D format that no reader supports."""
    if _UNREAD_MODELS.fullmatch(Path(name).suffix):
        raise InputError(f"{name} is in a format that is not read. Export it as STL, OBJ, PLY, GLB or STEP.")
