"""How much each block of features counts in a kind's distances: as much as it helps to predict the labels."""

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.kernel_ridge import KernelRidge
from samekind.methods.consensus.stacking import LabelLikelihood, Stacking
from samekind.methods.consensus.transition import Transition
from samekind.methods.consensus.votes import Votes
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import clearly_better, principal_projection

_ENOUGH_ITEMS = 3_000
_COMPONENTS = 64


def column_scales(samples: Samples, centring: Centring, kind: int, order: Ints) -> Floats:
    """(width,): the factor on each column of the centred features, and 0 where the kind has none.

    Each block's leave-one-out kernel ridge scores are stacked under uniform noise. The blocks count alike
    unless that predicts the labels clearly worse. It takes the kind's first labelled items in `order`.
    """
    held = samples.kinds.held[kind]
    scales = held.astype(np.float32)
    rows = order[(samples.labelled & (samples.item_kinds == kind))[order]][:_ENOUGH_ITEMS]
    if held.sum() > 1 and len(rows) >= priors.FEWEST_TO_WEIGH:
        some = samples.subset(rows)
        centred, votes = centring.apply(some.features, some.domains), Votes.count(some, some.objects)
        spans = [span for span, is_held in zip(samples.kinds.spans, held, strict=True) if is_held]
        scores = np.stack([_scores(unit(centred[:, span]), some.objects, votes.shares()) for span in spans])
        earned, equal = _stacked(scores, votes), _stacked(scores.sum(axis=0, keepdims=True), votes)
        if clearly_better(earned.log_evidence, equal.log_evidence):
            weights = earned.weights + np.float32(1e-3)
            scales[held] = (weights / weights.max()) ** priors.BLOCK_POWER
    return np.repeat(scales, samples.kinds.widths)


def _stacked(scores: Floats, votes: Votes) -> Stacking:
    ones, floor = np.ones(len(scores), np.float32), np.zeros_like(scores[0])
    return LabelLikelihood(scores, ones, floor, votes, Transition.uniform(votes)).maximise(ones)


def _scores(block: Floats, objects: Ints, targets: Floats) -> Floats:
    points = unit(block @ principal_projection(block, _COMPONENTS, priors.WHITENING))
    ridge = KernelRidge(points, objects, points[: priors.PILOT_LANDMARKS])
    everything = np.arange(len(targets))
    rows = ridge.rows(everything)
    return priors.SCORE_SCALE * ridge.leave_out(everything, rows @ ridge.solve(rows.T @ targets), targets)
