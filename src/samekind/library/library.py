"""An open library."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from samekind.arrays import Floats
from samekind.collection import Item, Skipped, split_by_kind
from samekind.errors import InputError
from samekind.evaluation import Evaluation, score_retrieval
from samekind.formats import kind_of
from samekind.library.audit import Audit
from samekind.library.outputs import writing
from samekind.library.queries import QueryReader
from samekind.library.searching import Index, Results, domains_named
from samekind.library.sources import PathLike, Sources, read_sources, source_paths
from samekind.library.storage import FORMAT_VERSION, read_live
from samekind.phrases import KIND_NAMES
from samekind.progress import SILENT, Progress


@dataclass(frozen=True)
class Info:
    items: int
    domains: dict[str, int]
    """Items in each."""
    kinds: dict[str, str]
    """Each domain's kind: image, mesh or points."""
    classes: dict[str, int]
    """Items given each label."""
    skipped: list[Skipped]
    method: str
    settings: dict[str, Any]
    seed: int
    encoder: str
    encoder_revision: str
    estimated_noise: float | None
    caveat: str | None
    format_version: int


@dataclass(frozen=True)
class Embedding:
    """Row i of `vectors` belongs to `items[i]`."""

    items: list[Item]
    vectors: Floats
    skipped: list[Skipped]
    _kept: Sequence[Path]

    @property
    def paths(self) -> list[Path]:
        return [item.path for item in self.items]

    def save(self, file: PathLike) -> None:
        """Write `paths` and `vectors` as an .npz that needs no pickle."""
        with writing(file, self._kept) as output:
            np.savez(output, paths=np.array([str(path) for path in self.paths]), vectors=self.vectors)


class Library:
    """A folder that `fit` made, as it was when opened. No network is loaded until a query needs one."""

    def __init__(self, path: PathLike, progress: Progress = SILENT) -> None:
        self.path = Path(path).expanduser().resolve()
        self._progress = progress
        self._generation = read_live(self.path)

    def close(self) -> None:
        self._generation.catalogue.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def info(self) -> Info:
        record, catalogue = self._generation.record, self._generation.catalogue
        domains, labels = Counter(catalogue.column("domain")), Counter(catalogue.column("label"))
        return Info(
            items=len(catalogue),
            domains={name: domains[name] for name in record.domains},
            kinds=record.kinds,
            classes={name: labels[name] for name in record.classes},
            skipped=catalogue.skipped(),
            method=record.method,
            settings=record.settings,
            seed=record.seed,
            encoder=record.encoder.name,
            encoder_revision=record.encoder.revision,
            estimated_noise=record.estimated_noise,
            caveat=record.caveat,
            format_version=FORMAT_VERSION,
        )

    def audit(self) -> Audit:
        entries = sorted(self._generation.catalogue.entries(), key=lambda entry: -entry.p_wrong)
        record = self._generation.record
        return Audit(self.path, entries, record.estimated_noise, record.caveat, self._generation.sources)

    def search(
        self,
        file: PathLike | None = None,
        *,
        text: str | None = None,
        in_domain: str | None = None,
        from_domain: str | None = None,
        k: int = 10,
        label: str | None = None,
        group: Literal["object"] | None = None,
        by: Literal["class", "look"] = "class",
    ) -> Results:
        """The k items most like a file, or best described by some words.

        `in_domain` and `label` narrow the items searched, and `from_domain` is the file's own domain.
        `group="object"` gives one hit per object, and `by="look"` ignores what was learnt about classes.
        """
        if (file is None) == (text is None):
            raise InputError("A search needs either a file or some text.")
        if group not in (None, "object") or by not in ("class", "look"):
            raise InputError('group must be None or "object", and by must be "class" or "look".')
        _check_k(k)
        allowed = self._index.allowed(in_domain, label)
        kinds = self._generation.record.kinds
        from_kinds = (
            [] if from_domain is None else [kinds[name] for name in domains_named(from_domain, kinds)]
        )
        if file is None:
            if not text or not text.strip():
                raise InputError("The text is empty. Give some words to search for.")
            words = self._reader.read_words(text)
            scores, confident = self._index.scores_by_words(text, words, use_classes=by == "class")
            return Results(text, confident, self._index.best(scores, allowed, k, group is not None, None))

        path = Path(file).expanduser()
        if path.is_dir():
            raise InputError(f"{path} is a folder. Search by the files in it.")
        item = Item(path.parent.resolve() / path.name, kind_of(path) or "image", from_domain)
        if from_kinds and item.kind not in from_kinds:
            raise InputError(
                f'The domain "{from_domain}" holds no {KIND_NAMES[item.kind]}, so {path} is not from it. '
                "Leave --from out, or use --in to name the domain to search."
            )
        query = self._reader.read_files([item])
        score = self._index.scores_by_look if by == "look" else self._index.scores_by_class
        scores = score(query.features, query.domains)
        confident = bool(self._generation.space.is_familiar(query.features, query.domains)[0])
        hits = self._index.best(scores, allowed, k, group is not None, query.positions[0])
        return Results(str(file), confident, hits)

    def embed(
        self, sources: Sources, *, layout: str | None = None, columns: Mapping[str, str] | None = None
    ) -> Embedding:
        """The vectors that `search` would use for these files. The library is unchanged."""
        paths = source_paths(sources)
        collection = read_sources(paths, layout, columns, self._progress)
        return self._embed(collection.items, collection.skipped, paths)

    def evaluate(
        self,
        sources: Sources,
        *,
        k: int = 10,
        split: Literal["test", "all"] = "test",
        layout: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Evaluation:
        """How well the sources' test items find each other, taking their labels as true."""
        if split not in ("test", "all"):
            raise InputError(f'The split is "{split}". It must be test or all.')
        _check_k(k)
        collection = read_sources(sources, layout, columns, self._progress)
        items = [item for item in collection.items if item.label is not None]
        if split == "test" and any(item.held_out for item in items):
            items = [item for item in items if item.held_out]
        elif split == "test" and items:
            self._progress.note("No item is marked as a test item, so all labelled ones are scored.")
        if not items:
            raise InputError("No item has a label, so there is nothing to score. Name labelled sources.")
        embedding = self._embed(items, collection.skipped, [])
        named = [replace(item, domain=item.domain or "all") for item in embedding.items]
        labels = [item.label or "" for item in embedding.items]
        domains = [item.domain or "" for item in split_by_kind(named)]
        evaluation = score_retrieval(embedding.vectors, labels, domains, k)
        if not evaluation.pairs:
            raise InputError("There is nothing to score. It takes two classes, and two items of one of them.")
        return evaluation

    @cached_property
    def _index(self) -> Index:
        return Index(self._generation)

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self._generation, self._progress)

    def _embed(self, items: Sequence[Item], missing: Sequence[Skipped], sources: Sequence[Path]) -> Embedding:
        queries = self._reader.read_files(items)
        skipped = [*missing, *queries.skipped]
        for one in skipped:
            self._progress.note(f"Skipped {one.path}: {one.reason}.")
        vectors = self._generation.space.embed(queries.features, queries.domains)
        return Embedding(queries.items, vectors, skipped, [*sources, *self._generation.sources])


def _check_k(k: int) -> None:
    if k < 1:
        raise InputError(f"k is {k}. It must be at least 1.")
