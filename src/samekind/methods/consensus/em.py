"""Cross-fitted EM, in which each object's true class is the latent variable.

The scorers are fitted to soft targets, and their scores and the labels give the next targets. For an object
with the labels y and a class k, with w the stacking weights:

    E-step   π[k] = softmax(Σ_j w_j · score_j + bias)[k] + floor[k]
             posterior[k] ∝ π[k] · Π_y P(y | k)
             The targets are this posterior, with the logits tempered by TARGET_LOGIT_SCALE.
    M-step   The transition matrix P(y | k) is counted from the last posterior. Then w, the level of noise
             and the class bias maximise the likelihood of the held-out labels.

Leave-one-out scores still leak: an object's label has moved its neighbours' targets, on which its own score
depends. So several runs of EM go side by side, each without the labels of one fold, and the M-step uses only
out-of-fold scores. A small collection needs five runs to hold out enough labels, and a large one needs one.
The last step merges the runs.

References: Dempster, Laird and Rubin (1977) for EM; Dawid and Skene (1979) for its use with a transition
matrix; Wolpert (1992) for stacking; Chernozhukov et al. (2018) for cross-fitting.
"""

from collections.abc import Callable, Iterator

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints, blocks, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.class_bias import fit_class_bias
from samekind.methods.consensus.scorers import Batch, Scorers
from samekind.methods.consensus.stacking import LabelLikelihood, Stacking
from samekind.methods.consensus.transition import Transition, VoteStats, estimate_transition
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import log_odds_wrong

_TEMPORARIES = 16
"""A batch is this many times shorter than a usual block, so that its tables stay in the processor's cache."""


def assign_folds(votes: Votes, random: np.random.Generator) -> Ints:
    """For each object, the run that holds out its labels, or -1 if none does.

    The folds are stratified by label, so that no fold takes all of a small class.
    """
    labels = np.full(votes.object_count, -1)
    labels[votes.objects] = votes.labels
    labelled = np.flatnonzero(labels >= 0)
    wanted = np.clip(priors.HELD_OUT_CELLS // votes.class_count, *priors.HELD_OUT_RANGE)
    fold_count = max(priors.FOLDS, len(labelled) // wanted)
    runs = np.clip(round(priors.FOLDS * wanted / len(labelled)), 1, priors.FOLDS)
    stratified = np.argsort(np.lexsort((random.random(len(labelled)), labels[labelled]))) % fold_count
    folds = np.full(votes.object_count, -1)
    folds[labelled] = np.where(stratified < runs, stratified, -1)
    return folds


class CrossFittedEM:
    """One fit of the model above. Its attributes are those of the latest step.

    The targets of objects in `reviews` are fixed. With `conditional` the noise is class-conditional, and
    otherwise class-independent.
    """

    transition: Transition
    stacking: Stacking

    def __init__(
        self, votes: Votes, reviews: Votes, scorers: Scorers, folds: Ints, conditional: bool
    ) -> None:
        self.votes = votes
        self.scorers = scorers
        self.conditional = conditional
        self.targets: Floats = np.zeros((len(folds), folds.max() + 1, votes.class_count), np.float32)
        """(objects, runs, classes): the soft targets that the scorers were last fitted to."""
        self.vote_stats = VoteStats(len(votes))
        self._reviews = reviews
        self._folds = folds
        self._weights = np.array(priors.INITIAL_WEIGHTS, np.float32)
        self._bias = np.zeros(votes.class_count, np.float32)

    def run(self, steps: int, advance: Callable[[int], None]) -> None:
        """Run EM from the labels. Afterwards `targets` holds one run, the mean of all."""
        self._initialise()
        for step in range(1, steps + 1):
            self._m_step()
            self._e_step(merge=step == steps)
            advance(1)

    def finish(self, alike: Bools, logit_scale: float) -> tuple[Doubles, Doubles]:
        """Set the targets to the untempered posterior, and return each vote's u and v of `NoiseModel`.

        Scores among indistinguishable classes are noise, which has kept the weights too low for the other
        classes. So a `logit_scale` above 1 multiplies them, to the power of the share of such labels.
        """
        share_alike = np.mean(alike.sum(axis=1)[self.votes.labels] > 1)
        self._weights = np.float32(max(logit_scale, 1) ** share_alike) * self._weights
        u, v = np.empty((2, len(self.votes)))
        for objects, batch in self._batches():
            votes = self.votes.of(objects)
            pred_probs = softmax(self._logits(objects, batch)[:, 0] + self._bias) + self._floor(objects)[:, 0]
            posterior = softmax(np.log(pred_probs) + self.transition.log_likelihoods(votes))
            u[votes.numbers] = log_odds_wrong(posterior[votes.objects], alike[votes.labels])
            v[votes.numbers] = log_odds_wrong(pred_probs[votes.objects], alike[votes.labels])
            self._set_targets(objects, batch, posterior[:, None], self._visible(objects))
        self._fit_scorers()
        return u, v

    def _initialise(self) -> None:
        """Fit the scorers to the labels, and count every disagreement with them as a label error.

        Starting from no errors, EM would take class-conditional noise for an overlap of the classes.
        """
        for objects, batch in self._batches():
            visible = self._visible(objects)
            self._set_targets(objects, batch, self.votes.of(objects).shares()[:, None] * visible, visible)
        self._fit_scorers()
        for objects, batch in self._batches():
            pred_probs = softmax(self._out_of_fold(objects, self._logits(objects, batch)))
            self.vote_stats.record(self.votes.of(objects), pred_probs, posterior=pred_probs)

    def _m_step(self) -> None:
        similarity = self.scorers.class_similarity() if self.conditional else None
        transition = estimate_transition(self.votes, self.vote_stats, similarity)
        held_out = np.flatnonzero(self._folds >= 0)
        scores, floors = [], []
        for objects, batch in self._batches(held_out):
            scores.append(self._out_of_fold(objects, self.scorers.scores(batch, self.targets[objects])))
            floors.append(self._out_of_fold(objects, self._floor(objects)))
        floor, votes = np.vstack(floors), self.votes.of(held_out)
        likelihood = LabelLikelihood(np.hstack(scores), self.scorers.uses_features, floor, votes, transition)
        self.stacking = likelihood.maximise(self._weights)
        self.transition = transition.scaled(self.stacking.odds_factor)
        self._weights = self.stacking.weights
        self._bias = fit_class_bias(self.stacking.pred_probs, self.stacking.log_likelihoods, votes)

    def _e_step(self, merge: bool) -> None:
        """Compute new targets and refit the scorers. With `merge`, all runs see all labels and are pooled."""
        for objects, batch in self._batches():
            votes = self.votes.of(objects)
            logits, floor = self._logits(objects, batch), self._floor(objects)
            log_likelihoods = self.transition.log_likelihoods(votes)
            pred_probs = softmax(self._out_of_fold(objects, logits)) + self._out_of_fold(objects, floor)
            self.vote_stats.record(votes, pred_probs, softmax(np.log(pred_probs) + log_likelihoods))
            visible = self._visible(objects) | merge
            tempered = softmax(priors.TARGET_LOGIT_SCALE * (logits + self._bias)) + floor
            targets = softmax(np.log(tempered) + log_likelihoods[:, None] * visible)
            if merge:
                targets, visible = targets.mean(axis=1, keepdims=True), visible[:, :1]
            self._set_targets(objects, batch, targets, visible)
        if merge:
            self.targets = self.targets[:, :1]
            self._folds = np.full_like(self._folds, -1)
        self._fit_scorers()

    def _batches(self, objects: Ints | None = None) -> Iterator[tuple[Ints, Batch]]:
        """These objects, or all of them, a few at a time and with their kernel rows."""
        objects = np.arange(len(self.targets)) if objects is None else objects
        for block in blocks(len(objects), max(_TEMPORARIES * self.targets[0].size, self.scorers.landmarks)):
            yield objects[block], self.scorers.batch(objects[block])

    def _logits(self, objects: Ints, batch: Batch) -> Floats:
        """(objects, runs, classes): Σ_j w_j · score_j."""
        return np.tensordot(self._weights, self.scorers.scores(batch, self.targets[objects]), axes=1)

    def _floor(self, objects: Ints) -> Floats:
        """(objects, runs, classes): 1 / (N · (1 + the class's other members)²), for N objects in all.

        Scores say little about a class with few other members, so it keeps some probability.
        """
        others = np.maximum(self._class_sizes - self.targets[objects], 0)
        return np.asarray(1 / (len(self.targets) * (1 + others) ** 2))

    def _visible(self, objects: Ints) -> Bools:
        """(objects, runs, 1): whether each run may use each object's labels."""
        return np.asarray(self._folds[objects, None] != np.arange(self.targets.shape[1]))[:, :, None]

    def _out_of_fold(self, objects: Ints, table: Floats) -> Floats:
        """Each object's entries in the run that holds it out, or in the first run if none does.

        Shapes: (..., objects, runs, classes) -> (..., objects, classes).
        """
        return table[..., np.arange(len(objects)), np.maximum(self._folds[objects], 0), :]

    def _set_targets(self, objects: Ints, batch: Batch, targets: Floats, visible: Bools) -> None:
        """Store a batch's targets for the scorers' next fit. A review replaces them where it is visible."""
        if len(reviews := self._reviews.of(objects)):
            known = reviews.shares()[:, None]
            targets = np.where(known.any(axis=2, keepdims=True) & visible, known, targets)
        self.targets[objects, : targets.shape[1]] = targets
        self.scorers.accumulate(batch, targets)

    def _fit_scorers(self) -> None:
        self._class_sizes = self.targets.sum(axis=0, dtype=np.float64).astype(np.float32)
        self.scorers.fit()
