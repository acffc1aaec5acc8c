"""Rounds of judging under one account of the mistakes."""

import numpy as np

from samekind.arrays import Floats, Ints, normalised, softmax
from samekind.methods.consensus.bench import Bench
from samekind.methods.consensus.judges import FIRST_WEIGHTS, sizes_without_self
from samekind.methods.consensus.leanings import fit_leanings
from samekind.methods.consensus.mistakes import scattered_mistakes, systematic_mistakes
from samekind.methods.consensus.panel import LabelLikelihood, Panel
from samekind.methods.consensus.votes import Votes
from samekind.methods.statistics import averaging

FOLDS = 5

ROUGH_LANDMARKS = 256

HUMILITY = 0.6
"""Softens the judges in what they are taught, so that enough labels can still overturn a first impression."""

_LEAST_SKILL = 5.0
"""In nats over all labels. A handful of labels cannot show so much, and need a tenth of a nat each."""


def deal_folds(votes: Votes, random: np.random.Generator) -> Ints:
    """A fold for each object, dealt label by label, so that no fold takes all of a small class."""
    labels = np.full(votes.object_count, -1)
    labels[votes.objects] = votes.labels
    return np.argsort(np.lexsort((random.random(len(labels)), labels))) % FOLDS


class Hearing:
    """Each round, the beliefs teach the judges, and the judges and the labels give new beliefs.

    Leaving an object out of its own judgement is not enough: its label has swayed its neighbours' beliefs,
    and comes back through them. That echo would pass for skill. So each fold of the objects has a run of
    its own that never hears their labels, and the panel is fitted on those blind judgements alone.
    """

    def __init__(self, votes: Votes, judges: Bench, folds: Ints, systematic: bool) -> None:
        self._votes, self._judges, self._systematic = votes, judges, systematic
        given = votes.per_object(votes.given)
        self._lesson: Floats = normalised(given) * given.any(axis=1, keepdims=True)
        self._hidden = [folds == fold for fold in range(FOLDS)]
        self._blind_lessons = [self._lesson * ~hidden[:, None] for hidden in self._hidden]
        # Begin by blaming the labels for every disagreement with the neighbours. From the trusting end, the
        # judges would learn systematic mistakes as an ambiguity of the classes, and never find out.
        looks = softmax(2 * judges.scores(self._lesson)[0])
        self.panel = Panel(FIRST_WEIGHTS, looks, looks, np.zeros_like(looks), np.zeros_like(votes.weights))
        self._leanings = np.zeros(looks.shape[1], dtype=np.float32)
        self._rounds = 0

    def hold_round(self, tempted: bool = False) -> None:
        votes, last = self._votes, self.panel
        if self._rounds:
            self._lesson = self._revised(self._lesson, last.testimony, HUMILITY)
            self._blind_lessons = [
                self._revised(lesson, last.testimony * ~hidden[:, None], HUMILITY)
                for hidden, lesson in zip(self._hidden, self._blind_lessons, strict=True)
            ]
        scores = np.empty((len(last.weights), *last.looks.shape), dtype=np.float32)
        floor = np.empty_like(last.looks)
        for hidden, lesson in zip(self._hidden, self._blind_lessons, strict=True):
            scores[:, hidden] = self._judges.scores(lesson)[:, hidden]
            floor[hidden] = _floor(lesson)[hidden]
        if self._systematic:
            mistakes = systematic_mistakes(votes, last.beliefs[votes.objects], last.looks[votes.objects])
        else:
            mistakes = scattered_mistakes(votes, last.beliefs[votes.objects])
        lure = last.looks if tempted else None
        likelihood = LabelLikelihood(scores, self._judges.sighted, floor, votes, mistakes, lure)
        self.panel = likelihood.maximise(last.weights)
        self._leanings = fit_leanings(self.panel, votes.weights @ votes.given)
        self._rounds += 1

    def beliefs(self) -> Floats:
        """(objects, classes), from the run that hears every label."""
        return self._revised(self._lesson, self.panel.testimony, sharpness=1)

    def _revised(self, lesson: Floats, testimony: Floats, sharpness: float) -> Floats:
        logits = np.tensordot(self.panel.weights, self._judges.scores(lesson), axes=1) + self._leanings
        return softmax(np.log(softmax(sharpness * logits) + _floor(lesson)) + testimony)


def shows_skill(panel: Panel, votes: Votes) -> bool:
    """Whether the judges predict an object's labels better than they would knowing only its domain."""
    looks, likelihoods = panel.looks[votes.objects], softmax(panel.testimony[votes.objects])
    pool = averaging(np.unique(votes.domains, return_inverse=True)[1])
    usual = (pool.T > 0) @ (pool @ looks)
    ratios = np.einsum("ij,ij->i", looks, likelihoods) / np.einsum("ij,ij->i", usual, likelihoods)
    return bool(np.log(ratios, dtype=np.float64).sum() > min(_LEAST_SKILL, len(ratios) / 10))


def _floor(beliefs: Floats) -> Floats:
    return least_chances(sizes_without_self(beliefs), len(beliefs))


def least_chances(others: Floats, object_count: int) -> Floats:
    """A class with few `others` may look like anything: its only item keeps a chance of 1 in N."""
    return np.asarray(1 / (object_count * (1 + others) ** 2))


def standing_labels(votes: Votes, looks: Floats) -> Floats:
    """Where the judges show no skill, the looks only break ties, and suggest a class for the unlabelled."""
    return normalised(votes.per_object(votes.given) + looks / np.float32(100))
