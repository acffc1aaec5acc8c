"""Cross-fitted EM: the targets teach the scorers, and the scorers and the labels give new targets.

    M-step   the transition matrix is counted from the last posterior; the stacking weights w, the level of
             noise and the class bias maximise the likelihood of the held-out labels
    E-step   π = softmax(Σ w · score + bias) + floor, and posterior[k] ∝ π[k] · Π P(label | k)

Leaving an object out of its own scores is not enough: its label has swayed its neighbours' targets, and comes
back through them. That would pass for skill. So EM is run several times side by side, each run without the
labels of one fold, and the M-step sees an object only as the run that never had its label scores it. Small
collections need five runs to hold out enough labels, and large ones a single run. The last step merges them.

References: Dempster, Laird and Rubin (1977) for EM; Dawid and Skene (1979) for its use with a transition
matrix; Wolpert (1992) for stacking; Chernozhukov et al. (2018) for cross-fitting.
"""

from collections.abc import Callable, Iterator

import numpy as np

from samekind.arrays import Bools, Doubles, Floats, Ints, blocks, softmax
from samekind.methods.consensus import priors
from samekind.methods.consensus.class_bias import fit_class_bias
from samekind.methods.consensus.scorers import Block, Scorers
from samekind.methods.consensus.stacking import LabelLikelihood, Stacking
from samekind.methods.consensus.transition import Tally, Transition, estimate_transition
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import log_odds_wrong

_TEMPORARIES = 16
"""A block is this much shorter than usual, so that its tables stay in the processor's cache."""


def deal_folds(votes: Votes, random: np.random.Generator) -> Ints:
    """For each object, the run that its labels are held out of, or -1.

    They are dealt label by label, so that no fold takes all of a small class.
    """
    labels = np.full(votes.object_count, -1)
    labels[votes.objects] = votes.labels
    labelled = np.flatnonzero(labels >= 0)
    wanted = np.clip(priors.HELD_OUT_CELLS // votes.class_count, *priors.HELD_OUT_RANGE)
    fold_count = max(priors.FOLDS, len(labelled) // wanted)
    runs = np.clip(round(priors.FOLDS * wanted / len(labelled)), 1, priors.FOLDS)
    turns = np.argsort(np.lexsort((random.random(len(labelled)), labels[labelled]))) % fold_count
    folds = np.full(votes.object_count, -1)
    folds[labelled] = np.where(turns < runs, turns, -1)
    return folds


class CrossFittedEM:
    """One fit. The attributes are those of its latest step."""

    targets: Floats
    """(objects, runs, classes): what the scorers have learnt from."""
    tally: Tally
    transition: Transition
    stacking: Stacking

    def __init__(
        self, votes: Votes, reviews: Votes, scorers: Scorers, folds: Ints, conditional: bool
    ) -> None:
        """`reviews` fix their objects' targets. With `conditional`, mistakes may depend on the true class."""
        self.votes, self.scorers, self.conditional = votes, scorers, conditional
        self._reviews, self._folds, self._held_out = reviews, folds, np.flatnonzero(folds >= 0)
        self.targets = np.zeros((votes.object_count, folds.max() + 1, votes.class_count), np.float32)
        self.tally = Tally(len(votes))
        self._weights = np.array(priors.FIRST_WEIGHTS, np.float32)
        self._bias = np.zeros(votes.class_count, np.float32)

    def run(self, steps: int, advance: Callable[[int], None]) -> None:
        """From the labels to the targets of one merged run."""
        for objects, block in self._blocks():
            visible = self._visible(objects)
            self._teach(objects, block, self.votes.of(objects).shares()[:, None] * visible, visible)
        self._fit_scorers()
        # Begin by blaming the labels for every disagreement. From the trusting end, the scorers would learn
        # systematic mistakes as an ambiguity of the classes, and never find out.
        for objects, block in self._blocks():
            pred_probs = softmax(self._own_run(objects, self._logits(objects, block)))
            self.tally.record(self.votes.of(objects), pred_probs, pred_probs)
        for step in range(1, steps + 1):
            self._maximise()
            self._expect(merge=step == steps)
            advance(1)

    def conclude(self, alike: Bools, sharpness: float) -> tuple[Doubles, Doubles]:
        """The targets become the posterior, and the scorers learn it. It returns u and v of `NoiseModel`.

        `sharpness` is a factor on the logits.
        """
        self._weights = np.float32(sharpness) * self._weights
        u, v = np.empty((2, len(self.votes)))
        for objects, block in self._blocks():
            votes = self.votes.of(objects)
            pred_probs = softmax(self._logits(objects, block)[:, 0] + self._bias) + self._floor(objects)[:, 0]
            posterior = softmax(np.log(pred_probs) + self.transition.log_likelihoods(votes))
            u[votes.numbers] = log_odds_wrong(posterior[votes.objects], alike[votes.labels])
            v[votes.numbers] = log_odds_wrong(pred_probs[votes.objects], alike[votes.labels])
            self._teach(objects, block, posterior[:, None], self._visible(objects))
        self._fit_scorers()
        return u, v

    def _maximise(self) -> None:
        closeness = self.scorers.closeness() if self.conditional else None
        transition = estimate_transition(self.votes, self.tally, closeness)
        scores, floors = [], []
        for objects, block in self._blocks(self._held_out):
            scores.append(self._own_run(objects, block.scores(self.targets[objects])))
            floors.append(self._own_run(objects, self._floor(objects)))
        likelihood = LabelLikelihood(
            np.concatenate(scores, axis=1),
            self.scorers.see_items,
            np.concatenate(floors),
            self.votes.of(self._held_out),
            transition,
        )
        self.stacking = likelihood.maximise(self._weights)
        self.transition = transition.scaled(self.stacking.factor)
        self._weights, self._bias = self.stacking.weights, fit_class_bias(self.stacking)

    def _expect(self, merge: bool) -> None:
        """To merge the runs, each is shown all labels, and their targets are averaged."""
        for objects, block in self._blocks():
            votes, logits, floor = self.votes.of(objects), self._logits(objects, block), self._floor(objects)
            log_likelihoods = self.transition.log_likelihoods(votes)
            pred_probs = softmax(self._own_run(objects, logits)) + self._own_run(objects, floor)
            self.tally.record(votes, pred_probs, softmax(np.log(pred_probs) + log_likelihoods))
            visible = self._visible(objects) | merge
            softened = softmax(priors.TARGET_SHARPNESS * (logits + self._bias)) + floor
            targets = softmax(np.log(softened) + log_likelihoods[:, None] * visible)
            if merge:
                targets, visible = targets.mean(axis=1, keepdims=True), visible[:, :1]
            self._teach(objects, block, targets, visible)
        if merge:
            self.targets, self._folds = self.targets[:, :1], np.full_like(self._folds, -1)
        self._fit_scorers()

    def _blocks(self, objects: Ints | None = None) -> Iterator[tuple[Ints, Block]]:
        objects = np.arange(len(self.targets)) if objects is None else objects
        for block in blocks(len(objects), max(_TEMPORARIES * self.targets[0].size, self.scorers.landmarks)):
            yield objects[block], self.scorers.block(objects[block])

    def _logits(self, objects: Ints, block: Block) -> Floats:
        return np.asarray(np.tensordot(self._weights, block.scores(self.targets[objects]), axes=1))

    def _floor(self, objects: Ints) -> Floats:
        """A class with few other members may look like anything: its only item keeps a chance of 1 in N."""
        others = np.maximum(self._sizes - self.targets[objects], 0)
        return np.asarray(1 / (len(self.targets) * (1 + others) ** 2))

    def _visible(self, objects: Ints) -> Bools:
        """(objects, runs, 1): whether each run may see each object's labels."""
        return np.asarray(self._folds[objects, None] != np.arange(self.targets.shape[1]))[:, :, None]

    def _own_run(self, objects: Ints, table: Floats) -> Floats:
        """Of (..., objects, runs, classes), each object's run that holds it out, or else the first."""
        return table[..., np.arange(len(objects)), np.maximum(self._folds[objects], 0), :]

    def _teach(self, objects: Ints, block: Block, targets: Floats, visible: Bools) -> None:
        if len(reviews := self._reviews.of(objects)):
            known = reviews.shares()[:, None]
            targets = np.where(known.any(axis=2, keepdims=True) & visible, known, targets)
        self.targets[objects, : targets.shape[1]] = targets
        block.add(targets)

    def _fit_scorers(self) -> None:
        self._sizes = self.targets.sum(axis=0, dtype=np.float64).astype(np.float32)
        self.scorers.fit()
