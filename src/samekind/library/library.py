"""The public face of a library: `Library` to use one, and `fit`, `plan` and `Plan` to make one.

They share a file because each needs the other: a fit returns a `Library`, and `Library.update` may refit. The
other methods of `Library` are in `facade/`.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal, cast

from samekind.arguments import checked, checked_methods
from samekind.collection import Skipped, check_title_column
from samekind.collection.manifests.frame_files import is_saved_frame
from samekind.encoders import Encoder, Runtime, Weights, find_weights
from samekind.encoders.builtin import is_built_in
from samekind.encoders.given import GivenWeights
from samekind.encoders.train_extra import require_train_extra
from samekind.errors import InputError
from samekind.library.build.fit import FitJob, apply_reviews, carry_over, encode, learn_space, write_fit
from samekind.library.build.kept_files import check_still_kept, follow_move, remove_unused
from samekind.library.build.own_embeddings import Embeddings, given_encoder, stored_embeddings
from samekind.library.build.previous_library import PreviousLibrary
from samekind.library.build.scan import SourceScan, check_item_limits
from samekind.library.build.stated_classes import check_learnable, checked_classes, present_names
from samekind.library.build.update import Changes, update
from samekind.library.facade.exporting import ExportMethods
from samekind.library.facade.predicting import PredictMethods
from samekind.library.facade.reviewing import ReviewMethods
from samekind.library.facade.searching import SearchMethods
from samekind.library.search.encoding import encoder_of
from samekind.library.sources import PathLike, ReadOptions, Source, Sources, source_paths
from samekind.library.store.folder import check_writable, sole_writer
from samekind.library.store.generation import Generation
from samekind.methods.capabilities import capabilities_of, check_views
from samekind.methods.registry import (
    DEFAULT_METHOD,
    METHODS,
    all_settings,
    configure,
    require_packages_of,
    starting_weights,
)
from samekind.methods.tuning import Depth
from samekind.phrases import counted, some_of
from samekind.progress import SILENT, Progress
from samekind.training.adapting_budget import START, seconds_to_adapt


class _NotedOnce(Progress):
    """Passes each note on only once, for work that reads the sources twice."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._noted: set[str] = set()

    def note(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self._progress.note(message)

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        with self._progress.task(name, steps) as advance:
            yield advance


@checked_methods(besides=("search", "query", "predict"))
class Library(SearchMethods, PredictMethods, ReviewMethods, ExportMethods):
    """A folder that `fit` made, as it was when this object last opened, refreshed or wrote it.

    Threads may share it. No network is loaded until a query needs one.

    >>> with samekind.Library("photos.library") as reopened:
    ...     reopened.info().items
    14
    """

    def update(
        self, *, refit: bool = False, allow_removals: bool = False, scheduler: str | None = None
    ) -> Changes:
        """Follow the sources' added, changed, moved and removed files, and their edited labels.

        `refit` then learns the space again, with the options of the last fit. `allow_removals` lets go of
        files that look out of reach rather than deleted. `scheduler` is a Dask cluster to encode on.

        >>> _ = Path("query.png").rename("photos/red/new.png")
        >>> [entry.path.name for entry in library.update().added]
        ['new.png']
        """
        before = self._reopen().generation
        method = before.record.fit.method
        if refit and method not in METHODS:
            raise InputError(
                f"A library never has code imported. To refit with {method}, run `samekind fit` yourself."
            )
        if refit:
            require_packages_of(method)
        progress = _NotedOnce(self._progress)
        follow_move(self.path, before)
        changes, updated = update(self.path, allow_removals, scheduler, progress)
        generation = self._reopen(updated).generation
        if refit:
            self._reopen(_refit(self.path, generation, allow_removals, scheduler, progress)._snapshot)
        else:
            remove_unused(self.path, progress)
        return changes


def _refit(
    library: Path, generation: Generation, allow_removals: bool, scheduler: str | None, progress: Progress
) -> Library:
    """Fit the generation's sources again, with the options of its own fit."""
    last = generation.record.fit
    features: dict[str, Any]
    if isinstance(last.encoder, GivenWeights):
        features = {"embeddings": stored_embeddings(generation)}
    else:
        runtime = encoder_of(generation, SILENT, scheduler).runtime
        features = {"encoder": last.encoder, "runtime": runtime, "scheduler": scheduler}
    return fit(
        generation.source_paths,
        library,
        classes=last.stated_classes,
        method=last.method,
        second_look=last.second_look,
        finetune=cast(Depth | None, last.finetune),
        adapt=last.adapt,
        settings=last.settings,
        seed=last.seed,
        allow_removals=allow_removals,
        progress=progress,
        **features,
        **asdict(generation.record.reading),
    )


class Plan(FitJob):
    """A fit whose input has been read and checked. Nothing has been encoded or written yet.

    >>> planned = samekind.plan("photos", "new.library", encoder="test_resnet.r160_in1k")
    >>> len(planned.items), planned.held_out, planned.skipped
    (14, 0, [])
    """

    @property
    def held_out(self) -> int:
        """The number of test items, which are judged and not fitted."""
        return sum(item.held_out and item.path in self.scan.survey.digests for item in self.listed)

    @property
    def skipped(self) -> list[Skipped]:
        """The files and rows that are left out, each with the reason."""
        return self.scan.skipped

    @property
    def has_own_embeddings(self) -> bool:
        """Whether `embeddings` take the place of an encoder."""
        return isinstance(self.scan.encoder.weights, GivenWeights)

    @property
    def files_to_encode(self) -> int:
        """The number of files whose features are not in the cache."""
        return 0 if self.finetune else len(self.scan.survey.pending)

    def seconds_to_encode(self) -> float | None:
        """Estimate the time of encoding, by loading the encoder and timing it on a few of the files.

        It is 0 if every file is cached, and None on a cluster.

        >>> samekind.plan("photos", "new.library", encoder="test_resnet.r160_in1k").seconds_to_encode()
        0.0
        """
        return self.scan.encoder.seconds_needed(self.scan.survey) if self.files_to_encode else 0.0

    def seconds_to_adapt(self) -> float:
        """Roughly estimate the time of adapting on this machine's CPU. It is 0 without `adapt`.

        >>> planned = samekind.plan("photos", "new.library", encoder="test_resnet.r160_in1k", adapt=True)
        >>> 0 < planned.seconds_to_adapt() < 60
        True
        """
        items = self.items
        labelled = sum(item.label is not None for item in items)
        return seconds_to_adapt(len(items), labelled) if self.adapt else 0.0

    def run(self) -> Library:
        """Encode the files, lock the library, apply its reviews, learn the space, and write the library.

        >>> planned = samekind.plan("photos", "new.library", encoder="test_resnet.r160_in1k")
        >>> with planned.run() as fitted:
        ...     fitted.info().items
        14
        """
        library = self.scan.library
        skipped_at_first = len(self.skipped)
        if self.second_look:
            self.second_look.fetch()  # better to fail now than after the first fit
        if self.adapt:
            START.fetch()
        if self.finetune:
            from samekind.library.build.end_to_end import fit_end_to_end  # it imports torch

            fit_end_to_end(self)
        else:
            encoded = encode(self)
            with sole_writer(library, self.progress):
                check_still_kept(self.scan)
                previous = PreviousLibrary.read(library, to_replace=True)
                carried = carry_over(self, previous, encoded.features)
                items, reviewed = apply_reviews(carried)
                classes = present_names(self.classes, previous.log.renamings, items, self.progress)
                job = replace(self, classes=classes)
                if self.adapt:
                    from samekind.library.build.adapt import learn_adapted  # it imports torch

                    learnt = learn_adapted(job, carried, items, reviewed, encoded)
                else:
                    learnt = learn_space(job, carried, items, reviewed, encoded)
                write_fit(job, previous, carried, learnt)
                if self.adapt:
                    shutil.rmtree(self.checkpoints, ignore_errors=True)
            remove_unused(library, self.progress)
        if lost := [f"{one.path}: {one.reason}" for one in self.skipped[skipped_at_first:]]:
            self.progress.note(
                f"Skipped during the fit: {counted(len(lost), 'file')} ({some_of(lost, 3, separator='; ')})."
            )
        return Library(library, self.progress)


@checked
def plan(
    sources: Sources,
    library: PathLike,
    *,
    classes: Iterable[str] | None = None,
    method: str = DEFAULT_METHOD,
    encoder: str | Weights | None = None,
    embeddings: Embeddings | None = None,
    second_look: str | Weights | None = None,
    runtime: Runtime | None = None,
    scheduler: str | None = None,
    finetune: Depth | None = None,
    adapt: bool = False,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    split: Literal["train", "all"] = "train",
    pair_by_stem: bool = False,
    allow_removals: bool = False,
    progress: Progress = SILENT,
) -> Plan:
    """Read and check everything that `fit` would need, without encoding anything or changing a library.

    The arguments are those of `fit`. Only data frames and embedded pictures are written.

    >>> planned = samekind.plan("photos", "new.library", encoder="test_resnet.r160_in1k", seed=1)
    >>> planned.method, planned.seed
    ('consensus', 1)
    """
    if split not in ("train", "all"):
        raise InputError(f'The split is "{split}". It must be train or all.')
    if finetune and runtime not in (None, "torch"):
        raise InputError(
            "--runtime is for a frozen encoder. With --finetune, pass --set device=NAME instead."
        )
    if finetune and second_look:
        raise InputError("--second-look is for a frozen encoder. Leave it out, or --finetune.")
    if finetune and adapt:
        raise InputError("--adapt is for a frozen encoder. Leave it out, or --finetune.")
    if embeddings is not None and any((encoder, second_look, runtime, scheduler, finetune, adapt)):
        raise InputError(
            "--embeddings takes the place of an encoder. Leave it out, or leave out --encoder, "
            "--second-look, --runtime, --scheduler, --finetune and --adapt."
        )
    stated = [] if classes is None else checked_classes(classes)
    if finetune and stated:
        raise InputError("--classes is for a frozen encoder. Leave it out, or --finetune.")
    if finetune or adapt:
        require_train_extra("--finetune" if finetune else "--adapt")
    configured = configure(method, settings or {}, finetune)
    if adapt and not capabilities_of(configured[0]).needs_classes:
        raise InputError(
            f"--adapt trains on the labels as the method has cleaned them, and {method} reads no labels. "
            "Choose another --method, or leave --adapt out."
        )
    home = Path(library).expanduser().resolve()
    check_writable(home)
    paths = source_paths(sources, columns, progress, home)
    previous = PreviousLibrary.read(home)  # damaged reviews are better found before the long work
    options = ReadOptions(layout, dict(columns) if columns else None, pair_by_stem, split)
    as_found = [Source.at(path) for path in paths]
    collection = options.collection(paths, progress, home, is_new=not previous.items.ids)
    items = options.library_items(collection)
    check_item_limits(items, seed)
    labels = {item.label for item in items if item.label is not None and not item.held_out}
    if adapt and len(labels) < 2 and not previous.log.latest:  # reviews may give the labels
        raise InputError("--adapt trains on labels of two classes or more. Add labels, or leave it out.")
    chosen: Encoder
    if embeddings is None:
        weights = starting_weights(encoder, method, finetune)
        chosen = Encoder(weights, progress, "torch" if finetune else runtime, scheduler)
    else:
        chosen = given_encoder(embeddings, as_found, collection, progress)
        weights = chosen.weights
    if not previous.log.latest:
        check_learnable(stated, labels, weights.reads_words)
    if options.title_column is not None:
        check_title_column(items, options.title_column)
        if finetune or not weights.reads_words or not capabilities_of(configured[0]).reads_class_names:
            progress.note("The titles are only kept as a column, since this fit reads no words.")
    second = find_weights(second_look) if isinstance(second_look, str) else second_look
    if second is not None and not is_built_in(second):
        require_train_extra(f"The encoder {second.name}")
    survey = chosen.survey([item.path for item in items], previous.digests)
    if finetune:
        chosen.decode_pending(survey)
    scan = SourceScan(home, as_found, options, collection, chosen, survey)
    if not allow_removals:
        previous.check_replaceable(scan, scan.readable(items))
    # A frame is saved under a new name whenever it differs, which is no change of source to the user.
    replaced = [old for old in previous.sources if is_saved_frame(Path(old.path))]
    previous.note_dropped_sources(
        as_found + replaced if any(map(is_saved_frame, paths)) else as_found, progress
    )
    complete = all_settings(*configured)
    made = Plan(
        method, complete, int(seed), finetune, adapt, second, allow_removals, stated, items, scan, progress
    )
    readable = made.items
    check_views(configured[0], [item.domain for item in readable], [item.object for item in readable])
    return made


@checked
def fit(
    sources: Sources,
    library: PathLike,
    *,
    classes: Iterable[str] | None = None,
    method: str = DEFAULT_METHOD,
    encoder: str | Weights | None = None,
    embeddings: Embeddings | None = None,
    second_look: str | Weights | None = None,
    runtime: Runtime | None = None,
    scheduler: str | None = None,
    finetune: Depth | None = None,
    adapt: bool = False,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    split: Literal["train", "all"] = "train",
    pair_by_stem: bool = False,
    allow_removals: bool = False,
    progress: Progress = SILENT,
) -> Library:
    """Fit a library from folders, manifests, data frames and files, and open it.

    Fitting onto an existing library keeps its ids and reviews. The options are those of `samekind fit`:

    - `classes` names classes that no item needs to have. They are learnt from their names.
    - `method`, `settings` and `seed` say how the space is learnt.
    - `encoder`, `second_look`, `runtime` and `scheduler` say how files become features, and `finetune`
      trains the encoder too.
    - `embeddings` takes the encoder's place: an .npz file of `paths` and `vectors`, a dict of vectors by
      path, or an array with a vector for each row of the sources.
    - `adapt` trains small networks on the cleaned labels, and adds their scores to the features.
    - `layout`, `columns`, `split` and `pair_by_stem` say how the sources are read.
    - `allow_removals` lets go of files that look out of reach rather than deleted.

    >>> with samekind.fit("photos", "new.library", encoder="test_resnet.r160_in1k") as fitted:
    ...     [(entry.path.name, entry.suggested_label) for entry in fitted.audit().flagged]
    [('misfiled.png', 'red')]
    """
    return plan(
        sources,
        library,
        classes=classes,
        method=method,
        encoder=encoder,
        embeddings=embeddings,
        second_look=second_look,
        runtime=runtime,
        scheduler=scheduler,
        finetune=finetune,
        adapt=adapt,
        settings=settings,
        seed=seed,
        layout=layout,
        columns=columns,
        split=split,
        pair_by_stem=pair_by_stem,
        allow_removals=allow_removals,
        progress=progress,
    ).run()
