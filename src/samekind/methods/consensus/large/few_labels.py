"""Many items with few labelled objects among them. None of those can be spared for a sample."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from samekind.methods.method import Learned
from samekind.methods.samples import Samples


def fit_on_some(
    samples: Samples, count: int, fit: Callable[[Samples], Learned], random: np.random.Generator
) -> Learned:
    """On about `count` items, dealt evenly from each labelled object's labels and from each domain.

    The other items of those objects share their beliefs, and the rest are classified.
    """
    objects = np.where(samples.has_labelled_object, samples.objects, -1)
    keys = np.column_stack([objects, samples.labels, samples.reviewed, samples.domains])
    _, groups, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    order = np.lexsort((random.random(len(groups)), groups))
    turns = np.argsort(order) - (sizes.cumsum() - sizes)[groups]
    rows = np.sort(np.argsort(turns, kind="stable")[: max(count, len(sizes))])
    learned = fit(
        replace(
            samples,
            features=samples.features[rows],
            labels=samples.labels[rows],
            domains=samples.domains[rows],
            objects=np.unique(samples.objects[rows], return_inverse=True)[1],
            reviewed=samples.reviewed[rows],
            filed=None if samples.filed is None else samples.filed[rows],
        )
    )
    beliefs = learned.space.probabilities(samples.features, samples.domains)
    firsts = np.searchsorted(rows, order[sizes.cumsum() - sizes])
    beliefs[objects >= 0] = learned.beliefs[firsts[groups[objects >= 0]]]
    beliefs[rows] = learned.beliefs
    return replace(learned, beliefs=beliefs)
