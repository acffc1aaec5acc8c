"""From sources to a library, in two steps: a plan that can be shown, then the long work."""

import shutil
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.collection import Item, Skipped, split_by_kind
from samekind.encoders import Encoded, Encoder, Known, Runtime, Tuned, Weights, find_weights
from samekind.errors import InputError
from samekind.library.carrying import StoredVerdicts
from samekind.library.catalogue import Entry
from samekind.library.columns import Columns
from samekind.library.generation import Arrays, write_generation
from samekind.library.intake import Intake, check_item_limits
from samekind.library.judging import Judge, Verdict
from samekind.library.library import Library
from samekind.library.record import Fit
from samekind.library.reviews import Log, Review, Reviews
from samekind.library.sources import PathLike, Reading, Source, Sources, source_paths
from samekind.library.storage import check_writable, new_generation, read_live, sole_writer
from samekind.library.succession import Succession, catch_up
from samekind.methods.learning import Model, learn
from samekind.methods.pairs import check_views
from samekind.methods.registry import DEFAULT_METHOD, all_settings, configure, starting_weights
from samekind.methods.second_look import Sight
from samekind.methods.tuning import Depth
from samekind.methods.verdicts import flag_threshold
from samekind.phrases import counted
from samekind.progress import SILENT, Progress

_CHECKPOINTS = "checkpoints"

Labels = list[str | None]


@dataclass(frozen=True)
class _Lesson:
    model: Model
    features: Floats
    tuned: Tuned | None = None
    backbones: NDArray[np.uint8] | None = None


@dataclass(frozen=True)
class Plan:
    """A fit whose input has been read and checked. Nothing has been encoded or written yet."""

    method: str
    settings: dict[str, Any]
    seed: int
    finetune: str | None
    second_look: Weights | None
    _listed: list[Item]
    _intake: Intake
    _progress: Progress

    @property
    def items(self) -> list[Item]:
        return split_by_kind([item for item in self._listed if item.path in self._intake.survey.digests])

    @property
    def held_out(self) -> int:
        """The number of test items left out."""
        return len(self._intake.collection.items) - len(self._listed)

    @property
    def skipped(self) -> list[Skipped]:
        return self._intake.skipped

    @property
    def files_to_encode(self) -> int:
        return 0 if self.finetune else len(self._intake.survey.pending)

    def seconds_to_encode(self) -> float | None:
        """Loads the encoder and times it on a few of the files, unless all are cached. None on a cluster."""
        return self._intake.encoder.seconds_needed(self._intake.survey) if self.files_to_encode else 0.0

    def run(self) -> Library:
        intake, library = self._intake, self._intake.library
        if self.second_look:
            self.second_look.fetch()  # better to fail now than after the first fit
        if self.finetune is None:
            encoded = intake.encoder.encode(intake.survey, [item.path for item in self._listed])
            self._write(partial(self._learn, encoded), encoded.features)
        else:
            self._run_end_to_end()
        return Library(library, self._progress)

    def _write(
        self, learn_from: Callable[[list[Item], list[bool], Labels], _Lesson], features: Floats | None
    ) -> None:
        """`learn_from` is given the items as reviewed, which of them are, and their labels as filed."""
        items, library = self._readable_items(), self._intake.library
        with sole_writer(library, self._progress):
            previous, next_id, stored, log = _previous(library)
            succession = Succession.of(self._intake, items, features, previous, next_id, log)
            items, ids, reviews = succession.items, succession.ids, succession.reviews()
            reviewed = [id_ in reviews for id_ in ids]
            as_reviewed = [_as_reviewed(item, reviews.get(i)) for item, i in zip(items, ids, strict=True)]
            lesson = learn_from(as_reviewed, reviewed, [item.label for item in items])
            fit, model = self._fit(lesson, items), lesson.model
            domains = [item.domain for item in items]
            numbers = {domain: number for number, domain in enumerate(model.domains)}
            places = np.array([numbers[name] for name in domains])
            arrays = Arrays(lesson.features, places, model.space.embed(lesson.features, places))
            verdicts = _verdicts(model, fit, items, arrays, reviewed)
            for row in np.flatnonzero(reviewed):
                item, digest = items[row], self._intake.survey.digests[items[row].path]
                verdicts[row] = _before_review(stored, fit, ids[row], digest, item.label) or verdicts[row]
            draft = self._intake.draft(
                fit,
                model.space,
                items,
                arrays,
                verdicts,
                ids,
                succession.next_id,
                reviews,
                succession.requested,
            )
            with new_generation(library) as folder:
                write_generation(
                    folder, replace(draft, noise=model.noise, backbones=lesson.backbones), self._progress
                )
            succession.finish(self._progress)
            if lesson.tuned:
                shutil.rmtree(library / _CHECKPOINTS, ignore_errors=True)

    def _learn(self, encoded: Encoded, items: list[Item], reviewed: list[bool], filed_as: Labels) -> _Lesson:
        model = learn(
            encoded.features,
            [item.label for item in items],
            [item.domain for item in items],
            objects=[item.object for item in items],
            reviewed=reviewed,
            filed_as=filed_as,
            kinds=[item.kind for item in items],
            parts=encoded.parts,
            class_words=self._intake.encoder.encode_class_names,
            method=self.method,
            settings=self.settings,
            seed=self.seed,
            second_look=partial(self._look, self.second_look, items) if self.second_look else None,
            progress=self._progress,
        )
        return _Lesson(model, encoded.features)

    def _look(self, weights: Weights, items: Sequence[Item], rows: Ints, classes: list[str]) -> Sight:
        encoder, first = self._intake.encoder.with_weights(weights), self._intake.survey
        paths = [items[row].path for row in rows]
        self._progress.note(f"A second look at {counted(len(paths), 'file')}, by {weights.name}.")
        survey = encoder.survey(paths, {(path, first.stamps[path]): first.digests[path] for path in paths})
        encoded = encoder.encode(survey, paths)
        readable = rows[[path in survey.digests for path in paths]]
        return Sight(readable, encoded.features, encoded.parts, encoder.encode_class_names(classes))

    def _run_end_to_end(self) -> None:
        """Every process trains, and the first writes the library."""
        from samekind.methods.end_to_end import Trainee

        method, tuning = configure(self.method, self.settings, self.finetune)
        assert tuning is not None
        trainee = Trainee.of(method, self._intake.encoder.weights, tuning, self.items, self._progress)

        def train(items: list[Item], reviewed: list[bool], _: Labels) -> _Lesson:
            digests = [self._intake.survey.digests[item.path] for item in items]
            items, digests, reviewed = trainee.processes.from_first((items, digests, reviewed))
            outcome = trainee.train(items, digests, reviewed, self.seed, self._intake.library / _CHECKPOINTS)
            return _Lesson(outcome.model, outcome.features, outcome.tuned, outcome.weights)

        if trainee.processes.rank == 0:
            self._write(train, None)
        else:
            train([], [], [])
        trainee.processes.from_first("written")

    def _fit(self, lesson: _Lesson, items: Sequence[Item]) -> Fit:
        model, kinds = lesson.model, {item.domain: item.kind for item in items}
        return Fit(
            encoder=self._intake.encoder.weights,
            recipe=self._intake.encoder.recipe,
            method=self.method,
            settings=self.settings,
            seed=self.seed,
            kinds={domain: kinds[domain] for domain in model.domains},
            classes=model.classes,
            judged=model.estimated_noise is not None,
            caveat=model.caveat,
            finetune=self.finetune,
            tuned=lesson.tuned,
            second_look=self.second_look,
            calibration_spread=model.calibration_spread,
            scorer_weights=model.scorer_weights,
            indistinguishable=model.indistinguishable,
        )

    def _readable_items(self) -> list[Item]:
        if items := self.items:
            return items
        first = self.skipped[0]
        raise InputError(f"None of the files can be read. The first is {first.path}: {first.reason}.")


def plan(
    sources: Sources,
    library: PathLike,
    *,
    method: str = DEFAULT_METHOD,
    encoder: str | Weights | None = None,
    second_look: str | Weights | None = None,
    runtime: Runtime | None = None,
    scheduler: str | None = None,
    finetune: Depth | None = None,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
    layout: str | None = None,
    columns: Mapping[str, str] | None = None,
    split: Literal["train", "all"] = "train",
    pair_by_stem: bool = False,
    progress: Progress = SILENT,
) -> Plan:
    """Read and check everything that `fit` would need. The arguments are those of `samekind fit`."""
    if split not in ("train", "all"):
        raise InputError(f'The split is "{split}". It must be train or all.')
    if finetune and runtime not in (None, "torch"):
        raise InputError(
            "--runtime is for a frozen encoder. With --finetune, pass --set device=NAME instead."
        )
    if finetune and second_look:
        raise InputError("--second-look is for a frozen encoder. Leave it out, or --finetune.")
    configured = configure(method, settings or {}, finetune)
    home, paths = Path(library).expanduser().resolve(), source_paths(sources)
    check_writable(home)
    Reviews(home).read()  # damaged reviews are better found before the long work
    reading = Reading(layout, dict(columns) if columns else None, pair_by_stem, split)
    as_found = [Source.at(path) for path in paths]
    collection = reading.collection(paths, progress)
    items = reading.library_items(collection)
    check_item_limits(items, seed)
    weights = starting_weights(encoder, method, finetune)
    chosen = Encoder(weights, progress, "torch" if finetune else runtime, scheduler)
    second = find_weights(second_look) if isinstance(second_look, str) else second_look
    survey = chosen.survey([item.path for item in items], _known_digests(home))
    intake = Intake(home, as_found, reading, collection, chosen, survey)
    made = Plan(method, all_settings(*configured), int(seed), finetune, second, items, intake, progress)
    readable = made._readable_items()
    check_views(configured[0], [item.domain for item in readable], [item.object for item in readable])
    return made


def fit(sources: Sources, library: PathLike, **options: Any) -> Library:
    """Fit a library from folders and manifests. The options are those of `plan`."""
    return plan(sources, library, **options).run()


def _as_reviewed(item: Item, review: Review | None) -> Item:
    if review is None:
        return item
    return replace(item, label=review.label, object=None if review.action == "aside" else item.object)


def _verdicts(
    model: Model, fit: Fit, items: Sequence[Item], arrays: Arrays, reviewed: Sequence[bool]
) -> list[Verdict]:
    """On the sources' labels. The fit took the reviewed ones on trust, but a review may be undone."""
    p_wrong, flagged = model.p_wrong.tolist(), model.flagged.tolist()
    verdicts = list(map(Verdict, model.suggested_labels, p_wrong, flagged, model.alternative_labels))
    rows = np.flatnonzero(reviewed).tolist()
    earlier = zip(model.suggested_labels, (item.label for item in items), strict=True)
    judge = Judge(model.space, fit, model.noise, flag_threshold(model.p_wrong))
    again = judge.verdicts([items[row] for row in rows], arrays.features[rows], arrays.domains[rows], earlier)
    for row, verdict in zip(rows, again, strict=True):
        verdicts[row] = verdict
    return verdicts


def _before_review(
    stored: StoredVerdicts | None, fit: Fit, id_: int, digest: str, label: str | None
) -> Verdict | None:
    """A reviewed item's earlier verdict, if a like fit made it.

    The new fit was told the answer, so its own verdict says nothing about its calibration on the other items.
    """
    if stored is None or not fit.judged or not _judge_alike(stored.fit, fit):
        return None
    verdict = stored.of(id_, digest, label)
    return verdict if verdict and label in fit.classes and verdict.alternative_label in fit.classes else None


def _judge_alike(one: Fit, other: Fit) -> bool:
    """A fit in format 1 names no scorers, and its default method judged otherwise."""
    same_scorers = one.scorer_weights.keys() == other.scorer_weights.keys()
    return same_scorers and (one.method, one.encoder, one.finetune) == (
        other.method,
        other.encoder,
        other.finetune,
    )


def _known_digests(library: Path) -> Known:
    with suppress(InputError, sqlite3.DatabaseError), closing(read_live(library).catalogue) as catalogue:
        return catalogue.digests()
    return {}


def _previous(library: Path) -> tuple[list[Entry], int, StoredVerdicts | None, Log]:
    """The live generation's items, its next id, its verdicts on the reviewed items, and the reviews.

    There are no items at the first fit, or if it is damaged.
    """
    with ExitStack() as stack:
        try:
            live = read_live(library)
            entries = stack.enter_context(closing(live.catalogue)).entries()
            reviewed = [entry for entry in entries if entry.id in live.reviews]
            stored = StoredVerdicts(live, Columns(live), reviewed) if reviewed else None
        except (InputError, sqlite3.DatabaseError):
            return [], 1, None, Reviews(library).read()
        catch_up(library, live)
        return entries, live.record.next_id, stored, live.matched.log
