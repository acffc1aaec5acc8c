"""A fit with `--finetune`, which trains the backbones, perhaps in several processes. It imports torch."""

import shutil

import numpy as np

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.encoders import TunedEncoder
from samekind.library.build.fit import FitJob, Learnt, apply_reviews, carry_over, write_fit
from samekind.library.build.kept_files import check_still_kept, remove_unused
from samekind.library.build.previous_library import PreviousLibrary
from samekind.library.store.folder import sole_writer
from samekind.methods.end_to_end import Finetuner, Outcome
from samekind.methods.registry import configure
from samekind.training.schedule import discard_damaged_checkpoints


def fit_end_to_end(job: FitJob) -> None:
    """Train in every process. Only the first reads the reviews and writes the library, and the rest wait."""
    method, tuning = configure(job.method, job.settings, job.finetune)
    assert tuning is not None
    finetuner = Finetuner.of(method, job.scan.encoder.weights, tuning, job.items, job.progress)
    if finetuner.processes.rank == 0:
        _train_and_write(job, finetuner)
    else:
        _train(job, finetuner, [], [])
    finetuner.processes.from_first("written")


def _train_and_write(job: FitJob, finetuner: Finetuner) -> None:
    library = job.scan.library
    with sole_writer(library, job.progress):
        check_still_kept(job.scan)
        previous = PreviousLibrary.read(library, to_replace=True)
        carried = carry_over(job, previous, None)
        items, reviewed = apply_reviews(carried)
        discard_damaged_checkpoints(job.checkpoints, job.progress)
        outcome = _train(job, finetuner, items, reviewed)
        features = _with_test_features(job, outcome)
        if len(features) != len(carried.items):  # a test item has proved unreadable
            carried = carry_over(job, previous, None)
        write_fit(job, previous, carried, Learnt(outcome.model, features, outcome.tuned, outcome.weights))
        shutil.rmtree(job.checkpoints, ignore_errors=True)
    remove_unused(library, job.progress)


def _train(job: FitJob, finetuner: Finetuner, items: list[Item], reviewed: list[bool]) -> Outcome:
    """Train on the first process's items, which it sends to the others."""
    digests = [job.scan.survey.digests[item.path] for item in items]
    items, digests, reviewed = finetuner.processes.from_first((items, digests, reviewed))
    return finetuner.train(items, digests, reviewed, job.seed, job.checkpoints)


def _with_test_features(job: FitJob, outcome: Outcome) -> Floats:
    """The features of the fitted items, followed by the test items' under the trained backbones."""
    paths = [item.path for item in job.listed if item.held_out and item.path in job.scan.survey.digests]
    if not paths:
        return outcome.features
    encoder = TunedEncoder(job.scan.encoder.weights, outcome.tuned, outcome.weights, job.progress, None)
    survey = job.scan.survey_by(encoder, paths)
    features = encoder.encode(survey, paths).features
    for path, reason in survey.unreadable.items():
        job.scan.survey.mark_unreadable(path, reason)
    return np.concatenate([outcome.features, features]) if len(features) else outcome.features
