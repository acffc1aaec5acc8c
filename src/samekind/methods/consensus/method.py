"""Judges, a model of the mistakes and the beliefs, each refined from the others in turn."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Ints, unit
from samekind.errors import InputError
from samekind.methods.consensus.hearing import FOLDS, Hearing
from samekind.methods.consensus.judges import Judges, principal_projection
from samekind.methods.consensus.mistakes import clearly_better
from samekind.methods.consensus.shots import join_shots
from samekind.methods.consensus.votes import Votes
from samekind.methods.method import Learned
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, Space
from samekind.progress import SILENT, Progress

BLIND = 0
_ROUGH_LANDMARKS = 256
_MOST_LANDMARKS = 16_384
_ROUGH_ROUNDS, _FINE_ROUNDS = 3, 4


@dataclass(frozen=True)
class Consensus:
    landmarks: int = 2048
    """The items that the kernel compares with. Memory is 4 bytes per item and landmark."""
    class_names: bool = True
    """Let the encoder's reading of the class names earn a say."""
    join_shots: bool = True
    """Count near-identical pictures under one label as one object."""

    def __post_init__(self) -> None:
        if not 1 <= self.landmarks <= _MOST_LANDMARKS:
            raise InputError(f"The setting landmarks is {self.landmarks}. It must be 1 to {_MOST_LANDMARKS}.")

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        random = np.random.default_rng(seed)
        with progress.task("Judging labels", _ROUGH_ROUNDS + _FINE_ROUNDS + 3) as advance:
            centred = Centring.fit(samples).apply(samples.features, samples.domains)
            projection = principal_projection(centred)
            if self.join_shots:
                objects = join_shots(samples, unit(centred @ projection), random)
            else:
                objects = np.unique(samples.objects, return_inverse=True)[1]
            votes = Votes.count(samples, objects)
            landmarks = _landmark_order(samples, random)[: self.landmarks]
            words = samples.class_words if self.class_names else None
            if words is None:
                words = np.zeros((samples.class_count, centred.shape[1]), dtype=np.float32)
            advance(1)

            # A cheap kernel is enough to tell which kind of mistake the labels hold.
            judges = Judges(centred, projection, objects, landmarks[:_ROUGH_LANDMARKS], words)
            folds = _folds(votes, random)
            scattered, systematic = (Hearing(votes, judges, folds, kind) for kind in (False, True))
            for _ in range(_ROUGH_ROUNDS):
                scattered.hold_round()
                systematic.hold_round()
                advance(1)
            is_systematic = clearly_better(systematic.panel.log_evidence, scattered.panel.log_evidence)

            centring = Centring.fit(samples, (systematic if is_systematic else scattered).beliefs[objects])
            centred = centring.apply(samples.features, samples.domains)
            judges = Judges(centred, projection, objects, landmarks, words)
            advance(1)
            # Starting again from the labels, so that the cheap kernel's errors are not inherited.
            hearing = Hearing(votes, judges, folds, is_systematic)
            for rounds_left in reversed(range(_FINE_ROUNDS)):
                # Only at the end: judges taught by these bolder beliefs would grow bolder in turn.
                hearing.hold_round(tempted=rounds_left == 0)
                advance(1)

            beliefs = np.where(
                samples.reviewed[:, None],
                samples.one_hot(),
                (hearing.panel if BLIND else hearing).beliefs[objects],
            )
            classifier = judges.classifier(hearing.panel.weights, hearing.beliefs)
            space = Space.fit(samples, beliefs, centring, classifier, "blend")
            advance(1)
        return Learned(space, beliefs)


def _folds(votes: Votes, random: np.random.Generator) -> Ints:
    """Deal the objects out label by label, so that no fold takes all of a small class."""
    labels = np.full(votes.object_count, -1)
    labels[votes.objects] = votes.labels
    return np.argsort(np.lexsort((random.random(len(labels)), labels))) % FOLDS


def _landmark_order(samples: Samples, random: np.random.Generator) -> Ints:
    """All items at random, those with a rare label tending to come early."""
    _, labels, counts = np.unique(samples.labels, return_inverse=True, return_counts=True)
    return np.argsort(random.exponential(size=len(samples)) * np.sqrt(counts[labels]))
