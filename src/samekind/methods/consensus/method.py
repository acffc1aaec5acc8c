"""The default method's settings, and its steps in order."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.errors import InputError
from samekind.methods.consensus.bench import Bench
from samekind.methods.consensus.dockets import draw_dockets
from samekind.methods.consensus.hearing import (
    ROUGH_LANDMARKS,
    Hearing,
    deal_folds,
    shows_skill,
    standing_labels,
)
from samekind.methods.consensus.large.assize import ROUNDS, hold_assize
from samekind.methods.consensus.large.few_labels import fit_on_some
from samekind.methods.consensus.large.seats import Seat
from samekind.methods.consensus.shots import join_shots
from samekind.methods.consensus.votes import Votes
from samekind.methods.method import Learned
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, Space
from samekind.methods.statistics import clearly_better
from samekind.progress import SILENT, Progress

_COMPONENTS, _MOST_COMPONENTS = 256, 384
"""More blur the kernel, but many classes need them."""

_MOST_LANDMARKS = 16_384
_ROUGH_ROUNDS, _FINE_ROUNDS = 3, 3
_MOST_HEARD, _MOST_HEARD_CELLS = 30_000, 2_500_000
"""Items, and items times classes. Past either, a fit works in blocks."""

_FEW_LABELLED_OBJECTS = 1_000


@dataclass(frozen=True)
class Consensus:
    landmarks: int = 2048
    """The items that the kernel compares with. Memory is 4 bytes per item and landmark."""
    class_names: bool = True
    """Let the encoder's reading of the class names earn a say."""
    join_shots: bool = True
    """Count a few very similar items under one label as one object."""

    def __post_init__(self) -> None:
        if not 1 <= self.landmarks <= _MOST_LANDMARKS:
            raise InputError(f"The setting landmarks is {self.landmarks}. It must be 1 to {_MOST_LANDMARKS}.")

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        random, most = np.random.default_rng(seed), min(_MOST_HEARD, _MOST_HEARD_CELLS // samples.class_count)
        if len(samples) <= most:
            return self._fit_whole(samples, random, progress)
        if len(np.unique(samples.objects[samples.labelled])) < max(_FEW_LABELLED_OBJECTS, most // 2):
            return fit_on_some(
                samples, most // 2, lambda some: self._fit_whole(some, random, progress), random
            )
        return self._fit_in_blocks(samples, random, progress)

    def _fit_in_blocks(self, samples: Samples, random: np.random.Generator, progress: Progress) -> Learned:
        with progress.task("Judging labels", ROUNDS + 3) as advance:
            # So many labels hardly need their reviews to centre them, and shots stay together as filed.
            centring, objects = Centring.fit(filed := samples.as_filed()), samples.objects
            centred = centring.apply(samples.features, samples.domains)
            if self.join_shots:
                objects = join_shots(filed, objects, centred, random)
            order = _landmark_order(filed, random)
            words = samples.class_words if self.class_names else None
            components = min(max(_COMPONENTS, 4 * samples.class_count), _MOST_COMPONENTS)
            dockets = draw_dockets(samples, objects, centred, order, self.landmarks, components)
            seats = [Seat(docket, centred, objects, order, words) for docket in dockets]
            del centred
            advance(2)
            beliefs, classifier = hold_assize(
                seats, Votes.count(samples, objects), self.landmarks, random, advance
            )
            del seats
            beliefs = beliefs[objects]  # in two steps, so that no three such tables are held at once
            beliefs = samples.with_reviews(beliefs)
            space = Space.fit(samples, beliefs, centring, classifier, "blend" if classifier else "centred")
            return Learned(space, beliefs, judged=classifier is not None)

    def _fit_whole(self, samples: Samples, random: np.random.Generator, progress: Progress) -> Learned:
        with progress.task("Judging labels", _ROUGH_ROUNDS + 2 * _FINE_ROUNDS + 6) as advance:
            by_labels = Centring.fit(samples)
            centred = by_labels.apply(samples.features, samples.domains)
            # Shots that were misfiled together stay together, so a review of one speaks for all. And with the
            # same folds and landmarks, a refit after reviews differs by what they say, and less by chance.
            filed, objects = samples.as_filed(), samples.objects
            if self.join_shots:
                as_filed = (
                    centred if filed is samples else Centring.fit(filed).apply(filed.features, filed.domains)
                )
                objects = join_shots(filed, objects, as_filed, random)
            votes = Votes.count(samples, objects)
            folds = deal_folds(Votes.count(filed, objects), random)
            order = _landmark_order(filed, random)
            dockets = draw_dockets(samples, objects, centred, order, self.landmarks, _COMPONENTS)
            words = samples.class_words if self.class_names else None
            advance(1)

            # A cheap kernel is enough to tell which kind of mistake the labels hold.
            judges = Bench(dockets, centred, objects, order, min(self.landmarks, ROUGH_LANDMARKS), words)
            scattered, systematic = (Hearing(votes, judges, folds, kind) for kind in (False, True))
            for _ in range(_ROUGH_ROUNDS):
                scattered.hold_round()
                systematic.hold_round()
                advance(1)
            is_systematic = clearly_better(systematic.panel.log_evidence, scattered.panel.log_evidence)
            rough = systematic if is_systematic else scattered
            centring = Centring.fit(samples, rough.beliefs()[objects])
            # Like support vectors, the items between classes are those that a kernel needs.
            doubts = 1 - rough.panel.looks.max(axis=1)[objects]
            order = _landmark_order(filed, random, doubts.clip(0) + doubts.mean() / 10 + 1e-3)
            del scattered, systematic, rough

            # Start again from the labels, so that the cheap kernel's errors are not inherited.
            centred = centring.apply(samples.features, samples.domains)
            judges = Bench(dockets, centred, objects, order, self.landmarks, words)
            hearing = Hearing(votes, judges, folds, is_systematic)
            advance(3)
            verdicts = []
            for _ in range(_FINE_ROUNDS):
                hearing.hold_round()
                verdicts.append(hearing.beliefs())
                advance(2)
            if not shows_skill(hearing.panel, votes):
                beliefs = samples.with_reviews(standing_labels(votes, hearing.panel.looks)[objects])
                space = Space.fit(samples, beliefs, by_labels, None, "centred")
                return Learned(space, beliefs, judged=False)
            # Only at the end: judges taught by these bolder beliefs would grow bolder in turn.
            hearing.hold_round(tempted=True)
            advance(2)
            verdicts.append(hearing.beliefs())
            # Where the rounds disagree, the classifier had better stay in doubt.
            classifier = judges.classifiers(hearing.panel.weights, np.mean(verdicts, axis=0))
            beliefs = samples.with_reviews(verdicts[-1][objects])
            return Learned(Space.fit(samples, beliefs, centring, classifier, "blend"), beliefs)


def _landmark_order(samples: Samples, random: np.random.Generator, needs: Floats | float = 1.0) -> Ints:
    """All items at random, those with a rare label or a great need tending to come early."""
    _, labels, counts = np.unique(samples.labels, return_inverse=True, return_counts=True)
    return np.argsort(random.exponential(size=len(samples)) * np.sqrt(counts[labels]) / needs)
