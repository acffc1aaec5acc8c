"""A fit with `--adapt`: fit, cross-fit small networks on the beliefs, and fit again with their block.

Each network trains without one fold of the items, and scores only that fold. So no item is judged by a
network that trained on its label. Importing this loads torch.
"""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.collection import Item
from samekind.encoders import Adapted, Encoded
from samekind.encoders.adapted import ADAPTED_BLOCK, read_views
from samekind.encoders.adapted_networks import Ensemble
from samekind.encoders.cache import large_zeros
from samekind.encoders.devices import find_gpu
from samekind.library.build.carry_over import CarryOver
from samekind.library.build.fit import FitJob, Learnt, learn_space
from samekind.library.build.folds import Folds
from samekind.methods.learning import make_dataset
from samekind.methods.model import Model
from samekind.training.adapting import Trainer
from samekind.training.adapting_budget import ARCHITECTURE, FOLDS, SIZE, START, step_count
from samekind.training.memory import explaining_lack_of_memory
from samekind.training.prepared_files import Preparation, PreparedFiles
from samekind.training.schedule import as_safetensors, checkpoint_in, discard_damaged_checkpoints

_VIEWS = Preparation(partial(read_views, size=SIZE), f"views {SIZE}")
_SCORED_AT_ONCE = 64
_ENOUGH_GAIN = 0.03
"""The block is kept if it adds this much out-of-fold accuracy. With 0.01 and 0.02, search was no better."""
_ENOUGH_OF_THE_ERRORS = 0.25
"""Where little is left to gain, it is also kept if it removes this share of the errors."""
_LEAST_GAIN = 0.01
"""A smaller gain is never worth the slower queries."""


def learn_adapted(
    job: FitJob, carried: CarryOver, items: Sequence[Item], reviewed: Sequence[bool], frozen: Encoded
) -> Learnt:
    """The fit with the adapted block or, if that cannot be trained or adds little, the fit without it."""
    first = learn_space(replace(job, second_look=None), carried, items, reviewed, frozen)
    keys = [job.scan.survey.cache_key(item.path) for item in carried.items]
    _, originals, contents = np.unique(keys, return_index=True, return_inverse=True)
    folds = _folds(job, items, contents[: len(items)], first)
    if folds is None:
        job.progress.note("There are too few labels to adapt to, so the fit goes on without --adapt.")
    else:
        files = job.scan.files([carried.items[row] for row in originals.tolist()])
        job.checkpoints.mkdir(exist_ok=True)
        with closing(PreparedFiles(files, _VIEWS, job.progress, job.checkpoints)) as store:
            checkpoints = _checkpoints(job, items, reviewed, frozen, folds)
            trainer = Trainer(store, contents, first.model.beliefs, _device(job))
            with explaining_lack_of_memory("Free some, or pass --runtime onnx to use the CPU."):
                ensemble = _train(job, trainer, folds, checkpoints)
                values = _block(job, ensemble, store, contents, folds)
        adapted, content = _recorded(ensemble, len(first.model.classes), frozen.parts[0])
        second = learn_space(job, carried, items, reviewed, adapted.added_to(frozen, values))
        if is_worth_keeping(first.model, second.model):
            return replace(second, adapted=adapted, backbones=content)
        job.progress.note("The adapted networks add little to the other features, so they are not kept.")
    return learn_space(job, carried, items, reviewed, frozen) if job.second_look else first


def is_worth_keeping(without: Model, with_block: Model) -> bool:
    """Whether the adapted block has a weight and, if the fit without it can tell, predicts clearly better."""
    if with_block.block_weights[ADAPTED_BLOCK] == 0:
        return False
    if without.accuracy is None:
        return True
    if with_block.accuracy is None:  # the labels could be judged without the block, and cannot be with it
        return False
    enough = min(_ENOUGH_GAIN, _ENOUGH_OF_THE_ERRORS * (1 - without.accuracy))
    return with_block.accuracy - without.accuracy > max(enough, _LEAST_GAIN)


def _folds(job: FitJob, items: Sequence[Item], contents: Ints, first: Learnt) -> Folds | None:
    """The folds of the items to fit, or None if some network would see fewer than two classes."""
    if len(first.model.classes) < 2:
        return None
    labels, objects = [item.label for item in items], [item.object for item in items]
    samples = make_dataset(first.features[: len(items)], labels, None, objects, None, None, job.seed).samples
    classes = first.model.beliefs.argmax(axis=1)
    # An unlabelled object may be of none of the classes, so nothing trains on it.
    folds = Folds.of(samples.objects, contents, classes, samples.has_labelled_object, FOLDS, job.seed)
    return folds if all(len(np.unique(classes[rows])) > 1 for rows in folds.training_rows()) else None


def _device(job: FitJob) -> str:
    """The GPU if it encodes, and otherwise the CPU."""
    return (find_gpu().device if job.scan.encoder.runtime == "gpu" else None) or "cpu"


def _checkpoints(
    job: FitJob, items: Sequence[Item], reviewed: Sequence[bool], frozen: Encoded, folds: Folds
) -> list[Path]:
    """Each fold's checkpoint, whose name changes with the folds, and with all that decides the beliefs."""
    options = [job.method, job.settings, job.seed, job.scan.encoder.weights.key, job.scan.encoder.recipe]
    training = [START.revision, SIZE, [step_count(len(rows)) for rows in folds.training_rows()]]
    options += [job.classes, job.scan.options.title_column]
    described = [(item.label, item.domain, item.object) for item in items]
    data = [frozen.digests[: len(items)], described, list(reviewed), folds.numbers.tolist()]
    run = checkpoint_in(job.checkpoints, options, training, data)
    return [run.with_stem(f"{run.stem}-{fold}") for fold in range(folds.count)]


def _train(job: FitJob, trainer: Trainer, folds: Folds, checkpoints: Sequence[Path]) -> Ensemble:
    """A network for each fold, which has trained on the others."""
    discard_damaged_checkpoints(job.checkpoints, job.progress)
    if any(checkpoint.exists() for checkpoint in checkpoints):
        job.progress.note("Adapting goes on from its last checkpoint.")
    training_rows = folds.training_rows()
    with job.progress.task("Adapting", sum(step_count(len(rows)) for rows in training_rows)) as advance:
        return Ensemble(
            trainer.train(rows, job.seed * folds.count + fold, checkpoints[fold], advance)
            for fold, rows in enumerate(training_rows)
        )


def _block(job: FitJob, ensemble: Ensemble, store: PreparedFiles, contents: Ints, folds: Folds) -> Floats:
    """The block of each fitted item from its fold's network, and of each test item from all networks.

    Copies are scored once, since a fit knows them by their identical features.
    """
    scorers = [*(Ensemble([network]) for network in ensemble), ensemble]
    scorer_numbers = np.append(folds.numbers, np.full(len(contents) - len(folds.numbers), folds.count))
    values = large_zeros(len(contents), ensemble.block_of(store.read([0])).shape[1])
    with job.progress.task("Encoding with the adapted networks", len(contents)) as advance:
        for number, scorer in enumerate(scorers):
            rows = np.flatnonzero(scorer_numbers == number)
            _, firsts, copies = np.unique(contents[rows], return_index=True, return_inverse=True)
            for start in range(0, len(firsts), _SCORED_AT_ONCE):
                batch = rows[firsts[start : start + _SCORED_AT_ONCE]]
                values[batch] = scorer.block_of(store.read(contents[batch]))
                advance(len(batch))
            is_copy = rows != rows[firsts[copies]]
            values[rows[is_copy]] = values[rows[firsts[copies[is_copy]]]]
            advance(int(is_copy.sum()))
    return values


def _recorded(ensemble: Ensemble, classes: int, first_column: int) -> tuple[Adapted, NDArray[np.uint8]]:
    """The networks' record, and the content of their weights file."""
    content = as_safetensors(ensemble.state_dict())
    digest = hashlib.sha256(content).hexdigest()
    adapted = Adapted(START, ARCHITECTURE, SIZE, len(ensemble), classes, first_column, digest)
    return adapted, np.frombuffer(content, np.uint8)
