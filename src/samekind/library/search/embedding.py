"""Embedding other files in a library's space, and scoring how well they find each other there."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from samekind.arguments import checked_methods
from samekind.arrays import Floats
from samekind.collection import Collection, Item, Skipped, split_by_kind
from samekind.errors import InputError
from samekind.evaluation import Evaluation, score_retrieval
from samekind.library.outputs import writing
from samekind.library.search.encoding import QueryReader
from samekind.library.sources import PathLike
from samekind.library.store.class_renames import with_renamed_classes
from samekind.phrases import counted, some_of


@checked_methods()
@dataclass(frozen=True)
class Embedding:
    """The vectors of some files. Row i of `vectors` belongs to `items[i]`.

    >>> embedding = library.embed("photos/red")
    >>> len(embedding.paths), len(embedding.vectors)
    (6, 6)
    """

    items: list[Item]
    vectors: Floats
    skipped: list[Skipped]
    _digests: Mapping[Path, str] = field(repr=False)
    _protected: Sequence[Path]
    """The sources, which `save` never writes over."""

    @property
    def paths(self) -> list[Path]:
        return [item.path for item in self.items]

    def save(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write `paths` and `vectors` as an .npz file that needs no pickle.

        >>> library.embed("query.png").save("vectors.npz")
        >>> list(np.load("vectors.npz"))
        ['paths', 'vectors']
        """
        with writing(file, self._protected, overwrite, _is_embedding) as output:
            np.savez(output, paths=np.array([str(path) for path in self.paths]), vectors=self.vectors)


def _is_embedding(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist() == ["paths.npy", "vectors.npy"]
    except zipfile.BadZipFile:
        return False


def embed_items(
    reader: QueryReader, items: Sequence[Item], missing: Sequence[Skipped], sources: Sequence[Path] = ()
) -> Embedding:
    """Embed the readable items, and note the others. `missing` are those that the sources already skipped."""
    files = reader.encode_files(items)
    skipped = [*missing, *files.skipped]
    for one in skipped:
        reader.progress.note(f"Skipped {one.path}: {one.reason}.")
    vectors = reader.generation.space.embed(files.features, files.domains)
    protected = [*sources, *reader.generation.source_paths]
    return Embedding(files.items, vectors, skipped, files.survey.digests, protected)


def evaluate(reader: QueryReader, collection: Collection, k: int, only_test_items: bool) -> Evaluation:
    """Score how well the collection's labelled items find each other in the library's space."""
    generation, progress = reader.generation, reader.progress
    renamings = [one.pair for one in generation.matched.log.requested]
    items = with_renamed_classes([item for item in collection.items if item.label is not None], renamings)
    if not items:
        raise InputError("No item has a label, so there is nothing to score. Name labelled sources.")
    if only_test_items and any(item.held_out for item in items):
        items = [item for item in items if item.held_out]
    elif only_test_items:
        progress.note("No item is marked as a test item, so all labelled ones are scored.")
    embedding = embed_items(reader, items, collection.skipped)
    scored = split_by_kind([replace(item, domain=item.domain or "all") for item in embedding.items])
    labels, domains = [item.label or "" for item in scored], [item.domain or "" for item in scored]
    evaluation = score_retrieval(embedding.vectors, labels, domains, k)
    if not evaluation.pairs:
        raise InputError("There is nothing to score. It takes two classes, and two items of one of them.")
    seen = [path for path in embedding.paths if generation.catalogue.has_fitted(embedding._digests[path])]
    if seen:
        progress.note(
            f"Warning: {len(seen):,} of the {counted(len(labels), 'file')} scored are in the library, "
            f"which flatters the scores: {some_of([str(path) for path in seen], 3)}."
        )
    return replace(evaluation, also_in_library=seen)
