"""A better encoder's opinion on the items that an audit is least sure of."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from samekind.arrays import Floats, Ints, widened
from samekind.methods.samples import Samples
from samekind.methods.statistics import ranks_in_groups
from samekind.progress import Progress

UNSURE_SHARE = 0.25
_EXAMPLES, _FEWEST_EXAMPLES = 3, 250
"""Of each class in each domain, and in all. The unsure items' labels are too often wrong to teach alone."""


class Sight(NamedTuple):
    rows: Ints
    """Those asked for that could be encoded."""
    features: Floats
    parts: tuple[int, ...]
    class_words: Floats | None


class Look(Protocol):
    def __call__(self, rows: Ints, classes: list[Any]) -> Sight: ...


def choose(samples: Samples, beliefs: Floats, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The rows of the least certain objects, and those of the examples. An object is never parted."""
    objects, count = samples.objects, samples.objects.max() + 1
    doubts = np.zeros(count)
    np.maximum.at(doubts, objects, 1 - beliefs.max(axis=1))
    least_sure = np.argsort(-doubts, kind="stable")[: int(UNSURE_SHARE * count)]
    is_unsure = np.isin(objects, least_sure[doubts[least_sure] > 0])
    sure = np.flatnonzero(~is_unsure & samples.labelled)
    groups = beliefs.argmax(axis=1)[sure] * samples.domain_count + samples.domains[sure]
    each = max(_EXAMPLES, _FEWEST_EXAMPLES // max(len(np.unique(groups)), 1))
    examples = sure[ranks_in_groups(groups, random.random(count)[objects[sure]]) < each]
    return np.flatnonzero(is_unsure), np.flatnonzero(np.isin(objects, objects[examples]))


def look_again(
    samples: Samples, beliefs: Floats, look: Callable[[Ints], Sight], seed: int, progress: Progress
) -> Floats:
    """`beliefs`, with the unsure ones averaged with those of a fit on the second encoder's features."""
    from samekind.methods.consensus import Consensus  # opening a library needs none of its imports

    unsure, examples = choose(samples, beliefs, np.random.default_rng(seed))
    if not len(unsure):
        return beliefs
    rows, features, parts, words = look(np.union1d(unsure, examples))
    if not samples.labelled[rows].any():
        return beliefs
    words = None if words is None else widened(words, features.shape[1])
    seen = replace(samples.subset(rows), features=features, parts=parts, class_words=words)
    second = Consensus().fit(seen, seed, progress)
    revised, is_revised = beliefs.copy(), np.isin(rows, unsure) & second.judged
    revised[rows[is_revised]] = (beliefs[rows[is_revised]] + second.beliefs[is_revised]) / 2
    return revised
