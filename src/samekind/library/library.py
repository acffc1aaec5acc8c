"""An open library."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, Literal, Self, TypeVar, cast

from samekind.arrays import Floats
from samekind.collection import Item, Skipped, split_by_kind
from samekind.encoders import Encoder
from samekind.errors import InputError
from samekind.evaluation import Evaluation, score_retrieval
from samekind.formats import UnreadableFile
from samekind.library.answers import Embedding, Info
from samekind.library.asking import Query, Search, check_k, upload_query, words_query
from samekind.library.audit import Audit
from samekind.library.browsing import Browser
from samekind.library.catalogue import Entry
from samekind.library.class_names import ClassNames
from samekind.library.class_renaming import Renamed, rename_class
from samekind.library.decisions import read_decisions
from samekind.library.exporting import exported_rows
from samekind.library.outputs import table_bytes, write_table, writing
from samekind.library.queries import Queries, QueryReader, encoder_of
from samekind.library.recording import undo
from samekind.library.renaming import with_renamed_classes
from samekind.library.reviewing import Proposal, Reviewed, Seen, record_decisions
from samekind.library.reviews import Decision, Reviews
from samekind.library.searching import Results
from samekind.library.snapshot import Snapshot
from samekind.library.sources import PathLike, Reading, Sources, source_paths
from samekind.library.updating import Changes, update
from samekind.methods.registry import METHODS
from samekind.phrases import counted, some_of
from samekind.previews import Mesh, mesh_of, thumbnail
from samekind.progress import SILENT, Progress

T = TypeVar("T")
SeenItems = Mapping[int, Entry | Seen]


class Library:
    """A folder that `fit` made, as it was when this object opened, refreshed or last wrote it.

    Threads may share it. No network is loaded until a query needs one.
    """

    def __init__(self, path: PathLike, progress: Progress = SILENT) -> None:
        self.path = Path(path).expanduser().resolve()
        self._progress = progress
        self._now, self._reviews = Snapshot(self.path), Reviews(self.path)
        self._encoders: dict[object, Encoder] = {}
        self._changing, self._choosing_encoder = threading.RLock(), threading.Lock()
        for file in self._now.generation.damaged_index:
            progress.note(f"{file} is damaged, so searches are slower. `samekind update` builds it again.")

    def close(self) -> None:
        self._now.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def refresh(self) -> None:
        """Take up others' fits, updates and reviews. It costs next to nothing if there were none."""
        if not self._now.is_current():
            self._reopen()

    def info(self) -> Info:
        return Info.of(self._now)

    def item(self, id_: int) -> Entry:
        return self._now.find(id_)

    def thumbnail(self, id_: int, size: int = 256) -> bytes:
        """A JPEG of the item, with no side longer than `size`."""
        return self._shown(id_, partial(thumbnail, size=size))

    def model(self, id_: int) -> Mesh:
        """A 3D item's vertices and faces, few enough to be drawn at once."""
        return self._shown(id_, mesh_of)

    def browse(self) -> Browser:
        return Browser(self._now)

    def audit(self) -> Audit:
        return Audit.of(self.path, self._now, self._sources)

    def update(
        self, *, refit: bool = False, allow_removals: bool = False, scheduler: str | None = None
    ) -> Changes:
        """Follow the sources' added, changed, moved and removed files, and their edited labels.

        `refit` then learns the space again, as it was learnt before. `allow_removals` lets go of files that
        look more out of reach than deleted.
        """
        method = self._reopen().generation.record.fit.method
        if refit and method not in METHODS:
            raise InputError(
                f"A library never has code imported. To refit with {method}, run `samekind fit` yourself."
            )
        changes = update(self.path, allow_removals, scheduler, self._progress)
        record = self._reopen().generation.record
        if refit:
            from samekind.library.fitting import plan  # which makes a Library in turn

            fit, reading = record.fit, asdict(record.reading)
            how: dict[str, Any] = {
                "method": fit.method,
                "encoder": fit.encoder,
                "second_look": fit.second_look,
                "settings": fit.settings,
                "seed": fit.seed,
                "finetune": fit.finetune,
                "runtime": encoder_of(self._now.generation, SILENT, scheduler).runtime,
                "scheduler": scheduler,
                "allow_removals": allow_removals,
            }
            plan(self._sources, self.path, **reading | how, progress=self._progress).run().close()
            self._reopen()
        return changes

    def review(
        self, file: PathLike, *, columns: Mapping[str, str] | None = None, new_classes: bool = False
    ) -> Reviewed:
        """Take the decisions in an edited audit or export, or a table of paths and labels: all, or none.

        A row is passed over, and listed in `stale`, if its item has been decided otherwise since.
        """
        with self._deciding() as now:
            path = Path(file).expanduser()
            return self._record(now, read_decisions(path, now, columns or {}, new_classes, self._progress))

    def decide(
        self, labels: Mapping[int, str | None], *, new_classes: bool = False, seen: SeenItems | None = None
    ) -> Reviewed:
        """Take a label for each of these item ids. None sets an item aside.

        `seen` gives the entries as the person saw them. If one has since been replaced or decided otherwise,
        `Stale` is raised and nothing is taken.
        """
        with self._deciding() as now:
            generation = now.generation
            classes = ClassNames(generation.class_names(), new_classes, generation.matched.former_names())

            def decision(label: str | None) -> Decision:
                return ("aside", None) if label is None else ("label", classes.exactly(str(label)))

            return self._record(
                now, _proposals(now, {i: decision(label) for i, label in labels.items()}, seen)
            )

    def withdraw(self, ids: Iterable[int], *, seen: SeenItems | None = None) -> Reviewed:
        """Forget the decisions on these items, whenever they were taken. `seen` is as for `decide`."""
        with self._deciding() as now:
            return self._record(now, _proposals(now, dict.fromkeys(ids, ("clear", None)), seen))

    def rename(self, old: str, new: str) -> Renamed:
        """Give a class another name, or merge it into the class that has that name. Reviews go along.

        The sources are not edited: their labels are read under the new name from now on.
        """
        with self._deciding() as now:
            return rename_class(self._reviews, now, old, new)

    def undo_review(self, batch: int | None = None) -> int:
        """Take back one `review`, `decide` or `rename`, by default the last that stands.

        It returns the number of items, or classes, that this changes. An item that someone else has decided
        too keeps their decision.
        """
        with self._deciding() as now:
            undone = undo(self._reviews, batch)
        before, after = (one.generation.matched.log.renamings for one in (now, self._now))
        if any(one.batch in now.generation.record.renamings for one in set(before) - set(after)):
            self._progress.note(
                "The items were stored under the new name. `samekind update` restores the old."
            )
        return undone

    def export(self, file: PathLike | BinaryIO, *, overwrite: bool = False) -> None:
        """Write the sources as one CSV manifest, with their columns and the reviewed labels.

        A stream may end up anywhere, so it gets absolute paths.
        """
        generation = self._reopen().generation
        if isinstance(file, str | os.PathLike):
            rows = exported_rows(generation, Path(file).expanduser().parent)
            write_table(file, rows, self._sources, overwrite)
        else:
            file.write(table_bytes(exported_rows(generation, None)))

    def export_onnx(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write one ONNX model from a picture to its vector, to serve without torch. It is in float32."""
        from samekind.library.onnx_file import is_exported_model, onnx_bytes

        if Path(file).suffix.lower() != ".onnx":
            raise InputError(f"{file} is not named as an ONNX model is. End its name in .onnx.")
        now = self._reopen()
        content = onnx_bytes(now.generation, self._reader(now).encoder)
        with writing(file, self._sources, overwrite, is_exported_model) as output:
            output.write(content)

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
        by: Literal["class", "look"] = "class",
        each_domain: bool = False,
    ) -> Results:
        """The k items most like a file, a `query` or the item with some id, or best described by words.

        `in_domain` and `label` narrow the items searched, and `from_domain` is the file's own domain.
        `group="object"` gives one hit per object, and `by="look"` ignores what was learnt about classes.
        `each_domain` gives k hits from every domain, one domain after another.
        """
        if sum(given is not None for given in (file, text, item)) != 1:
            raise InputError("A search needs either a file or some text, or else an item's id.")
        now = self._now
        search = Search(now, self._reader(now), in_domain, from_domain, k, label, group, by, each_domain)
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
        """
        reader = self._reader(self._now)
        if isinstance(content, str):
            return words_query(reader, content)
        return upload_query(reader, content, name, preview)

    def load_encoder(self) -> None:
        """Spare the first query the wait."""
        self._reader(self._now).encoder.pipeline.load()

    def embed(
        self,
        sources: Sources,
        *,
        layout: str | None = None,
        columns: Mapping[str, str] | None = None,
        scheduler: str | None = None,
    ) -> Embedding:
        """The vectors that `search` would use for these files. The library is unchanged."""
        paths = source_paths(sources)
        collection = Reading(layout, columns).collection(paths, self._progress)
        queries, vectors, skipped = self._read(collection.items, collection.skipped, scheduler)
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
        check_k(k)
        collection = Reading(layout, columns).collection(source_paths(sources), self._progress)
        renamings = [one.pair for one in self._now.generation.matched.log.requested]
        items = with_renamed_classes([item for item in collection.items if item.label is not None], renamings)
        if split == "test" and any(item.held_out for item in items):
            items = [item for item in items if item.held_out]
        elif split == "test" and items:
            self._progress.note("No item is marked as a test item, so all labelled ones are scored.")
        if not items:
            raise InputError("No item has a label, so there is nothing to score. Name labelled sources.")
        queries, vectors, _ = self._read(items, collection.skipped)
        named = [replace(item, domain=item.domain or "all") for item in queries.items]
        labels = [item.label or "" for item in queries.items]
        domains = [item.domain or "" for item in split_by_kind(named)]
        evaluation = score_retrieval(vectors, labels, domains, k)
        if not evaluation.pairs:
            raise InputError("There is nothing to score. It takes two classes, and two items of one of them.")
        catalogue, digests = self._now.generation.catalogue, queries.survey.digests
        seen = [item.path for item in queries.items if catalogue.has_fitted(digests[item.path])]
        if seen:
            self._progress.note(
                f"Warning: {len(seen):,} of the {counted(len(labels), 'file')} scored are in the library, "
                f"which flatters the scores: {some_of([str(path) for path in seen], 3)}."
            )
        return replace(evaluation, also_in_library=seen)

    @property
    def _sources(self) -> list[Path]:
        return [Path(source.path) for source in self._now.generation.sources]

    def _shown(self, id_: int, show: Callable[[Path], T]) -> T:
        try:
            return show(path := self.item(id_).path)
        except UnreadableFile as error:
            raise InputError(f"{path} cannot be shown: {error}.") from error

    def _reader(self, now: Snapshot, scheduler: str | None = None) -> QueryReader:
        make = partial(encoder_of, now.generation, self._progress, scheduler)

        def kept() -> Encoder:
            """Its network stays loaded through reviews, updates and refits."""
            fit = now.generation.record.fit
            with self._choosing_encoder:
                if (key := (fit.encoder, fit.recipe, fit.tuned and fit.tuned.digest)) not in self._encoders:
                    self._encoders = {key: make()}
                return self._encoders[key]

        return QueryReader(now.generation, kept if scheduler is None else cache(make), self._progress)

    def _reopen(self) -> Snapshot:
        with self._changing:
            self._now = self._now.renewed()
            return self._now

    @contextmanager
    def _deciding(self) -> Iterator[Snapshot]:
        """The library as it is, with every other writer of reviews kept waiting."""
        with self._reviews.locked():
            yield self._reopen()
        self._reopen()

    def _record(self, now: Snapshot, proposals: Sequence[Proposal]) -> Reviewed:
        return record_decisions(self._reviews, now.generation.matched, proposals, self._progress)

    def _read(
        self, items: Sequence[Item], missing: Sequence[Skipped], scheduler: str | None = None
    ) -> tuple[Queries, Floats, list[Skipped]]:
        """With their vectors."""
        now = self._now
        queries = self._reader(now, scheduler).read_files(items)
        skipped = [*missing, *queries.skipped]
        for one in skipped:
            self._progress.note(f"Skipped {one.path}: {one.reason}.")
        return queries, now.generation.space.embed(queries.features, queries.domains), skipped


def _proposals(now: Snapshot, decisions: Mapping[int, Decision], seen: SeenItems | None) -> list[Proposal]:
    return [Proposal.after((seen or {}).get(id_), now.find(id_), one) for id_, one in decisions.items()]
