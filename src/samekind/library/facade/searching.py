"""The methods of `Library` that search it, and that embed other files in its space."""

from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO, Literal, cast, get_args

from samekind.errors import InputError
from samekind.evaluation import Evaluation
from samekind.library.facade.opened import OpenLibrary
from samekind.library.outputs import writing
from samekind.library.search.embedding import Embedding, embed_items, evaluate
from samekind.library.search.filters import Filters
from samekind.library.search.queries import Query, RankBy, Search, upload_query, words_query
from samekind.library.search.ranking import Ranker
from samekind.library.search.selection import Results, Selection, check_k
from samekind.library.sources import PathLike, ReadOptions, Sources, source_paths


class SearchMethods(OpenLibrary):
    """Searching, embedding and evaluating."""

    def search(
        self,
        file: PathLike | Query | None = None,
        *,
        text: str | None = None,
        item: int | None = None,
        in_domain: str | None = None,
        from_domain: str | None = None,
        k: int = 10,
        label: str | None = None,
        group: Literal["object"] | None = None,
        by: RankBy = "class",
        each_domain: bool = False,
    ) -> Results:
        """The k items that are most like a file, a `query` or an item, or best described by some words.

        `item` is an id. `in_domain` and `label` narrow the items searched, and `from_domain` is the file's
        own domain. `group="object"` gives one hit for each object, and `by="look"` ignores what was learnt
        about the classes. `by="shape"` ranks the 3D items by geometry and size, for a 3D query.
        `each_domain` gives k hits from every domain, one domain after another.

        >>> [hit.suggested_label for hit in library.search("query.png", k=2)]
        ['red', 'red']
        >>> [hit.path.name for hit in library.search("query.png", k=1, label="blue")]
        ['misfiled.png']
        """
        if sum(given is not None for given in (file, text, item)) != 1:
            raise InputError("A search needs either a file or some text, or else an item's id.")
        if group not in (None, "object") or by not in get_args(RankBy):
            raise InputError('group must be None or "object", and by must be "class", "look" or "shape".')
        ranker = Ranker(
            Selection(self._snapshot, Filters(in_domain, label), k, group == "object", each_domain)
        )
        search = Search(ranker, self._reader(ranker.snapshot), from_domain, by)
        if text is not None:
            return search.by_words(text)
        if item is not None:
            return search.by_id(item)
        if isinstance(file, Query):
            return search.by_query(file)
        return search.by_file(cast(PathLike, file))

    def query(self, content: BinaryIO | str, name: str = "", *, preview: bool = False) -> Query:
        """Encode an upload or some words for `search`, and keep no trace of them on disk.

        The suffix of `name` tells a 3D file's format. With `preview`, the query can be shown.

        >>> with open("query.png", "rb") as upload:
        ...     query = library.query(upload, "query.png")
        >>> library.search(query)[0].suggested_label
        'red'
        """
        reader = self._reader(self._snapshot)
        if isinstance(content, str):
            return words_query(reader, content)
        return upload_query(reader, content, name, preview)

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
        paths = source_paths(sources)
        collection = ReadOptions(layout, columns).collection(paths, self._progress)
        reader = self._reader(self._snapshot, scheduler)
        return embed_items(reader, collection.items, collection.skipped, paths)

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
        collection = ReadOptions(layout, columns).collection(source_paths(sources), self._progress)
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
