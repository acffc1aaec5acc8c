"""Many items with few labelled objects among them. None of those can be spared for a sample."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from samekind.methods.method import Learned
from samekind.methods.samples import Samples
from samekind.methods.statistics import ranks_in_groups


def fit_on_some(
    samples: Samples, count: int, fit: Callable[[Samples], Learned], random: np.random.Generator
) -> Learned:
    """On about `count` items, dealt evenly from each labelled object's labels and from each domain.

    The other items of those objects share their beliefs, and the rest are classified.
    """
    objects = np.where(samples.has_labelled_object, samples.objects, -1)
    keys = np.column_stack([objects, samples.labels, samples.reviewed, samples.domains])
    groups = np.unique(keys, axis=0, return_inverse=True)[1]
    turns = ranks_in_groups(groups, random.random(len(groups)))
    leaders = np.flatnonzero(turns == 0)
    rows = np.sort(np.argsort(turns, kind="stable")[: max(count, len(leaders))])
    learned = fit(samples.subset(rows))
    beliefs = learned.space.probabilities(samples.features, samples.domains)
    firsts = np.searchsorted(rows, leaders[groups[leaders].argsort()])
    beliefs[objects >= 0] = learned.beliefs[firsts[groups[objects >= 0]]]
    beliefs[rows] = learned.beliefs
    return replace(learned, beliefs=beliefs)
