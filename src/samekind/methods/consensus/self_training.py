"""Self-training, which learns classes from their names, unlabelled items and any labels.

The first targets of the unlabelled objects come from the encoder's zero-shot logits. Each step fits the
scorers of `scorers.py` to the targets, and takes the next targets from

    logits = a · zero-shot logits + the leave-one-out scores of neighbours and prototypes + x·W

The scores see every block of features, so similar items come to agree where the names alone would split them.
The weight a falls as labels come. x is an object's point, and W is a logistic regression on the labelled
objects, with the other terms as its offset. It lets a label correct the many unlabelled items around it.

Self-training grows surer than it grows right. So the logits are scaled at the end, by `_calibrated_scale`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import log_softmax

from samekind.arrays import Bools, Doubles, Floats, Ints, blocks, by_blocks, softmax, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.scorers import SCORERS, KindScorers
from samekind.methods.consensus.subsets import Subset, choose_rows
from samekind.methods.consensus.votes import Votes
from samekind.methods.method import Learned
from samekind.methods.platt import NO_SCALING
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, KernelClassifier, Space
from samekind.methods.statistics import averaging, ranks_in_groups

_MOST_REGRESSED = 10_000
"""The logistic regression takes this many labelled objects at most, evenly from the classes."""

_REGRESSION_STEPS = 25
_LOG_SCALE_BOUNDS = (-5.0, 1.0)
_ENOUGH_TO_CALIBRATE = 5_000


def needs_names(samples: Samples) -> bool:
    """Whether some class has no label, or has few while there are unlabelled objects to learn from."""
    votes = Votes.count(samples)
    fewest = np.bincount(votes.labels, minlength=samples.class_count).min()
    return bool(fewest == 0 or (fewest < priors.ENOUGH_LABELS and not samples.has_labelled_object.all()))


def zero_shot_logits(features: Floats, class_words: Floats) -> Floats:
    """(items, classes): the scaled cosines between the names and the columns of the items that they fill."""
    columns = np.flatnonzero(class_words.any(axis=0))
    words = priors.ZERO_SHOT_SCALE * unit(class_words[:, columns]).T
    return by_blocks(len(features), len(columns), lambda block: unit(features[block, columns]) @ words)


def self_train(
    samples: Samples,
    label_beliefs: Floats,
    landmarks: int,
    random: np.random.Generator,
    advance: Callable[[int], None],
) -> Learned:
    """Classify the unlabelled objects, and fit a space. The labels are not judged.

    The samples must have zero-shot logits. `label_beliefs` holds the beliefs about the items of labelled
    objects, which stay as they are, and zeros for the other items.
    """
    fixed = averaging(samples.objects) @ label_beliefs
    known = fixed.any(axis=1)
    labels_a_class = np.median(fixed.sum(axis=0))
    name_weight = float(np.interp(labels_a_class, [0, priors.LABELS_TO_TAKE_OVER], priors.NAME_WEIGHTS))
    centring, kinds = _prepare(samples, label_beliefs, name_weight, landmarks, random)

    held_out = _held_out(known, random)
    held_out_logits = np.zeros((0, samples.class_count), np.float32)
    if held_out.any():
        held_out_logits = _run(kinds, fixed, known & ~held_out)[held_out]
    advance(1)
    logits = _run(kinds, fixed, known)
    by_names = softmax(_mean_over_kinds(kinds, [kind.name_logits() for kind in kinds]))
    scale = _calibrated_scale(logits, by_names, held_out_logits, fixed[held_out])
    beliefs = np.where(known[samples.objects, None], label_beliefs, softmax(scale * logits)[samples.objects])

    classifiers = tuple(kind.classifier(scale) for kind in kinds)
    # The space takes its statistics from labelled objects, so the suggestions stand in for labels.
    suggested = replace(samples, labels=beliefs.argmax(axis=1))
    space = Space.fit(suggested, beliefs, centring, classifiers, "blend")
    advance(1)
    weights = dict(zip(SCORERS, (scale * kinds[0].weights).tolist(), strict=True))
    return Learned(space, beliefs, judged=False, scorer_weights=weights)


class _Names(NamedTuple):
    """What turns a subset's scores by name, which are centred and have unit variance, back into logits."""

    scale: float
    bias: Floats
    """(classes,)."""

    @classmethod
    def fit(cls, zero_shot: Floats, domains: Ints, balance: Floats) -> "_Names":
        """Fit both to the zero-shot logits of the subset's items, which have these domains and weights."""
        relative = zero_shot - zero_shot.mean(axis=1, keepdims=True)
        in_domain = np.unique(domains, return_inverse=True)[1]
        scale = (relative - (averaging(in_domain) @ relative)[in_domain]).std()
        return cls(float(scale), priors.NAME_BIAS_KEPT * (balance @ relative) / balance.sum())


class _KindModel:
    """The logits of one kind of item. Its tables have a row for each object of its subset."""

    def __init__(self, subset: Subset, landmarks: Ints, names: _Names, name_weight: float) -> None:
        self.objects = np.flatnonzero(subset.positions >= 0)
        self.shares = subset.shares
        self._subset = subset
        self._scorers = KindScorers(subset, landmarks)
        self._landmarks = len(landmarks)
        self._points = averaging(subset.objects) @ subset.points
        self._names = names
        self._bias = name_weight * names.bias
        self.weights = np.array(
            [priors.NEIGHBOUR_WEIGHT, priors.PROTOTYPE_WEIGHT, name_weight * names.scale, 0],
            np.float32,
        )
        """(scorers,): the weight of each of `SCORERS`."""

    def name_logits(self) -> Floats:
        """The zero-shot logits, without the domains' offsets and without most of each name's bias."""
        scores = self._subset.name_scores(np.arange(len(self.objects)))
        return np.asarray(self._names.scale * scores + self._names.bias)

    def fit(self, targets: Floats, known: Bools) -> Floats:
        """Fit to the targets of all objects, of which `known` marks the labelled, and return the logits."""
        own = targets[self.objects]
        batches = list(blocks(len(own), max(len(SCORERS) * own.shape[1], self._landmarks)))
        for block in batches:
            self._scorers.accumulate(self._scorers.batch(self.objects[block]), own[block, None])
        self._scorers.fit()
        logits = np.empty_like(own)
        for block in batches:
            scores = self._scorers.scores(self._scorers.batch(self.objects[block]), own[block, None])
            logits[block] = np.tensordot(self.weights, scores[:, :, 0], axes=1)
        logits += self._bias
        return self.corrected(logits, targets, known)

    def corrected(self, logits: Floats, targets: Floats, known: Bools) -> Floats:
        """The subset's logits plus x·W, with W fitted to the targets of the `known` objects."""
        own = targets[self.objects]
        rows = np.flatnonzero(known[self.objects])
        turns = ranks_in_groups(own[rows].argmax(axis=1), np.random.default_rng(0).random(len(rows)))
        rows = rows[np.argsort(turns, kind="stable")[:_MOST_REGRESSED]]
        self._correction = _logistic_regression(self._points[rows], own[rows], logits[rows])
        return np.asarray(logits + self._points @ self._correction)

    def classifier(self, scale: float) -> KernelClassifier:
        """The last fit as a classifier of new items, with its logits multiplied by `scale`."""
        stacked = self._scorers.stacked(scale * self.weights)
        return replace(
            stacked,
            prototypes=stacked.prototypes + scale * self._correction,
            bias=scale * self._bias,
            platt=NO_SCALING,
        )


def _prepare(
    samples: Samples, label_beliefs: Floats, name_weight: float, landmarks: int, random: np.random.Generator
) -> tuple[Centring, list[_KindModel]]:
    """The centring, and each kind's model. For both, zero-shot guesses stand in for the missing labels."""
    zero_shot = samples.zero_shot
    assert zero_shot is not None
    guesses = np.where(samples.has_labelled_object[:, None], label_beliefs, softmax(zero_shot))
    balance = _balancing_weights(guesses)
    centring = Centring.fit(samples, guesses).centred_on(samples, balance)
    guessed = replace(samples, labels=guesses.argmax(axis=1))
    order = random.permutation(len(samples))
    kinds = []
    for kind in range(len(samples.kinds)):
        rows = choose_rows(guessed, kind, order, landmarks)
        subset = Subset(samples, centring, kind, rows, np.ones(samples.features.shape[1], np.float32))
        chosen = order.argsort()[rows].argsort()[:landmarks]
        names = _Names.fit(zero_shot[rows], samples.domains[rows], balance[rows])
        kinds.append(_KindModel(subset, chosen, names, name_weight))
    return centring, kinds


def _run(kinds: list[_KindModel], fixed: Floats, known: Bools) -> Floats:
    """Each object's logits after self-training. The `known` objects keep the `fixed` targets."""
    logits = _mean_over_kinds(kinds, [kind.corrected(kind.name_logits(), fixed, known) for kind in kinds])
    for _ in range(priors.SELF_TRAINING_STEPS):
        targets = np.where(known[:, None], fixed, softmax(logits))
        logits = _mean_over_kinds(kinds, [kind.fit(targets, known) for kind in kinds])
    return logits


def _mean_over_kinds(kinds: list[_KindModel], logits: list[Floats]) -> Floats:
    """(objects, classes): the mean of each object's logits over its items' kinds."""
    mean = np.zeros((len(kinds[0].shares), logits[0].shape[1]), np.float32)
    for kind, own in zip(kinds, logits, strict=True):
        mean[kind.objects] += kind.shares[kind.objects, None] * own
    return mean


def _balancing_weights(beliefs: Floats) -> Floats:
    """(items,): weights under which all but the smallest classes count equally.

    A plain mean lies inside a class that fills most of the collection, and centring would erase that class.
    """
    sizes = beliefs.sum(axis=0)
    return np.asarray(beliefs @ (1 / (sizes + priors.SMALL_CLASS * sizes.mean())))


def _logistic_regression(points: Floats, targets: Floats, offsets: Floats) -> Floats:
    """(components, classes): the W with the least penalised cross-entropy of softmax(offsets + points·W)."""
    shape = (points.shape[1], targets.shape[1])

    def loss(flat: Doubles) -> tuple[float, Doubles]:
        log_probs = log_softmax(offsets + points @ flat.reshape(shape).astype(np.float32), axis=1)
        value = priors.CORRECTION_PENALTY * flat @ flat / 2 - np.sum(targets * log_probs, dtype=np.float64)
        gradient = (points.T @ (np.exp(log_probs) - targets)).ravel() + priors.CORRECTION_PENALTY * flat
        return float(value), gradient

    if not len(points):
        return np.zeros(shape, np.float32)
    start = np.zeros(shape).ravel()
    best = scipy.optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _REGRESSION_STEPS}
    )
    return np.asarray(best.x.reshape(shape), np.float32)


def _held_out(known: Bools, random: np.random.Generator) -> Bools:
    """A mask of the labelled objects that a second run does without, so that they can test its confidence."""
    labelled = random.permutation(np.flatnonzero(known))
    count = min(int(priors.CALIBRATION_SHARE * len(labelled)), _ENOUGH_TO_CALIBRATE)
    return np.isin(np.arange(len(known)), labelled[:count])


def _calibrated_scale(logits: Floats, by_names: Floats, held_out: Floats, labels: Floats) -> float:
    """The factor on the logits that makes their probabilities about as sure as they are right.

    Without labels, the mean confidence gets CONFIDENCE_GAIN times the odds of that of the probabilities
    `by_names`. That factor is the centre of a log-normal prior, which the `held_out` logits and their
    `labels` then move.
    """
    confidence = float(by_names.max(axis=1).mean())
    wanted = priors.CONFIDENCE_GAIN * confidence / (1 + (priors.CONFIDENCE_GAIN - 1) * confidence)
    some = logits[:: 1 + len(logits) // _ENOUGH_TO_CALIBRATE]

    def least(loss: Callable[[float], float]) -> float:
        best = scipy.optimize.minimize_scalar(loss, bounds=_LOG_SCALE_BOUNDS, options={"xatol": 0.01})
        return float(best.x)

    def confidence_error(log_scale: float) -> float:
        return abs(float(softmax(np.exp(log_scale) * some).max(axis=1).mean()) - wanted)

    centre = least(confidence_error)

    def negative_log_posterior(log_scale: float) -> float:
        log_likelihood = np.vdot(labels, log_softmax(np.exp(log_scale) * held_out, axis=1))
        return float(((log_scale - centre) / priors.SCALE_SPREAD) ** 2 / 2 - log_likelihood)

    return float(np.exp(least(negative_log_posterior) if len(labels) else centre))
