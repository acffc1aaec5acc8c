"""Rounds of judging under one account of the mistakes."""

import numpy as np

from samekind.arrays import Floats, Ints, normalised, softmax
from samekind.methods.consensus.judges import FIRST_WEIGHTS, Judges, sizes_without_self
from samekind.methods.consensus.mistakes import scattered_mistakes, systematic_mistakes
from samekind.methods.consensus.panel import LabelLikelihood, Panel
from samekind.methods.consensus.votes import Votes

FOLDS = 5


class Hearing:
    """Each round, the beliefs teach the judges, and the judges and the labels give new beliefs.

    Leaving an object out of its own judgement is not enough: its label has swayed its neighbours' beliefs,
    and comes back through them. That echo would pass for skill. So each fold of the objects has a run of
    its own that never hears their labels, and the panel is fitted on those blind judgements alone.
    """

    def __init__(self, votes: Votes, judges: Judges, folds: Ints, systematic: bool) -> None:
        self._votes, self._judges, self._systematic = votes, judges, systematic
        given = votes.per_object(votes.given)
        given = normalised(given) * given.any(axis=1, keepdims=True)
        self._hidden = [folds == fold for fold in range(FOLDS)]
        self._blind_beliefs = [given * ~hidden[:, None] for hidden in self._hidden]
        self.beliefs: Floats = given
        """(objects, classes), from the run that hears every label."""
        # Begin by blaming the labels for every disagreement with the neighbours. From the trusting end, the
        # judges would learn systematic mistakes as an ambiguity of the classes, and never find out.
        looks = softmax(2 * judges.scores(given)[0])
        self.panel = Panel(FIRST_WEIGHTS, looks, looks, np.zeros_like(looks), np.zeros_like(votes.weights))

    def hold_round(self, tempted: bool = False) -> None:
        votes, last = self._votes, self.panel
        if self._systematic:
            mistakes = systematic_mistakes(votes, last.beliefs[votes.objects], last.looks[votes.objects])
        else:
            mistakes = scattered_mistakes(votes, last.beliefs[votes.objects])
        scores = np.empty((len(last.weights), *self.beliefs.shape), dtype=np.float32)
        floor = np.empty_like(self.beliefs)
        for hidden, beliefs in zip(self._hidden, self._blind_beliefs, strict=True):
            scores[:, hidden] = self._judges.scores(beliefs)[:, hidden]
            floor[hidden] = _floor(beliefs)[hidden]
        self.panel = LabelLikelihood(scores, floor, votes, mistakes, last.looks).maximise(
            last.weights, tempted
        )
        self.beliefs = self._revised(self.beliefs, self.panel.testimony)
        for fold, hidden in enumerate(self._hidden):
            testimony = self.panel.testimony * ~hidden[:, None]
            self._blind_beliefs[fold] = self._revised(self._blind_beliefs[fold], testimony)

    def _revised(self, beliefs: Floats, testimony: Floats) -> Floats:
        looks = softmax(np.tensordot(self.panel.weights, self._judges.scores(beliefs), axes=1))
        return softmax(np.log(looks + _floor(beliefs)) + testimony)


def _floor(beliefs: Floats) -> Floats:
    """A class with few other examples may look like anything: its only item keeps a chance of 1 in N."""
    return np.asarray(1 / (len(beliefs) * (1 + sizes_without_self(beliefs)) ** 2))
