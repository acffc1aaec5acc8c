"""An open library."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, Self

from samekind.collection import Item, Skipped, split_by_kind
from samekind.errors import InputError
from samekind.evaluation import Evaluation, score_retrieval
from samekind.formats import kind_of
from samekind.library.answers import Embedding, Info
from samekind.library.audit import Audit
from samekind.library.catalogue import Entry
from samekind.library.class_names import ClassNames
from samekind.library.decisions import read_decisions
from samekind.library.exporting import exported_rows
from samekind.library.outputs import write_table
from samekind.library.queries import Queries, QueryReader
from samekind.library.reviewing import Reviewed, record_decisions
from samekind.library.reviews import Reviews
from samekind.library.searching import Index, Results, domains_named
from samekind.library.sheet_rows import Decision
from samekind.library.sources import PathLike, Reading, Sources, source_paths
from samekind.library.storage import FORMAT_VERSION, read_live
from samekind.library.updating import Changes, update
from samekind.methods.registry import METHODS
from samekind.phrases import KIND_NAMES, counted, some_of
from samekind.progress import SILENT, Progress

_UNREAD_MODELS = re.compile(r"\.(3ds|3mf|blend|dae|e57|fbx|ige?s|la[sz]|sldprt|usdz)", re.IGNORECASE)


class Library:
    """A folder that `fit` made, as it was when this object opened or last wrote it.

    No network is loaded until a query needs one.
    """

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
        reviewed = len(catalogue.reviewed())
        return Info(
            items=len(catalogue),
            domains={name: domains[name] for name in record.kinds},
            kinds=record.kinds,
            classes={name: labels[name] for name in sorted(labels.keys() - {None})},
            skipped=catalogue.skipped(),
            reviewed=reviewed,
            reviews_without_file=len(catalogue.reviews) - reviewed,
            method=record.fit.method,
            settings=record.fit.settings,
            seed=record.fit.seed,
            encoder=record.fit.encoder.name,
            encoder_revision=record.fit.encoder.revision,
            finetune=record.fit.finetune,
            estimated_noise=self._estimated_noise(),
            caveat=record.fit.caveat,
            format_version=FORMAT_VERSION,
        )

    def audit(self) -> Audit:
        entries = sorted(self._generation.catalogue.entries(), key=lambda entry: -entry.p_wrong)
        return Audit(
            self.path, entries, self._estimated_noise(), self._generation.record.fit.caveat, self._sources
        )

    def update(self, *, refit: bool = False, allow_removals: bool = False) -> Changes:
        """Follow the sources' added, changed, moved and removed files, and their edited labels.

        `refit` then learns the space again, as it was learnt before. `allow_removals` lets go of files that
        look more out of reach than deleted.
        """
        self._reopen()
        if refit and (method := self._generation.record.fit.method) not in METHODS:
            raise InputError(
                f"A library never has code imported. To refit with {method}, run `samekind fit` yourself."
            )
        changes = update(self.path, allow_removals, self._progress)
        self._reopen()
        if refit:
            from samekind.library.fitting import plan  # which makes a Library in turn

            fit, reading = self._generation.record.fit, asdict(self._generation.record.reading)
            how: dict[str, Any] = {
                "method": fit.method,
                "encoder": fit.encoder,
                "settings": fit.settings,
                "seed": fit.seed,
                "finetune": fit.finetune,
            }
            plan(self._sources, self.path, **reading | how, progress=self._progress).run().close()
            self._reopen()
        return changes

    def review(
        self, file: PathLike, *, columns: Mapping[str, str] | None = None, new_classes: bool = False
    ) -> Reviewed:
        """Take the decisions in an edited audit or export, or a table of paths and labels: all, or none."""
        self._reopen()
        decisions = read_decisions(
            Path(file).expanduser(), self.path, self._generation, columns or {}, new_classes, self._progress
        )
        return self._record(decisions)

    def decide(self, labels: Mapping[int, str | None], *, new_classes: bool = False) -> Reviewed:
        """Take a label for each of these item ids. None sets an item aside."""
        self._reopen()
        classes = ClassNames(self._generation.class_names(), new_classes)
        decisions: list[tuple[Entry, Decision]] = []
        for id_, label in labels.items():
            if (entry := self._generation.catalogue.with_id(id_)) is None:
                raise InputError(f"The library has no item with the id {id_}.")
            decisions.append(
                (entry, ("aside", None) if label is None else ("label", classes.exactly(str(label))))
            )
        return self._record(decisions)

    def undo_review(self) -> int:
        """Take back the last `review` or `decide` that is in force, and count its decisions."""
        self._reopen()
        undone = Reviews(self.path).undo()
        self._reopen()
        return undone

    def export(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write the sources as one CSV manifest, with their columns and the reviewed labels."""
        self._reopen()
        rows = exported_rows(self.path, self._generation, Path(file).expanduser().parent)
        write_table(file, rows, self._sources, overwrite)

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
        kind = kind_of(path)
        if kind is None and _UNREAD_MODELS.fullmatch(path.suffix):
            raise InputError(
                f"{path} is in a format that is not read. Export it as STL, OBJ, PLY, GLB or STEP."
            )
        item = Item(path.parent.resolve() / path.name, kind or "image", from_domain)
        if from_kinds and item.kind not in from_kinds:
            raise InputError(
                f'The domain "{from_domain}" holds no {KIND_NAMES[item.kind]}, so {path} is not from it. '
                "Leave --from out, or use --in to name the domain to search."
            )
        query = self._reader.read_files([item])
        score = self._index.scores_by_look if by == "look" else self._index.scores_by_class
        scores = score(query.features, query.domains)
        foreign = item.kind not in self._generation.record.fit.kinds.values()
        confident = bool(self._generation.space.is_familiar(query.features, query.domains, foreign)[0])
        hits = self._index.best(scores, allowed, k, group is not None, query.positions[0])
        return Results(str(file), confident, hits)

    def embed(
        self, sources: Sources, *, layout: str | None = None, columns: Mapping[str, str] | None = None
    ) -> Embedding:
        """The vectors that `search` would use for these files. The library is unchanged."""
        paths = source_paths(sources)
        collection = Reading(layout, columns).collection(paths, self._progress)
        queries, skipped = self._read(collection.items, collection.skipped)
        vectors = self._generation.space.embed(queries.features, queries.domains)
        return Embedding(queries.items, vectors, skipped, [*paths, *self._sources])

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
        collection = Reading(layout, columns).collection(source_paths(sources), self._progress)
        items = [item for item in collection.items if item.label is not None]
        if split == "test" and any(item.held_out for item in items):
            items = [item for item in items if item.held_out]
        elif split == "test" and items:
            self._progress.note("No item is marked as a test item, so all labelled ones are scored.")
        if not items:
            raise InputError("No item has a label, so there is nothing to score. Name labelled sources.")
        queries = self._read(items, collection.skipped)[0]
        vectors = self._generation.space.embed(queries.features, queries.domains)
        named = [replace(item, domain=item.domain or "all") for item in queries.items]
        labels = [item.label or "" for item in queries.items]
        domains = [item.domain or "" for item in split_by_kind(named)]
        evaluation = score_retrieval(vectors, labels, domains, k)
        if not evaluation.pairs:
            raise InputError("There is nothing to score. It takes two classes, and two items of one of them.")
        seen = [
            item.path
            for item, place in zip(queries.items, queries.positions, strict=True)
            if place is not None
        ]
        if seen:
            self._progress.note(
                f"Warning: {len(seen):,} of the {counted(len(labels), 'file')} scored are in the library, "
                f"which flatters the scores: {some_of([str(path) for path in seen], 3)}."
            )
        return replace(evaluation, also_in_library=seen)

    @property
    def _sources(self) -> list[Path]:
        return [Path(source.path) for source in self._generation.sources]

    @cached_property
    def _index(self) -> Index:
        return Index(self._generation)

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self._generation, self._progress)

    def _reopen(self) -> None:
        live = read_live(self.path)
        self.close()
        self._generation = live
        for stale in ("_index", "_reader"):
            vars(self).pop(stale, None)

    def _record(self, decisions: Sequence[tuple[Entry, Decision]]) -> Reviewed:
        reviewed = record_decisions(self.path, decisions)
        self._reopen()
        return reviewed

    def _estimated_noise(self) -> float | None:
        catalogue = self._generation.catalogue
        pairs = zip(catalogue.column("p_wrong"), catalogue.column("label"), strict=True)
        doubts = [p_wrong for p_wrong, label in pairs if label is not None]
        return fmean(doubts) if doubts and self._generation.record.fit.judged else None

    def _read(self, items: Sequence[Item], missing: Sequence[Skipped]) -> tuple[Queries, list[Skipped]]:
        queries = self._reader.read_files(items)
        skipped = [*missing, *queries.skipped]
        for one in skipped:
            self._progress.note(f"Skipped {one.path}: {one.reason}.")
        return queries, skipped


def _check_k(k: int) -> None:
    if k < 1:
        raise InputError(f"k is {k}. It must be at least 1.")
