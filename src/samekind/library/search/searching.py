"""One search, from its examples and words to its page of hits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from samekind.arrays import Floats, unit
from samekind.collection import Item
from samekind.encoders.measurer import measure_file
from samekind.errors import InputError
from samekind.formats import UnreadableFile, content_digest, kind_of
from samekind.library.search.confidence import class_of_words, knows_files
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.search.in_memory import InMemory
from samekind.library.search.matching import Examples, Meaning, class_of_examples
from samekind.library.search.names import class_named, find_names
from samekind.library.search.paging import HitPage
from samekind.library.search.queries import (
    Query,
    check_encoder,
    check_format,
    content_query,
    query_features,
    words_query,
)
from samekind.library.search.ranking import Ranker, look_view
from samekind.library.search.scores import class_bonus, word_scores
from samekind.library.search.selection import Hit, Results
from samekind.library.sources import PathLike
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.stored_items import domains_named
from samekind.phrases import KIND_NAMES

RankBy = Literal["class", "look", "shape"]
Example: TypeAlias = PathLike | InMemory | Query

_NAMED_CLASS_WEIGHT = 2.0
"""The factor on the bonus of a class that is named beside an example: the range of its scores."""


class _Example(NamedTuple):
    """A picture or a shape to search by. It is a file, unless it has a `digest` or a `query`."""

    name: str
    item: Item
    digest: str | None = None
    """The digest of one of the library's items, whose file need not be there."""
    query: Query | None = None


@dataclass(frozen=True)
class Search:
    """Turns each sort of query into features, has the items ranked, and says which hits are matches."""

    page: HitPage
    reader: QueryReader
    from_domain: str | None
    by: RankBy

    def __post_init__(self) -> None:
        """Report mistakes in the options before a network is loaded."""
        self.page.wanted.filters.check(self.snapshot)
        if self.from_domain is not None:
            domains_named(self.from_domain, self.reader.generation.record.kinds)
        if self.by == "shape":
            self._check_has_shapes()

    @property
    def snapshot(self) -> Snapshot:
        return self.page.wanted.snapshot

    def run(self, files: Sequence[Example], ids: Sequence[int], text: str | None) -> Results:
        """Search by all of these at once. A `Query` among the files may hold the words."""
        phrases = [one for one in files if isinstance(one, Query) and one.kind == "words"]
        shown = [one for one in files if not any(one is phrase for phrase in phrases)]
        texts = [phrase.name for phrase in phrases] + ([] if text is None else [text])
        if not (shown or ids or texts):
            raise InputError("A search needs either a file or some text, or else an item's id.")
        if len(texts) > 1:
            raise InputError("A search takes one text. Join the words, or search by each text in turn.")
        examples = [*map(self._example_of_file, shown), *map(self._example_of_id, ids)]
        name = " + ".join([*(example.name for example in examples), *texts])
        if self.by == "shape":
            if texts:
                raise _no_shape(texts[0])
            if len(examples) > 1:
                raise InputError("A search by shape takes one mesh or point cloud at a time.")
            return self._results(name, self._by_shape(examples[0]), Meaning(confident=True))
        words = next(iter(phrases), None) if text is None else words_query(self.reader, text, cached=True)
        if words is None:
            return self._results(name, *self._by_examples(examples, None))
        check_encoder(self.reader, words)
        return self._results(
            name, *(self._by_examples(examples, words) if examples else self._by_words(words))
        )

    def _results(self, name: str, ranked: list[Hit], meaning: Meaning) -> Results:
        hits, more = self.page.cut(ranked)
        hits = meaning.marked(self.snapshot, hits)
        if (only := self.page.wanted.filters.columns) is not None:
            hits = [replace(h, columns={t: cell for t, cell in h.columns.items() if t in only}) for h in hits]
        return Results(name, meaning.confident, hits, meaning.label, self.page.offset, more)

    def _by_words(self, words: Query) -> tuple[list[Hit], Meaning]:
        """Rank the items that the words name first, and the others by what the words mean."""
        snapshot, text, features = self.snapshot, words.name, words._features
        selection = self.page.selection
        names = find_names(snapshot, text, selection.filters.columns)
        has_names = bool((names.mask & snapshot.items.searched).any())
        label = named = class_named(snapshot, text)
        confident = has_names or label is not None
        if features is None and not (confident or names.is_identifier):
            raise _no_text_tower(f'No class, file name, object or column matches "{text}".')
        if features is not None and label is None and not names.is_identifier:
            label = class_of_words(snapshot, self.reader, features)
            confident = confident or label is not None or not snapshot.items.classes
        meaning = Meaning(confident, label, names if has_names else None)
        bonus = None
        if named is not None and (self.by == "class" or features is None):
            bonus = class_bonus(snapshot, named)
        if features is not None and not has_names:
            return Ranker(selection).by_words(features, bonus), meaning
        selection = replace(selection, priority=names.closeness)
        positions = np.flatnonzero(selection.mask())
        scores = word_scores(snapshot, features)[positions]
        if bonus is not None:
            scores += bonus[positions]
        if features is None:  # nothing ranks the other items, so they are left out
            positions = positions[(scores > 0) | names.mask[positions]]
            scores = np.ones(len(positions), dtype=np.float32)
        return selection.hits(positions, scores, None), meaning

    def _by_examples(self, examples: Sequence[_Example], words: Query | None) -> tuple[list[Hit], Meaning]:
        """Rank by the direction of the examples' mean vector, and by the words' scores on top of that."""
        snapshot, ranker = self.snapshot, Ranker(self.page.selection)
        space = snapshot.generation.space
        query = QueryFeatures.joined([self._features(example) for example in examples])
        fused = space.fused_items(query.features, query.domains)
        known = knows_files(snapshot, self.reader, query, fused, [example.item.kind for example in examples])
        confident = bool(known.mean() >= 0.5)
        label = class_of_examples(snapshot, fused, query.positions) if confident else None
        looks = look_view(snapshot).rows_of(fused)
        meaning = Meaning(confident, label, examples=Examples(looks, query.positions))
        own = query.positions[0] if len(examples) == 1 else None
        added = None
        if words is not None:
            named = class_named(snapshot, words.name)
            if words._features is None and named is None:
                raise _no_text_tower(f'"{words.name}" names no class.')
            added = word_scores(snapshot, words._features)
            if named is not None and (self.by == "class" or words._features is None):
                added += _NAMED_CLASS_WEIGHT * class_bonus(snapshot, named)
                meaning = replace(meaning, confident=True, label=named)
        if self.by == "look":
            return ranker.by_look(_mean_direction(looks), own, added), meaning
        vectors = fused.apply(space.ranker.vectors).astype(np.float32)
        return ranker.by_vector(_mean_direction(vectors), own, added), meaning

    def _by_shape(self, example: _Example) -> list[Hit]:
        """Rank by a 3D example's geometry and size, for which no network is loaded."""
        if example.item.kind == "image":
            raise _no_shape(example.name)
        ranker, path = Ranker(self.page.selection), example.item.path
        if example.query is not None and example.query._measurement is not None:
            return ranker.by_shape(example.query._measurement, self._measured(example.query._digest, path))
        own = None if example.digest is None else self._measured(example.digest, path)
        measurement = None if own is None else self.reader.generation.catalogue.measurement(own)
        if measurement is None:
            try:
                measurement, own = measure_file(path), self._measured(content_digest(path), path)
            except (UnreadableFile, OSError) as error:
                raise InputError(f"{example.name} cannot be read: {error}.") from error
        return ranker.by_shape(measurement, own)

    def _example_of_file(self, file: Example) -> _Example:
        if not isinstance(file, str | os.PathLike):
            query = file if isinstance(file, Query) else content_query(self.reader, file)
            return _Example(query.name, self._item(Path(), query.kind, query.name), query=query)
        if os.path.isdir(path := Path(file).expanduser()):  # noqa: PTH112 - this one never raises
            raise InputError(f"{path} is a folder. Search by the files in it.")
        check_format(path)
        return _Example(
            str(file), self._item(path.parent.resolve() / path.name, kind_of(path) or "image", path)
        )

    def _example_of_id(self, id_: object) -> _Example:
        if not isinstance(id_, Integral) or isinstance(id_, bool):
            raise InputError(f"An item's id is a whole number, and not {type(id_).__name__}.")
        entry = self.snapshot.find(int(id_))
        name = str(entry.path) if self.page.wanted.filters.columns is None else entry.path.name
        return _Example(name, self._item(entry.path, entry.kind, name), entry.digest)

    def _features(self, example: _Example) -> QueryFeatures:
        if example.query is not None:
            return query_features(self.reader, example.query, self.from_domain)
        if example.digest is not None:
            return self.reader.features_of([example.item], [example.digest], {})
        return self.reader.encode_files([example.item])

    def _item(self, path: Path, kind: str, name: object) -> Item:
        """The query as an item of `from_domain`, which must hold its kind."""
        kinds = self.reader.generation.record.kinds
        if self.from_domain and kind not in (kinds[one] for one in domains_named(self.from_domain, kinds)):
            raise InputError(
                f'The domain "{self.from_domain}" holds no {KIND_NAMES[kind]}, so {name} is not from it. '
                "Leave --from out, or use --in to name the domain to search."
            )
        return Item(str(path), kind, self.from_domain)

    def _check_has_shapes(self) -> None:
        """Raise `InputError` unless the items to be searched include 3D items, and those were measured."""
        kinds, domain = self.reader.generation.record.kinds, self.page.wanted.filters.domain
        if all(kinds[name] == "image" for name in (domains_named(domain, kinds) if domain else kinds)):
            where = f'The domain "{domain}"' if domain else "The library"
            raise InputError(f"{where} holds no meshes or point clouds, so it cannot be searched by shape.")
        if len(self.snapshot.items.stored.measured[0]) == 0:
            raise InputError("The library's shapes have not been measured. Run `samekind update` first.")

    def _measured(self, digest: str, path: Path) -> int | None:
        """The position of a measured item with this content, and if possible with this path."""
        copies = self.reader.generation.catalogue.with_content(digest)
        by_path = {entry.path: position for position, entry in copies.items() if entry.size}
        return by_path.get(path, next(iter(by_path.values()), None))


def _no_text_tower(cause: str) -> InputError:
    return InputError(
        f"{cause} The library's encoder has no text tower, so it cannot search by what words mean. "
        "Search by a file, or fit with --encoder fast or accurate and without --finetune."
    )


def _mean_direction(vectors: Floats) -> Floats:
    return vectors[0] if len(vectors) == 1 else unit(vectors.mean(axis=0))


def _no_shape(name: str) -> InputError:
    return InputError(f'A search by shape needs a mesh or a point cloud, and "{name}" is neither.')
