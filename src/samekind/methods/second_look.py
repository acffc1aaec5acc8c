"""A two-stage cascade: a better and slower encoder is run only on the items that the first fit is unsure of.

The default method is fitted again on the second encoder's features of the least confident objects and of a
few confident examples. For the least confident objects, the beliefs of the two fits are averaged.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from samekind.arrays import Floats, Ints, widened
from samekind.methods.samples import Samples
from samekind.methods.statistics import ranks_in_groups
from samekind.progress import Progress

_UNSURE_SHARE = 0.25
"""This share of the objects, the least confident ones, is encoded again."""

_EXAMPLES_PER_GROUP = 3
"""Each class gives this many confident examples in each domain, since unsure labels are too often wrong."""

_FEWEST_EXAMPLES = 250
"""Where there are few classes and domains, each gives more examples, so that there are about this many."""


class Sight(NamedTuple):
    """The second encoder's features of some rows, as the `second_look` function of `learn` returns them.

    >>> import samekind
    >>> random = np.random.default_rng(0)
    >>> labels = np.arange(90) % 3
    >>> rough = np.eye(3)[labels] + random.normal(0, 0.4, (90, 3))
    >>> fine = (np.eye(3)[labels] + random.normal(0, 0.1, (90, 3))).astype(np.float32)
    >>> def encode(rows, classes):
    ...     return Sight(rows, fine[rows], parts=(3,), class_words=None)
    >>> samekind.learn(rough, labels, second_look=encode).suggested_labels == labels.tolist()
    True
    """

    rows: Ints
    """The requested rows that could be encoded."""
    features: Floats
    """(rows, width): the features of those rows."""
    parts: tuple[int, ...]
    """The widths of the blocks of columns in `features`."""
    class_words: Floats | None
    """(classes, width): the text features of the class names, or None if the encoder has no text tower."""


class SecondEncoder(Protocol):
    """A function that runs the second encoder on some rows and on the class names."""

    def __call__(self, rows: Ints, classes: list[Any]) -> Sight: ...


def revise_beliefs(
    samples: Samples, beliefs: Floats, encode: Callable[[Ints], Sight], seed: int, progress: Progress
) -> Floats:
    """The beliefs, with the unsure ones averaged with those of a fit on the second encoder's features."""
    from samekind.methods.consensus import Consensus  # opening a library needs none of its imports

    unsure, examples = _rows_to_encode(samples, beliefs, np.random.default_rng(seed))
    if not len(unsure):
        return beliefs
    rows, features, parts, words = encode(np.union1d(unsure, examples))
    if not samples.labelled[rows].any():
        return beliefs
    words = None if words is None else widened(words, features.shape[1])
    encoded = replace(
        samples.subset(rows), features=features, parts=parts, class_words=words, column_scales=None
    )
    second = Consensus().fit(encoded, seed, progress)
    is_revised = np.isin(rows, unsure) & second.judged
    revised = beliefs.copy()
    revised[rows[is_revised]] = (beliefs[rows[is_revised]] + second.beliefs[is_revised]) / 2
    return revised


def _rows_to_encode(samples: Samples, beliefs: Floats, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The rows of the least confident objects, and the rows of the examples. Objects are taken whole."""
    objects = samples.objects
    uncertainty = np.zeros(objects.max() + 1)
    np.maximum.at(uncertainty, objects, 1 - beliefs.max(axis=1))
    least_sure = np.argsort(-uncertainty, kind="stable")[: int(_UNSURE_SHARE * len(uncertainty))]
    is_unsure = np.isin(objects, least_sure[uncertainty[least_sure] > 0])
    sure = np.flatnonzero(~is_unsure & samples.labelled)
    groups = beliefs.argmax(axis=1)[sure] * samples.domain_count + samples.domains[sure]
    per_group = max(_EXAMPLES_PER_GROUP, _FEWEST_EXAMPLES // max(len(np.unique(groups)), 1))
    examples = sure[ranks_in_groups(groups, random.random(len(uncertainty))[objects[sure]]) < per_group]
    return np.flatnonzero(is_unsure), np.flatnonzero(np.isin(objects, objects[examples]))
