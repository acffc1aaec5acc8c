"""How much say each judge has, and how careless the labellers were: whatever best predicts the labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import betaincinv

from samekind.arrays import Floats, softmax
from samekind.methods.consensus.mistakes import PRIOR_RIGHT, PRIOR_WRONG, Mistakes
from samekind.methods.consensus.votes import Votes

_RESTRAINT = 0.5
"""A prior that keeps the weights finite where the judges are never wrong."""

_BOLDNESS = 4.0
"""A prior that keeps them from vanishing. Where most labels are wrong, "the classes cannot be seen" explains
the labels about as well as the truth does, and it is the less likely of the two."""

_EXTRAPOLATION = 4.0
"""How many times the fall in disagreement toward the clearest objects is expected to go on past them."""

_MOST_TEMPTATION = 0.25
"""At 1 a label would merely repeat the looks, and nothing could tell a wrong one from a right one."""

_UNDERSTATEMENT = 1.6
"""The labels tell clearly whether there is any temptation, but hardly how much. On a crowd's mistakes, the
likeliest amount is too low by about this factor."""


@dataclass(frozen=True)
class Panel:
    weights: Floats
    """(judges,)."""
    looks: Floats
    """(objects, classes): class probabilities before an object's own label is heard."""
    beliefs: Floats
    """(objects, classes): the same, after."""
    testimony: Floats
    """(objects, classes): the log likelihood of an object's labels if that were its class."""
    log_evidence: Floats
    """(votes,): how well each label was predicted."""
    factor: float = 1.0
    temptation: float = 0.0


class LabelLikelihood:
    """P(label y) = Σₖ looks[k] · P(y | k), where P(y | k) ∝ factor · odds[k, y] · lure[y]^temptation.

    The temptation is 0 where mistakes ignore what an item looks like, and above 0 where they go to the class
    that it resembles, as people's do.

    The judges' weights, the factor and the temptation are fitted together. Vague judges with few mistakes
    explain labels almost as well as sharp judges with many, and taking turns would crawl along that ridge.
    """

    def __init__(
        self,
        scores: Floats,
        sighted: Floats,
        floor: Floats,
        votes: Votes,
        mistakes: Mistakes,
        lure: Floats | None,
    ) -> None:
        """`scores` is (judges, objects, classes), and `sighted` marks the judges that look at the item.

        `floor` is added to their probabilities, and `lure` is the last round's; both are (objects, classes).
        Without a lure, the temptation stays 0.
        """
        self._scores, self._floor, self._votes, self._mistakes = scores, floor, votes, mistakes
        self._vote_scores = np.take(scores, votes.objects, axis=1).reshape(len(scores), -1)
        self._sighted = sighted
        self._vote_floor = floor[votes.objects]
        self._total_odds = float(mistakes.odds.sum(axis=1).mean())
        if lure is None:
            # One row serves all votes, which spares a product of votes x classes x classes.
            self._log_lure = np.zeros((1, floor.shape[1]), dtype=np.float32)
            self._own_log_lure, self._most_temptation = self._log_lure[:, :1], 0.0
        else:
            self._log_lure = np.log(lure[votes.objects])
            self._own_log_lure = np.take_along_axis(self._log_lure, votes.labels[:, None], axis=1)
            # Whoever makes no plain mistakes is not presumed to make subtle ones.
            self._most_temptation = min(_MOST_TEMPTATION, 10 * self._total_odds)

    def maximise(self, weights: Floats) -> Panel:
        """Start from these weights."""
        # Past this factor, the typical class would get some wrong label more often than its own.
        most = max(1.0, 1 / float(np.median(self._mistakes.odds.max(axis=1))))
        least = np.clip(self._least_factor(weights), 1e-4, most)
        bounds = [(0, None)] * len(weights) + [(np.log(least), np.log(most)), (0, self._most_temptation)]
        start = [*weights, 0, 0]
        options = {"maxiter": 25, "ftol": 1e-8}
        best = minimize(self.loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
        if (temptation := min(_UNDERSTATEMENT * best[-1], self._most_temptation)) > best[-1]:
            best[-1], bounds[-1] = temptation, (temptation, temptation)
            best = minimize(self.loss, best, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x

        votes, weights = self._votes, best[:-2].astype(np.float32)
        looks = softmax(np.tensordot(weights, self._scores, axes=1)) + self._floor
        table = self._table(np.exp(best[-2]), best[-1])[0]
        testimony = votes.per_object(np.log(table + 1e-30))
        beliefs = softmax(np.log(looks) + testimony)
        evidence = np.einsum("ij,ij->i", looks[votes.objects], table)
        return Panel(
            weights, looks, beliefs, testimony, votes.weights * np.log(evidence), np.exp(best[-2]), best[-1]
        )

    def loss(self, parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """The negative log posterior per vote and its gradient, at [*weights, log factor, temptation]."""
        votes, weights, factor = self._votes, parameters[:-2], np.exp(parameters[-2])
        judged = softmax((weights.astype(np.float32) @ self._vote_scores).reshape(votes.given.shape))
        table, by_factor, by_temptation = self._table(factor, parameters[-1])
        joint = (judged + self._vote_floor) * table
        evidence = joint.sum(axis=1)
        shares = (votes.weights / evidence)[:, None]
        posterior = joint * shares
        by_scores = judged * (table - np.einsum("ij,ij->i", judged, table)[:, None]) * shares

        odds, imagined = factor * self._total_odds, PRIOR_WRONG + PRIOR_RIGHT
        prior = PRIOR_WRONG * np.log(odds) - imagined * np.log1p(odds) - _RESTRAINT * weights @ weights / 2
        sight = weights @ self._sighted + 0.01
        prior += _BOLDNESS * np.log(sight)
        prior_by_weights = _BOLDNESS * self._sighted / sight - _RESTRAINT * weights
        gradient = [
            *(self._vote_scores @ by_scores.ravel() + prior_by_weights),
            np.vdot(posterior, by_factor) + PRIOR_WRONG - imagined * odds / (1 + odds),
            np.vdot(posterior, by_temptation),
        ]
        value = votes.weights @ np.log(evidence, dtype=np.float64) + prior
        return -value / len(evidence), -np.array(gradient) / len(evidence)

    def _least_factor(self, weights: Floats) -> float:
        """The clearest tenth of the objects are taken to be what they look like: their mistakes are real.

        Without this, judges that are sure of nothing and labels that are never wrong would fit as well.
        """
        votes, mistakes = self._votes, self._mistakes
        open_votes = np.flatnonzero(~votes.reviewed)
        logits = (weights @ self._vote_scores).reshape(votes.given.shape)[open_votes]
        runner_up, best = np.partition(logits, -2, axis=1)[:, -2:].T
        order = np.argsort(runner_up - best)[: len(open_votes) // 2]
        count = len(order) // 5
        if count == 0:
            return 0.0
        classes = logits[order].argmax(axis=1)
        wrong = classes != votes.labels[open_votes[order]]
        mistaken, later = wrong[:count].sum(), wrong[count:].mean()
        rate = betaincinv(mistaken + 0.5, count - mistaken + 1, 0.025)  # the least that the count allows
        # Real mistakes level off among the clear objects. A rate that is still falling is the encoder's.
        fall = later - mistaken / count - np.sqrt(later * (1 - later) / count)
        rate = max(rate - _EXTRAPOLATION * max(fall, 0), 0)
        carelessness = mistakes.carelessness[open_votes[order[:count]], 0]
        odds = (carelessness * mistakes.odds.sum(axis=1)[classes[:count]]).mean()
        return float(rate / (1 - rate) / odds)

    def _table(self, factor: float, temptation: float) -> tuple[Floats, Floats, Floats]:
        """`label_table`, and its log's slopes in log factor and temptation."""
        given, mistakes = self._votes.given, self._mistakes
        table, pull, astray, total = label_table(self._votes, mistakes, self._log_lure, factor, temptation)
        pull *= self._log_lure
        scale = np.float32(factor) * mistakes.carelessness
        by_temptation = self._own_log_lure - (pull + scale * (pull @ mistakes.odds.T)) / total
        return table, 1 - given - astray / total, by_temptation


def label_table(
    votes: Votes, mistakes: Mistakes, log_lure: Floats, factor: float, temptation: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """(votes, classes): P(this label | class), and the odds of the right label, the others, and all.

    `log_lure` has a row for each vote, or one row of zeros for all.
    """
    scale = np.float32(factor) * mistakes.carelessness
    pull = np.exp(np.float32(temptation) * log_lure)
    astray = scale * (pull @ mistakes.odds.T)
    total = pull + astray
    own_pull = np.take_along_axis(np.broadcast_to(pull, total.shape), votes.labels[:, None], axis=1)
    return (votes.given + scale * mistakes.vote_odds) * own_pull / total, pull, astray, total
