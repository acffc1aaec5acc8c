"""From a file, an upload, an item or words to hits."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item
from samekind.encoders import Encoder
from samekind.errors import InputError
from samekind.formats import UnreadableFile, companions_of, content_digest, is_shape, kind_of
from samekind.library.queries import Placed, QueryReader
from samekind.library.searching import Hit, Results, domains_named, position_of
from samekind.library.snapshot import Snapshot
from samekind.library.sources import PathLike
from samekind.phrases import KIND_NAMES
from samekind.previews import Preview

_OBJECT_SIZE = 10
"""So many candidates are asked for, for each object that is wanted."""

_UNREAD_MODELS = re.compile(r"\.(3ds|3mf|blend|dae|e57|fbx|ige?s|la[sz]|sldprt|usdz)", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    """An upload or some words, encoded once, to search by any number of times."""

    name: str
    kind: str
    """image, mesh, points or words."""
    preview: Preview | None
    _features: Floats = field(repr=False)
    _digest: str
    _encoder: Encoder


@dataclass(frozen=True)
class Search:
    """What to look for, whatever the query. The fields are the arguments of `Library.search`."""

    snapshot: Snapshot
    reader: QueryReader
    in_domain: str | None
    from_domain: str | None
    k: int
    label: str | None
    group: Literal["object"] | None
    by: Literal["class", "look"]
    each_domain: bool

    def __post_init__(self) -> None:
        """Mistakes are reported before a network is loaded."""
        if self.group not in (None, "object") or self.by not in ("class", "look"):
            raise InputError('group must be None or "object", and by must be "class" or "look".')
        check_k(self.k)
        if self.in_domain is not None:
            domains_named(self.in_domain, self.snapshot.ledger.fitted.searched_kinds)
        if self.from_domain is not None:
            domains_named(self.from_domain, self.snapshot.generation.record.kinds)
        if self.label is not None:
            position_of(self.label, self.snapshot.ledger.classes, "class")

    def by_words(self, text: str) -> Results:
        return self._for_words(text, self.reader.read_words(text))

    def by_file(self, file: PathLike) -> Results:
        if os.path.isdir(path := Path(file).expanduser()):  # noqa: PTH112 - this one never raises
            raise InputError(f"{path} is a folder. Search by the files in it.")
        _check_format(path)
        item = self._item(path.parent.resolve() / path.name, kind_of(path) or "image", path)
        return self._for_item(str(file), item, self.reader.read_files([item]))

    def by_id(self, id_: int) -> Results:
        """From the stored features, so that the file need not be there."""
        entry = self.snapshot.find(id_)
        item = self._item(entry.path, entry.kind, entry.path)
        return self._for_item(str(entry.path), item, self.reader.place([item], [entry.digest], {}))

    def by_query(self, query: Query) -> Results:
        if query._encoder is not self.reader.encoder:
            raise InputError(f"The library's encoder has changed since {query.name} was read. Give it again.")
        if query.kind == "words":
            return self._for_words(query.name, query._features)
        item = self._item(Path(), query.kind, query.name)
        placed = self.reader.place([item], [query._digest], {query._digest: query._features})
        return self._for_item(query.name, item, placed)

    def _item(self, path: Path, kind: str, name: object) -> Item:
        kinds = self.snapshot.generation.record.kinds
        if self.from_domain and kind not in (kinds[one] for one in domains_named(self.from_domain, kinds)):
            raise InputError(
                f'The domain "{self.from_domain}" holds no {KIND_NAMES[kind]}, so {name} is not from it. '
                "Leave --from out, or use --in to name the domain to search."
            )
        return Item(path, kind, self.from_domain)

    def _for_words(self, text: str, words: Floats) -> Results:
        scores, confident = self.snapshot.index.scores_by_words(text, words, use_classes=self.by == "class")
        return Results(text, confident, self._best(scores.__getitem__, None))

    def _for_item(self, name: str, item: Item, placed: Placed) -> Results:
        index, generation, own = self.snapshot.index, self.snapshot.generation, placed.positions[0]
        foreign = item.kind not in generation.record.fit.kinds.values()
        confident = bool(generation.space.is_familiar(placed.features, placed.domains, foreign)[0])
        if self.by == "look":
            scores = index.scores_by_look(placed.features, placed.domains)
            return Results(name, confident, self._best(scores.__getitem__, own))
        return Results(
            name, confident, self.by_vector(generation.space.embed(placed.features, placed.domains)[0], own)
        )

    def by_vector(self, vector: Floats, own: int | None = None) -> list[Hit]:
        """`own` is the query's position, if it is an item."""
        index, generation = self.snapshot.index, self.snapshot.generation
        is_indexed = (generation.graphs or generation.shelves) and self.label is None
        hits = self._nearly_best(vector, own) if is_indexed else None
        return hits or self._best(partial(index.scores_of, vector=vector), own)

    def _best(self, score: Callable[[Ints], Floats], own: int | None) -> list[Hit]:
        positions = np.flatnonzero(self.snapshot.index.allowed(self.in_domain, self.label))
        return [hit for row in self._rows(positions, score(positions), own) for hit in row]

    def _nearly_best(self, vector: Floats, own: int | None) -> list[Hit] | None:
        """Through the index. None if setting aside and grouping have used up some domain's candidates."""
        index, ledger = self.snapshot.index, self.snapshot.ledger
        count, members = (_OBJECT_SIZE if self.group else 2) * self.k, ledger.fitted.members
        domains = np.flatnonzero(index.named(self.in_domain)).tolist()
        found = {domain: index.candidates(vector, domain, count) for domain in domains}
        positions = np.concatenate(list(found.values()))
        if own is not None and ledger.fitted.domains[own] in domains and own not in positions:
            positions = np.append(positions, own)
        positions.sort()
        scores, kept = index.scores_of(positions, vector), ledger.searched[positions]
        hits = [hit for row in self._rows(positions[kept], scores[kept], own) for hit in row]
        for domain, name in enumerate(self.snapshot.generation.record.kinds):
            if domain in found and len(found[domain]) < len(members[domain]):
                row = [hit for hit in hits if hit.domain == name] if self.each_domain else hits
                # The domain's other items score no more than its worst candidate.
                worst = scores[positions.searchsorted(found[domain])].min()
                if len(row) < self.k or row[-1].score < worst:
                    return None
        return hits

    def _rows(self, positions: Ints, scores: Floats, own: int | None) -> list[list[Hit]]:
        """One list of hits, or one for each domain."""
        rows = self.snapshot.ledger.fitted.domains[positions] * self.each_domain
        best = partial(self.snapshot.index.best, k=self.k, one_per_object=self.group is not None, own=own)
        return [
            best(positions[rows == row], scores[rows == row]) for row in np.flatnonzero(np.bincount(rows))
        ]


def check_k(k: int) -> None:
    if k < 1:
        raise InputError(f"k is {k}. It must be at least 1.")


def words_query(reader: QueryReader, text: str) -> Query:
    return Query(text, "words", None, reader.read_words(text, cached=False), "", reader.encoder)


def upload_query(reader: QueryReader, content: BinaryIO, name: str, with_preview: bool) -> Query:
    _check_format(name := PureWindowsPath(name).name or "The file")
    try:
        with _as_file(content, name) as path:
            # Its sender could otherwise have any file on this machine read as geometry.
            if companions_of(path):
                raise UnreadableFile("its geometry is in other files; export the model as a single .glb")
            features = reader.encoder.encode_uncached(path)
            preview = Preview.of(path) if with_preview else None
            return Query(
                name, kind_of(path) or "image", preview, features, content_digest(path), reader.encoder
            )
    except (UnreadableFile, OSError) as error:
        raise InputError(f"{name} cannot be read: {error}.") from error


@contextmanager
def _as_file(content: BinaryIO, name: str) -> Iterator[Path]:
    """Of the name, only a suffix that a reader goes by reaches the disk."""
    with TemporaryDirectory(prefix="samekind-") as folder:
        path = Path(folder, "query" + (Path(name).suffix if is_shape(Path(name)) else ""))
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        yield path


def _check_format(name: Path | str) -> None:
    if _UNREAD_MODELS.fullmatch(Path(name).suffix):
        raise InputError(f"{name} is in a format that is not read. Export it as STL, OBJ, PLY, GLB or STEP.")
