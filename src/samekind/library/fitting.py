"""From sources to a library, in two steps: a plan that can be shown, then the long work."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.collection import Item, Skipped
from samekind.encoders import Encoded, Encoder, Runtime, Tuned, TunedEncoder, Weights, find_weights
from samekind.errors import InputError
from samekind.library.arrays import Arrays
from samekind.library.domains import inferred_domains, named_domains
from samekind.library.generation import write_generation
from samekind.library.intake import Intake, check_item_limits
from samekind.library.judging import fit_verdicts
from samekind.library.library import Library
from samekind.library.predecessor import Predecessor
from samekind.library.record import Fit
from samekind.library.reviews import Review
from samekind.library.sources import PathLike, Reading, Source, Sources, source_paths
from samekind.library.storage import check_writable, new_generation, sole_writer
from samekind.library.succession import Succession
from samekind.methods.capabilities import check_views
from samekind.methods.learning import Model, learn
from samekind.methods.registry import DEFAULT_METHOD, all_settings, configure, starting_weights
from samekind.methods.second_look import Sight
from samekind.methods.tuning import Depth
from samekind.phrases import counted, some_of
from samekind.progress import SILENT, Progress

_CHECKPOINTS = "checkpoints"

Labels = list[str | None]


@dataclass(frozen=True)
class _Lesson:
    model: Model
    features: Floats
    tuned: Tuned | None = None
    backbones: NDArray[np.uint8] | None = None


_Learn = Callable[[list[Item], list[bool], Labels], _Lesson]
"""Given the items to fit as reviewed, which of them are, and their labels as filed."""


@dataclass(frozen=True)
class Plan:
    """A fit whose input has been read and checked. Nothing has been encoded or written yet."""

    method: str
    settings: dict[str, Any]
    seed: int
    finetune: str | None
    second_look: Weights | None
    _listed: list[Item]
    """The test items come last."""
    _allow_removals: bool
    _intake: Intake
    _progress: Progress

    @property
    def items(self) -> list[Item]:
        """Those to fit."""
        return [item for item in self._intake.readable(self._listed) if not item.held_out]

    @property
    def held_out(self) -> int:
        """The number of test items, which are judged and not fitted."""
        return sum(item.held_out and item.path in self._intake.survey.digests for item in self._listed)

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
        survey, library = self._intake.survey, self._intake.library
        unreadable = len(survey.unreadable)
        if self.second_look:
            self.second_look.fetch()  # better to fail now than after the first fit
        if self.finetune is None:
            encoded = self._encode()
            self._write(partial(self._learn, encoded), encoded.features)
        else:
            self._run_end_to_end()
        if lost := [f"{path}: {reason}" for path, reason in survey.unreadable.items()][unreadable:]:
            self._progress.note(
                f"Skipped during the fit: {counted(len(lost), 'file')} ({some_of(lost, 3, separator='; ')})."
            )
        return Library(library, self._progress)

    def _write(self, learn_from: _Learn, features: Floats | None) -> None:
        """`features` are a frozen encoder's, of all readable items."""
        intake, library = self._intake, self._intake.library
        with sole_writer(library, self._progress):
            previous = Predecessor.of(library, is_replaced=True)
            succession = self._succession(previous, features)
            lesson = _taught(learn_from, succession)
            if features is None:
                features = self._with_trained_test_features(lesson)
                if len(features) != len(succession.items):  # a test item has proved unreadable
                    succession = self._succession(previous, None)
            items, ids, reviews = succession.items, succession.ids, succession.reviews()
            fit, model = self._fit(lesson, items), lesson.model
            named = named_domains(items, fit.kinds, self._progress)
            domains = inferred_domains(items, features, named, fit.kinds, model.space)
            arrays = Arrays(features, domains, model.space.embed(features, domains))
            verdicts = fit_verdicts(model, fit, items, arrays, [id_ in reviews for id_ in ids])
            for row, item in enumerate(items):
                if ids[row] in reviews and not item.held_out:
                    digest = intake.survey.digests[item.path]
                    verdicts[row] = previous.before_review(fit, ids[row], digest, item.label) or verdicts[row]
            draft = intake.draft(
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

    def _succession(self, previous: Predecessor, features: Floats | None) -> Succession:
        """Files may have vanished since the plan was made, so the removals are checked again."""
        intake, items = self._intake, self._intake.readable(self._listed)
        if not self._allow_removals:
            previous.check_replaceable(intake, items)
        return Succession.of(intake, items, features, previous.entries, previous.next_id, previous.log)

    def _encode(self) -> Encoded:
        """All readable items, in the columns that the fitted ones have."""
        encoded = self._intake.encoder.encode(self._intake.survey, [item.path for item in self._listed])
        if len(encoded.parts) == 1 or any(item.kind != "image" for item in self.items):
            return encoded
        return Encoded(encoded.digests, encoded.features[:, : encoded.parts[0]].copy(), encoded.parts[:1])

    def _with_trained_test_features(self, lesson: _Lesson) -> Floats:
        """The lesson's features, and then the test items' by the backbones that it trained."""
        first = self._intake.survey
        paths = [item.path for item in self._listed if item.held_out and item.path in first.digests]
        if not paths:
            return lesson.features
        assert lesson.tuned is not None
        assert lesson.backbones is not None
        encoder = TunedEncoder(
            self._intake.encoder.weights, lesson.tuned, lesson.backbones, self._progress, None
        )
        survey = encoder.survey(paths, {(path, first.stamps[path]): first.digests[path] for path in paths})
        features = encoder.encode(survey, paths).features
        for path, reason in survey.unreadable.items():
            first.give_up(path, reason)
        return np.concatenate([lesson.features, features]) if len(features) else lesson.features

    def _learn(self, encoded: Encoded, items: list[Item], reviewed: list[bool], filed_as: Labels) -> _Lesson:
        features = encoded.features[: len(items)]
        model = learn(
            features,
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
        return _Lesson(model, features)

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
        from samekind.methods.end_to_end import Finetuner
        from samekind.training.course import discard_damaged_checkpoints

        method, tuning = configure(self.method, self.settings, self.finetune)
        assert tuning is not None
        finetuner = Finetuner.of(method, self._intake.encoder.weights, tuning, self.items, self._progress)

        def train(items: list[Item], reviewed: list[bool], _: Labels) -> _Lesson:
            digests = [self._intake.survey.digests[item.path] for item in items]
            if finetuner.processes.rank == 0:
                discard_damaged_checkpoints(self._intake.library / _CHECKPOINTS, self._progress)
            items, digests, reviewed = finetuner.processes.from_first((items, digests, reviewed))
            outcome = finetuner.train(
                items, digests, reviewed, self.seed, self._intake.library / _CHECKPOINTS
            )
            return _Lesson(outcome.model, outcome.features, outcome.tuned, outcome.weights)

        if finetuner.processes.rank == 0:
            self._write(train, None)
        else:
            train([], [], [])
        finetuner.processes.from_first("written")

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
    allow_removals: bool = False,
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
    previous = Predecessor.of(home)  # damaged reviews are better found before the long work
    reading = Reading(layout, dict(columns) if columns else None, pair_by_stem, split)
    as_found = [Source.at(path) for path in paths]
    collection = reading.collection(paths, progress)
    items = reading.library_items(collection)
    check_item_limits(items, seed)
    weights = starting_weights(encoder, method, finetune)
    chosen = Encoder(weights, progress, "torch" if finetune else runtime, scheduler)
    second = find_weights(second_look) if isinstance(second_look, str) else second_look
    survey = chosen.survey([item.path for item in items], previous.digests)
    intake = Intake(home, as_found, reading, collection, chosen, survey)
    made = Plan(
        method,
        all_settings(*configured),
        int(seed),
        finetune,
        second,
        items,
        allow_removals,
        intake,
        progress,
    )
    if not allow_removals:
        previous.check_replaceable(intake, intake.readable(items))
    previous.note_dropped_sources(as_found, progress)
    readable = made.items
    check_views(configured[0], [item.domain for item in readable], [item.object for item in readable])
    return made


def fit(sources: Sources, library: PathLike, **options: Any) -> Library:
    """Fit a library from folders and manifests. The options are those of `plan`."""
    return plan(sources, library, **options).run()


def _as_reviewed(item: Item, review: Review | None) -> Item:
    if review is None:
        return item
    return replace(item, label=review.label, object=None if review.action == "aside" else item.object)


def _taught(learn_from: _Learn, succession: Succession) -> _Lesson:
    """What is learnt from the items as reviewed, without the test items."""
    reviews = succession.reviews()
    items = [item for item in succession.items if not item.held_out]
    decided = [reviews.get(id_) for id_ in succession.ids[: len(items)]]
    reviewed = [review is not None for review in decided]
    return learn_from(list(map(_as_reviewed, items, decided)), reviewed, [item.label for item in items])
