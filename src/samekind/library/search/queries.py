"""The sorts of query: a file, an upload, one of the library's items, or words."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.encoders import Encoder
from samekind.encoders.measurer import measure_file
from samekind.errors import InputError
from samekind.formats import UnreadableFile, companions_of, content_digest, is_shape, kind_of
from samekind.library.search.confidence import knows_file, knows_words
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.search.ranking import Ranker
from samekind.library.search.selection import Results, check_k
from samekind.library.sources import PathLike
from samekind.library.store.stored_items import domains_named
from samekind.phrases import KIND_NAMES
from samekind.previews import Preview

RankBy = Literal["class", "look", "shape"]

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
    _features: Floats = field(repr=False)
    _digest: str
    _encoder: Encoder
    _measurement: Floats | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Search:
    """Turns each sort of query into features, and hands those to the ranker."""

    ranker: Ranker
    reader: QueryReader
    from_domain: str | None
    by: RankBy

    def __post_init__(self) -> None:
        """Report mistakes in the options before a network is loaded."""
        check_k(self.ranker.selection.k)
        self.ranker.selection.filters.check(self.ranker.snapshot.items)
        if self.from_domain is not None:
            domains_named(self.from_domain, self.reader.generation.record.kinds)
        if self.by == "shape":
            self._check_has_shapes()

    def by_words(self, text: str) -> Results:
        if self.by == "shape":
            raise _no_shape(text)
        return self._by_text_features(text, self.reader.encode_text(text))

    def by_file(self, file: PathLike) -> Results:
        if os.path.isdir(path := Path(file).expanduser()):  # noqa: PTH112 - this one never raises
            raise InputError(f"{path} is a folder. Search by the files in it.")
        _check_format(path)
        item = self._item(path.parent.resolve() / path.name, kind_of(path) or "image", path)
        if self.by == "shape":
            return self._by_shape_file(str(file), item)
        return self._by_features(str(file), item, self.reader.encode_files([item]))

    def by_id(self, id_: int) -> Results:
        """Search by an item's stored features, so that its file need not be there."""
        entry = self.ranker.snapshot.find(id_)
        item = self._item(entry.path, entry.kind, entry.path)
        if self.by == "shape":
            own = self._measured_position(entry.digest, entry.path)
            measurement = None if own is None else self.reader.generation.catalogue.measurement(own)
            if measurement is None:
                return self._by_shape_file(str(entry.path), item)
            return Results(str(entry.path), True, self.ranker.by_shape(measurement, own))
        return self._by_features(str(entry.path), item, self.reader.features_of([item], [entry.digest], {}))

    def by_query(self, query: Query) -> Results:
        if self.by == "shape":
            if query._measurement is None:
                raise _no_shape(query.name)
            own = self._measured_position(query._digest, Path())
            return Results(query.name, True, self.ranker.by_shape(query._measurement, own))
        if query._encoder is not self.reader.encoder:
            raise InputError(f"The library's encoder has changed since {query.name} was read. Give it again.")
        if query.kind == "words":
            return self._by_text_features(query.name, query._features)
        item = self._item(Path(), query.kind, query.name)
        found = self.reader.features_of([item], [query._digest], {query._digest: query._features})
        return self._by_features(query.name, item, found)

    def _item(self, path: Path, kind: str, name: object) -> Item:
        """The query as an item of `from_domain`, which must hold its kind."""
        kinds = self.reader.generation.record.kinds
        if self.from_domain and kind not in (kinds[one] for one in domains_named(self.from_domain, kinds)):
            raise InputError(
                f'The domain "{self.from_domain}" holds no {KIND_NAMES[kind]}, so {name} is not from it. '
                "Leave --from out, or use --in to name the domain to search."
            )
        return Item(path, kind, self.from_domain)

    def _check_has_shapes(self) -> None:
        """Raise `InputError` unless the items to be searched include 3D items, and those were measured."""
        kinds, domain = self.reader.generation.record.kinds, self.ranker.selection.filters.domain
        if all(kinds[name] == "image" for name in (domains_named(domain, kinds) if domain else kinds)):
            where = f'The domain "{domain}"' if domain else "The library"
            raise InputError(f"{where} holds no meshes or point clouds, so it cannot be searched by shape.")
        if len(self.ranker.snapshot.items.stored.measured[0]) == 0:
            raise InputError("The library's shapes have not been measured. Run `samekind update` first.")

    def _by_shape_file(self, name: str, item: Item) -> Results:
        """Search by a 3D file's geometry and size, for which no network is loaded."""
        if item.kind == "image":
            raise _no_shape(name)
        try:
            measurement = measure_file(item.path)
            own = self._measured_position(content_digest(item.path), item.path)
        except (UnreadableFile, OSError) as error:
            raise InputError(f"{name} cannot be read: {error}.") from error
        return Results(name, True, self.ranker.by_shape(measurement, own))

    def _measured_position(self, digest: str, path: Path) -> int | None:
        """The position of a measured item with this content, and if possible with this path."""
        copies = self.reader.generation.catalogue.with_content(digest)
        by_path = {entry.path: position for position, entry in copies.items() if entry.size}
        return by_path.get(path, next(iter(by_path.values()), None))

    def _by_text_features(self, text: str, words: Floats) -> Results:
        hits = self.ranker.by_words(text, words, self.by == "class")
        return Results(text, knows_words(self.ranker.snapshot, text, words), hits)

    def _by_features(self, name: str, item: Item, query: QueryFeatures) -> Results:
        generation, own = self.reader.generation, query.positions[0]
        confident = bool(knows_file(self.ranker.snapshot, query, [item.kind])[0])
        if self.by == "look":
            return Results(name, confident, self.ranker.by_look(query.features, query.domains, own))
        vector = generation.space.embed(query.features, query.domains)[0]
        return Results(name, confident, self.ranker.by_vector(vector, own))


def words_query(reader: QueryReader, text: str) -> Query:
    """Encode some words without writing them to the cache."""
    return Query(text, "words", None, reader.encode_text(text, cached=False), "", reader.encoder)


def upload_query(reader: QueryReader, content: BinaryIO, name: str, with_preview: bool) -> Query:
    """Encode an uploaded file without writing its features to the cache."""
    name = PureWindowsPath(name).name or "The file"
    _check_format(name)
    try:
        with _as_file(content, name) as path:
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


@contextmanager
def _as_file(content: BinaryIO, name: str) -> Iterator[Path]:
    """Save an upload as a temporary file. Of its name, only the suffix of a 3D format is used."""
    with TemporaryDirectory(prefix="samekind-") as folder:
        path = Path(folder, "query" + (Path(name).suffix if is_shape(Path(name)) else ""))
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        yield path


def _no_shape(name: str) -> InputError:
    return InputError(f'A search by shape needs a mesh or a point cloud, and "{name}" is neither.')


def _check_format(name: Path | str) -> None:
    """Refuse a well-known 3D format that no reader supports."""
    if _UNREAD_MODELS.fullmatch(Path(name).suffix):
        raise InputError(f"{name} is in a format that is not read. Export it as STL, OBJ, PLY, GLB or STEP.")
