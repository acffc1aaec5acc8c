"""The methods of `Library` that search it, and that embed other files in its space."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from samekind.arguments import checked_as
from samekind.errors import InputError
from samekind.evaluation import Evaluation
from samekind.library.facade.opened import OpenLibrary
from samekind.library.outputs import writing
from samekind.library.scratch import ScratchFolder
from samekind.library.search.embedding import Embedding, embed_items, evaluate
from samekind.library.search.filters import Filters, conditions, further_columns, titles_named
from samekind.library.search.in_memory import InMemory, each_of
from samekind.library.search.paging import HitPage
from samekind.library.search.queries import Query, content_query, words_query
from samekind.library.search.searching import Example, RankBy, Search
from samekind.library.search.selection import Grouping, Results, Selection, check_k
from samekind.library.search.vector_query import vector_query
from samekind.library.sources import PathLike, ReadOptions, Sources, source_paths


class SearchMethods(OpenLibrary):
    """Searching, embedding and evaluating."""

    @checked_as(each_domain=bool, only_columns=str | Sequence[str] | None)
    def search(
        self,
        file: Example | Sequence[Example] | None = None,
        *,
        text: str | None = None,
        item: int | Sequence[int] | None = None,
        vector: ArrayLike | None = None,
        in_domain: str | None = None,
        from_domain: str | None = None,
        k: int = 10,
        offset: int = 0,
        label: str | None = None,
        where: str | Sequence[str] | None = None,
        group: Grouping | None = None,
        by: RankBy = "class",
        each_domain: bool = False,
        only_columns: Sequence[str] | None = None,
    ) -> Results:
        """The k items that are most like some examples, or best described or named by some words.

        `file` is a path, a PIL image, an array, bytes or a `query`, and `item` is an id. Lists of them, and
        `text` beside them, make one query. `in_domain`, `label` and `where`, such as `"price<20"`, narrow the
        items searched, and `from_domain` is the files' own domain. `group` gives one hit for each `"object"`
        or `"label"`. `by="look"` ignores what was learnt about the classes, and `by="shape"` ranks the 3D
        items by geometry and size. `offset` skips the best hits, and `each_domain` gives k hits from every
        domain, one domain after another. With `only_columns`, the manifests' other columns seem not to exist.
        `vector` is an example's embedding, for a library that was fitted on your own.

        >>> [hit.suggested_label for hit in library.search("query.png", k=2)]
        ['red', 'red']
        >>> [hit.path.name for hit in library.search("query.png", k=1, where="label=blue")]
        ['misfiled.png']
        >>> [(hit.path.name, hit.matched_column) for hit in library.search(text="RED 3")]
        [('red3.png', 'file name')]
        """
        for name, value in {
            "text": text,
            "in_domain": in_domain,
            "from_domain": from_domain,
            "label": label,
        }.items():
            if not isinstance(value, str | None):
                raise InputError(f"{name} must be text, and not {type(value).__name__}.")
        if group not in (None, *get_args(Grouping)) or by not in get_args(RankBy):
            raise InputError(
                'group must be None, "object" or "label", and by must be "class", "look" or "shape".'
            )
        snapshot = self._snapshot
        columns = None if only_columns is None else tuple(each_of(only_columns))
        filters = Filters(in_domain, label, conditions(where), columns)
        page = HitPage(Selection(snapshot, filters, k, group, each_domain), offset)
        reader = self._reader(snapshot)
        vectors = [] if vector is None else [vector_query(reader, vector, from_domain)]
        ids = each_of(item.tolist() if isinstance(item, np.ndarray) else item)
        return Search(page, reader, from_domain, by).run([*each_of(file), *vectors], list(ids), text)

    @checked_as(name=str, preview=bool)
    def query(self, content: InMemory | str, name: str = "", *, preview: bool = False) -> Query:
        """Encode an image, an array, a file's content or some words for `search`, and keep no trace on disk.

        The suffix of `name` tells a 3D file's format. With `preview`, the query can be shown.

        >>> query = library.query(Path("query.png").read_bytes())
        >>> library.search(query)[0].suggested_label
        'red'
        """
        reader = self._reader(self._snapshot)
        if isinstance(content, str):
            return words_query(reader, content)
        return content_query(reader, content, name, preview)

    def column_titles(self, names: Sequence[str] | None = None) -> list[str]:
        """The titles of the manifests' further columns, or of those that `names` stand for in any spelling.

        >>> library.column_titles()
        []
        """
        snapshot = self._snapshot
        return list(further_columns(snapshot) if names is None else titles_named(snapshot, names))

    def load_encoder(self) -> None:
        """Load the encoder's network now, which spares the first query the wait.

        >>> library.load_encoder()
        """
        self._reader(self._snapshot).encoder.load()

    def embed(
        self,
        sources: Sources,
        *,
        layout: str | None = None,
        columns: Mapping[str, str] | None = None,
        scheduler: str | None = None,
    ) -> Embedding:
        """The vectors that `search` would use for these files. The library is unchanged.

        >>> vectors = library.embed("query.png").vectors
        >>> round(float(vectors[0] @ vectors[0]), 3)
        1.0
        """
        with ScratchFolder() as scratch:
            paths = source_paths(sources, columns, self._progress, scratch.path)
            collection = ReadOptions(layout, columns).collection(paths, self._progress, scratch.path)
            reader = self._reader(self._snapshot, scheduler)
            embedding = embed_items(reader, collection.items, collection.skipped, paths)
            scratch.keep_for(embedding, embedding.paths)
        return embedding

    def evaluate(
        self,
        sources: Sources,
        *,
        k: int = 10,
        split: Literal["test", "all"] = "test",
        layout: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Evaluation:
        """How well the sources' test items, or all of their items, find each other by their labels.

        >>> 0.5 < library.evaluate("photos", split="all").map_within <= 1
        True
        """
        if split not in ("test", "all"):
            raise InputError(f'The split is "{split}". It must be test or all.')
        check_k(k)
        with ScratchFolder() as scratch:
            paths = source_paths(sources, columns, self._progress, scratch.path)
            collection = ReadOptions(layout, columns).collection(paths, self._progress, scratch.path)
            return evaluate(self._reader(self._snapshot), collection, k, only_test_items=split == "test")

    def export_onnx(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write one float32 ONNX model from a picture to its vector, to serve without samekind or torch.

        >>> library.export_onnx("photos.onnx")
        >>> Path("photos.onnx").exists()
        True
        """
        from samekind.library.search.onnx_export import is_exported_model, onnx_bytes  # it imports onnx

        if Path(file).suffix.lower() != ".onnx":
            raise InputError(f"{file} is not named as an ONNX model is. End its name in .onnx.")
        snapshot = self._reopen()
        content = onnx_bytes(snapshot.generation, self._reader(snapshot).encoder)
        with writing(file, snapshot.generation.source_paths, overwrite, is_exported_model) as output:
            output.write(content)
