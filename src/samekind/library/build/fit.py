"""The steps of a fit, in the order in which `Plan.run` takes them: encode, apply reviews, learn, write."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.collection import Item
from samekind.encoders import Adapted, Encoded, Tuned, Weights
from samekind.library.build.altered_copies import encode_altered_copies
from samekind.library.build.carry_over import CarryOver
from samekind.library.build.class_titles import class_text_features
from samekind.library.build.previous_library import PreviousLibrary
from samekind.library.build.scan import SourceScan
from samekind.library.build.verdicts import fit_verdicts
from samekind.library.build.write import write_next_generation
from samekind.library.search.domains import inferred_domains, named_domains
from samekind.library.store.arrays import Arrays
from samekind.library.store.generation import Computed
from samekind.library.store.record import FitRecord
from samekind.methods.learning import learn
from samekind.methods.model import Model
from samekind.methods.second_look import Sight
from samekind.phrases import counted
from samekind.progress import Progress


@dataclass(frozen=True)
class FitJob:
    """The options of a fit, and its sources as they were read when it was planned."""

    method: str
    settings: dict[str, Any]
    seed: int
    finetune: str | None
    adapt: bool
    second_look: Weights | None
    allow_removals: bool
    classes: list[str]
    """The classes that `--classes` names, which need not be any item's label."""
    listed: list[Item] = field(repr=False)
    """Every item of the sources, readable or not, with the test items last."""
    scan: SourceScan = field(repr=False)
    progress: Progress

    @property
    def items(self) -> list[Item]:
        """The items to fit: those that have proved readable so far, without the test items."""
        return [item for item in self.scan.readable(self.listed) if not item.held_out]

    @property
    def checkpoints(self) -> Path:
        """The folder from which an interrupted training resumes. It goes once the library is written."""
        return self.scan.library / "checkpoints"


@dataclass(frozen=True)
class Learnt:
    """A fitted model, the features of all items under it, and any networks that were trained."""

    model: Model
    features: Floats
    tuned: Tuned | None = None
    backbones: NDArray[np.uint8] | None = None
    """The weights of the fine-tuned backbones or of the adapted networks, as a safetensors file."""
    adapted: Adapted | None = None


def encode(job: FitJob) -> Encoded:
    """The features of all readable items. The geometry's columns are dropped if only pictures are fitted."""
    encoded = job.scan.encoder.encode(job.scan.survey, [item.path for item in job.listed])
    if len(encoded.parts) == 1 or any(item.kind != "image" for item in job.items):
        return encoded
    features = encoded.features[:, : encoded.parts[0]].copy()
    return replace(encoded, features=features, parts=encoded.parts[:1], geometry_blocks=[])


def carry_over(job: FitJob, previous: PreviousLibrary, features: Floats | None) -> CarryOver:
    """Match the items with the previous library's ids and reviews. `features` are a frozen encoder's."""
    items = job.scan.readable(job.listed)
    if not job.allow_removals:  # files may have vanished since the plan was made
        previous.check_replaceable(job.scan, items)
    found = job.scan.found(items, previous.items)
    return CarryOver.of(job.scan, found, features, previous.items, previous.next_id, previous.log)


def apply_reviews(carried: CarryOver) -> tuple[list[Item], list[bool]]:
    """The items to fit, with their reviewed labels, and whether each has been reviewed."""
    reviews = carried.reviews()
    items = [item for item in carried.as_reviewed(reviews) if not item.held_out]
    return items, [id_ in reviews for id_ in carried.ids[: len(items)]]


def learn_space(
    job: FitJob, carried: CarryOver, items: Sequence[Item], reviewed: Sequence[bool], encoded: Encoded
) -> Learnt:
    """Run the method on a frozen encoder's features of the items to fit."""
    model = learn(
        encoded.features[: len(items)],
        [item.label for item in items],
        [item.domain for item in items],
        classes=job.classes,
        objects=[item.object for item in items],
        votes=[item.votes for item in items],
        reviewed=reviewed,
        filed_as=[item.label for item in carried.items[: len(items)]],
        kinds=[item.kind for item in items],
        parts=encoded.parts,
        blocks=encoded.blocks,
        class_words=partial(class_text_features, job.scan.encoder, items, job.scan.options.title_column),
        altered_copies=None if job.adapt else partial(encode_altered_copies, job.scan, items, job.progress),
        method=job.method,
        settings=job.settings,
        seed=job.seed,
        second_look=partial(_encode_again, job, job.second_look, items) if job.second_look else None,
        progress=job.progress,
    )
    return Learnt(model, encoded.features)


def write_fit(job: FitJob, previous: PreviousLibrary, carried: CarryOver, learnt: Learnt) -> None:
    """Embed and judge all items, write them as the next generation, and bring the reviews up to date."""
    items = carried.items
    model, features = learnt.model, learnt.features
    fit = _fit_record(job, learnt, carried)
    named = named_domains(items, fit.kinds, job.progress)
    domains = inferred_domains(items, features, named, fit.kinds, model.space)
    arrays = Arrays(features, domains, model.space.embed(features, domains))
    reviews = carried.reviews()  # again, since people may have gone on reviewing during the fit
    verdicts = fit_verdicts(model, fit, items, arrays, [id_ in reviews for id_ in carried.ids])
    for row, (id_, item) in enumerate(zip(carried.ids, items, strict=True)):
        if id_ in reviews and not item.held_out:
            earlier = previous.before_review(fit, id_, carried.digests[row], item.label)
            verdicts[row] = earlier or verdicts[row]
    computed = Computed(fit, model.space, model.noise, learnt.backbones, arrays, verdicts)
    write_next_generation(carried, reviews, computed, job.progress)
    carried.finish(job.progress)


def _encode_again(
    job: FitJob, weights: Weights, items: Sequence[Item], rows: Ints, classes: list[str]
) -> Sight:
    """The second encoder's features of these rows, and of the class names."""
    encoder = job.scan.encoder.with_weights(replace(weights, extras=()))  # the first fit has had those
    paths = [items[row].path for row in rows]
    job.progress.note(f"A second look at {counted(len(paths), 'file')}, by {weights.name}.")
    survey = job.scan.survey_by(encoder, paths)
    encoded = encoder.encode(survey, paths)
    readable = rows[[path in survey.digests for path in paths]]
    words = class_text_features(encoder, items, job.scan.options.title_column, classes)
    return Sight(readable, encoded.features, encoded.parts, words)


def _fit_record(job: FitJob, learnt: Learnt, carried: CarryOver) -> FitRecord:
    model, kinds = learnt.model, {item.domain: item.kind for item in carried.items}
    return FitRecord(
        encoder=job.scan.encoder.weights,
        recipe=job.scan.encoder.recipe,
        method=job.method,
        settings=job.settings,
        seed=job.seed,
        kinds={domain: kinds[domain] for domain in model.domains},
        classes=model.classes,
        stated_classes=job.classes,
        judged=model.estimated_noise is not None,
        caveat=model.caveat,
        finetune=job.finetune,
        tuned=learnt.tuned,
        adapt=job.adapt,
        adapted=learnt.adapted,
        second_look=job.second_look,
        calibration_spread=model.calibration_spread,
        scorer_weights=model.scorer_weights,
        block_weights=model.block_weights,
        accuracy=model.accuracy,
        indistinguishable=model.indistinguishable,
        next_id=carried.next_id,
    )
