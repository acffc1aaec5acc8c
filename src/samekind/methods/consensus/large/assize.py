"""Rounds of judging, with the panel fitted on a sample of the objects whose labels the judges never hear."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints, blocks, softmax
from samekind.methods.consensus.hearing import (
    HUMILITY,
    ROUGH_LANDMARKS,
    least_chances,
    shows_skill,
    standing_labels,
)
from samekind.methods.consensus.judges import FIRST_WEIGHTS
from samekind.methods.consensus.large.confusions import Confusions
from samekind.methods.consensus.large.seats import Seat
from samekind.methods.consensus.mistakes import clarity, leaders
from samekind.methods.consensus.panel import LabelLikelihood, Panel, label_table
from samekind.methods.consensus.votes import Votes
from samekind.methods.spaces import KernelClassifier
from samekind.methods.statistics import clearly_better

_ROUGH_ROUNDS, _FINE_ROUNDS = 2, 2
"""With more, rare classes eat into large ones. Where most labels are wrong, the rough ones are doubled."""

ROUNDS = _FINE_ROUNDS + 3
_SAMPLED_OBJECTS, _LARGEST_SAMPLED_SHARE = 3_000, 0.1
_FIRST_IMPRESSION = np.array([0, 2, 0, 1], dtype=np.float32)
"""By prototypes and sizes, so that a large class takes back the members that it lost to rare labels."""

_RARE, _MERCY, _MOST_MERCY = 100, 1.5, 25
"""In the verdict, the label of a class that is n times smaller than `_RARE` counts n^`_MERCY` times as much.
Its few right items are all that there is of the class, and would go with one hasty review."""

_CELLS_AT_ONCE = 16
"""A block's temporaries are kept small enough to stay in the processor's cache."""


class Outcome(NamedTuple):
    beliefs: Floats
    """(objects, classes)."""
    classifiers: tuple[KernelClassifier, ...] | None
    """None if the judges show no skill, and the labels stand."""


def hold_assize(
    seats: Sequence[Seat],
    votes: Votes,
    landmarks: int,
    random: np.random.Generator,
    advance: Callable[[int], None],
) -> Outcome:
    labelled = np.unique(votes.objects)
    count = min(_SAMPLED_OBJECTS, int(_LARGEST_SAMPLED_SHARE * len(labelled)) + 1)
    sample = np.sort(random.choice(labelled, count, replace=False))
    for seat in seats:
        seat.take_landmarks(min(landmarks, ROUGH_LANDMARKS))

    def rough(systematic: bool) -> _Assize:
        assize = _Assize(seats, votes, sample, systematic)
        for done in range(2 * _ROUGH_ROUNDS):
            if done == _ROUGH_ROUNDS and not assize.doubts_most_labels():
                break
            assize.hold_round()
        return assize

    # One after the other, even if that means running the first again, so that one lesson is held at a time.
    by_patterns = rough(systematic=True).panel.log_evidence
    advance(1)
    if clearly_better(by_patterns, (assize := rough(systematic=False)).panel.log_evidence):
        del assize
        assize = rough(systematic=True)
    advance(1)
    assize.take_landmarks(landmarks, random)
    for left in reversed(range(_FINE_ROUNDS)):
        assize.hold_round(lifts_blindfold=not left)
        advance(1)
    if not assize.shows_skill():
        return Outcome(assize.standing_labels(), None)
    assize.conclude()
    advance(1)
    classifiers = tuple(seat.classifier(assize.panel.weights, assize.lesson) for seat in seats)
    return Outcome(assize.verdicts(), classifiers)


class _Assize:
    def __init__(self, seats: Sequence[Seat], votes: Votes, sample: Ints, systematic: bool) -> None:
        self._seats, self._votes, self._sample, self._systematic = seats, votes, sample, systematic
        self._sampled_votes = votes.of(self._sample)
        self._is_heard = np.ones((votes.object_count, 1), dtype=bool)
        self._is_heard[self._sample] = False
        self.lesson = np.zeros((votes.object_count, votes.class_count), dtype=np.float32)
        self.lesson[votes.objects, votes.labels] = (
            votes.weights / np.bincount(votes.objects, votes.weights)[votes.objects]
        )
        self.lesson[self._sample] = 0
        self._weights = FIRST_WEIGHTS
        self.panel: Panel
        self._tempted: Panel
        # As in a hearing, begin by blaming the labels for every disagreement with the looks.
        self._teach()
        self._confusions = Confusions(votes)
        self._classes, self._leads = (
            np.empty(len(self.lesson), np.int64),
            np.empty(len(self.lesson), np.float32),
        )
        for objects, own in self._blocks():
            looks = softmax(np.tensordot(_FIRST_IMPRESSION, self._scores(objects), axes=1))
            self._confusions.count(own, looks, looks.max(axis=1) ** 2)
            self._classes[objects], self._leads[objects] = leaders(looks)

    def hold_round(self, lifts_blindfold: bool = False) -> None:
        """Once the judges have heard the sample's labels too, they cannot be weighed on it again."""
        self._weigh(tempted=lifts_blindfold)
        # The last round's, since it takes all objects to rank one.
        counted, clear = Confusions(self._votes), clarity(self._classes, self._leads)
        for objects, own in self._blocks():
            logits, floor, looks, testimony = self._judged(objects, own, self.panel)
            counted.count(own, softmax(np.log(looks) + testimony), clear[objects])
            self._classes[objects], self._leads[objects] = leaders(looks)
            heard = testimony * (self._is_heard[objects] | lifts_blindfold)
            self.lesson[objects] = softmax(np.log(softmax(HUMILITY * logits) + floor) + heard)
        self._confusions = counted
        self._teach()

    def conclude(self) -> None:
        """The lesson becomes the final beliefs, and the judges learn those."""
        self._settle()
        self.panel = self._tempted
        for objects, own in self._blocks():
            *_, looks, testimony = self._judged(objects, own, self.panel)
            self.lesson[objects] = softmax(np.log(looks) + testimony)
        self._teach()

    def take_landmarks(self, count: int, random: np.random.Generator) -> None:
        """Objects between classes, or of a rare one, are the likelier to be taken."""
        doubts, sizes = -self._leads / (1 - self._leads), np.bincount(self._classes)[self._classes]
        needs = (doubts + doubts.mean() / 10 + 1e-3) / np.sqrt(sizes)
        order = np.argsort(random.exponential(size=len(needs)) / needs)
        for seat in self._seats:
            seat.take_landmarks(count, order)
        self._teach()

    def doubts_most_labels(self) -> bool:
        votes = self._sampled_votes
        return bool(self.panel.beliefs[votes.objects, votes.labels].mean() < 0.5)

    def shows_skill(self) -> bool:
        return shows_skill(self.panel, self._sampled_votes)

    def _judged(self, objects: Ints, own: Votes, panel: Panel) -> tuple[Floats, Floats, Floats, Floats]:
        """Their logits, floor, looks and testimony."""
        logits = np.tensordot(panel.weights, self._scores(objects), axes=1)
        looks = softmax(logits) + (floor := self._floor(objects))
        log_lure = np.log(looks[own.objects]) if panel.temptation else np.zeros_like(looks[:1])
        table = label_table(own, self._confusions.mistakes(own), log_lure, panel.factor, panel.temptation)[0]
        return logits, floor, looks, own.per_object(np.log(table + 1e-30))

    def _settle(self) -> None:
        closeness = np.mean([seat.closeness() for seat in self._seats], axis=0)
        self._confusions.settle(closeness if self._systematic else None)

    def _weigh(self, tempted: bool) -> None:
        self._settle()
        scores, floor, votes = self._scores(self._sample), self._floor(self._sample), self._sampled_votes
        sighted = np.max([seat.sighted for seat in self._seats], axis=0)
        likelihood = partial(LabelLikelihood, scores, sighted, floor, votes, self._confusions.mistakes(votes))
        self.panel = likelihood(None).maximise(self._weights)
        self._weights = self.panel.weights
        if tempted:
            self._tempted = likelihood(self.panel.looks).maximise(self._weights)

    def verdicts(self) -> Floats:
        rarity = min(self._sizes.mean(), _RARE) / np.maximum(self._sizes, 1)
        mercy = np.where(self._sizes < 1, 1, np.clip(rarity**_MERCY, 1, _MOST_MERCY)).astype(np.float32)
        self.lesson[self._votes.objects, self._votes.labels] *= mercy[self._votes.labels]
        self.lesson /= self.lesson.sum(axis=1, keepdims=True)
        return self.lesson

    def standing_labels(self) -> Floats:
        for objects, own in self._blocks():
            self.lesson[objects] = standing_labels(own, self.lesson[objects])
        return self.lesson

    def _teach(self) -> None:
        self._sizes = self.lesson.sum(axis=0, dtype=np.float64).astype(np.float32)
        for seat in self._seats:
            seat.teach(self.lesson)

    def _blocks(self) -> Iterator[tuple[Ints, Votes]]:
        for block in blocks(len(self.lesson), max(_CELLS_AT_ONCE * self._votes.class_count, 2048)):
            yield (objects := np.arange(block.start, block.stop)), self._votes.of(objects)

    def _scores(self, objects: Ints) -> Floats:
        lesson = self.lesson[objects]
        scores = np.zeros((len(FIRST_WEIGHTS), *lesson.shape), dtype=np.float32)
        for seat in self._seats:
            seat.add_scores(scores, objects, lesson)
        return scores

    def _floor(self, objects: Ints) -> Floats:
        return least_chances(np.maximum(self._sizes - self.lesson[objects], 0), len(self.lesson))
