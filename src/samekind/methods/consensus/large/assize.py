"""Rounds of judging, with the panel fitted on a sample of the objects whose labels the judges never hear."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from samekind.arrays import Floats, Ints, blocks, normalised, softmax
from samekind.methods.consensus.hearing import HUMILITY, shows_skill
from samekind.methods.consensus.judges import FIRST_WEIGHTS
from samekind.methods.consensus.large.confusions import Confusions
from samekind.methods.consensus.large.seats import Seat
from samekind.methods.consensus.mistakes import clarity, leaders
from samekind.methods.consensus.panel import LabelLikelihood, Panel, label_table
from samekind.methods.consensus.votes import Votes
from samekind.methods.spaces import KernelClassifier

ROUNDS = 6
_FINE_ROUNDS, _ROUGH_LANDMARKS = 2, 256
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
    assize = _Assize(seats, votes, random)
    for left in reversed(range(ROUNDS)):
        if left in (ROUNDS - 1, _FINE_ROUNDS - 1):
            for seat in seats:
                seat.take_landmarks(min(landmarks, _ROUGH_LANDMARKS) if left >= _FINE_ROUNDS else landmarks)
        assize.hold_round(left)
        advance(1)
        if left == 1 and not assize.shows_skill():
            return Outcome(assize.standing_labels(), None)
    for seat in seats:
        seat.teach(assize.lesson)
    return Outcome(assize.verdicts(), tuple(seat.classifier(assize.weights) for seat in seats))


class _Assize:
    def __init__(self, seats: Sequence[Seat], votes: Votes, random: np.random.Generator) -> None:
        self._seats, self._votes = seats, votes
        labelled = np.unique(votes.objects)
        count = min(_SAMPLED_OBJECTS, int(_LARGEST_SAMPLED_SHARE * len(labelled)) + 1)
        self._sample = np.sort(random.choice(labelled, count, replace=False))
        self._sampled_votes = votes.of(self._sample)
        self._is_heard = np.ones((votes.object_count, 1), dtype=bool)
        self._is_heard[self._sample] = False
        self.lesson = np.zeros((votes.object_count, votes.class_count), dtype=np.float32)
        self.lesson[votes.objects, votes.labels] = (
            votes.weights / np.bincount(votes.objects, votes.weights)[votes.objects]
        )
        self.lesson[self._sample] = 0
        self.weights = FIRST_WEIGHTS
        self._panel: Panel | None = None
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

    def hold_round(self, left: int) -> None:
        """The last but one lets the judges hear the sample too, and so is the last to weigh them."""
        self._teach()
        self._confusions.settle(np.mean([seat.closeness() for seat in self._seats], axis=0))
        if left:
            self._panel = self._weighed(lure=None)
        assert self._panel is not None
        if left == 1:
            self._tempted = self._weighed(lure=self._panel.looks)
        panel, counted = self._panel if left else self._tempted, Confusions(self._votes)
        self.weights, factor = panel.weights, panel.factor
        clear = clarity(
            self._classes, self._leads
        )  # the last round's, since it takes all objects to rank one
        for objects, own in self._blocks():
            logits, floor = np.tensordot(self.weights, self._scores(objects), axes=1), self._floor(objects)
            looks = softmax(logits) + floor
            log_lure = np.log(looks[own.objects]) if panel.temptation else np.zeros_like(looks[:1])
            table = label_table(own, self._confusions.mistakes(own), log_lure, factor, panel.temptation)[0]
            testimony = own.per_object(np.log(table + 1e-30))
            beliefs = softmax(np.log(looks) + testimony)
            counted.count(own, beliefs, clear[objects])
            self._classes[objects], self._leads[objects] = leaders(looks)
            if left:
                heard = testimony if left == 1 else testimony * self._is_heard[objects]
                beliefs = softmax(np.log(softmax(HUMILITY * logits) + floor) + heard)
            self.lesson[objects] = beliefs
        self._confusions = counted

    def _weighed(self, lure: Floats | None) -> Panel:
        scores, floor, votes = self._scores(self._sample), self._floor(self._sample), self._sampled_votes
        sighted = np.max([seat.sighted for seat in self._seats], axis=0)
        likelihood = LabelLikelihood(scores, sighted, floor, votes, self._confusions.mistakes(votes), lure)
        return likelihood.maximise(self.weights)

    def shows_skill(self) -> bool:
        assert self._panel is not None
        return shows_skill(self._panel, self._sampled_votes)

    def verdicts(self) -> Floats:
        rarity = min(self._sizes.mean(), _RARE) / np.maximum(self._sizes, 1)
        mercy = np.where(self._sizes < 1, 1, np.clip(rarity**_MERCY, 1, _MOST_MERCY)).astype(np.float32)
        self.lesson[self._votes.objects, self._votes.labels] *= mercy[self._votes.labels]
        self.lesson /= self.lesson.sum(axis=1, keepdims=True)
        return self.lesson

    def standing_labels(self) -> Floats:
        """The looks only break ties, and suggest a class where there is no label."""
        for objects, own in self._blocks():
            self.lesson[objects] = normalised(
                own.per_object(own.given) + self.lesson[objects] / np.float32(100)
            )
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
        """A class with few other examples may look like anything."""
        others = np.maximum(self._sizes - self.lesson[objects], 0)
        return np.asarray(1 / (len(self.lesson) * (1 + others) ** 2))
