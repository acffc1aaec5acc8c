"""Whether the library holds anything of a query's class.

The answers follow from the fit and from the labels that people gave. Setting an item aside changes none.
"""

import math
from collections.abc import Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Bools, Floats, Ints, unit
from samekind.library.search.background import TextScorer
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.search.new_sources import known_from_new_source
from samekind.library.store.snapshot import Snapshot
from samekind.methods.samples import ABSENT
from samekind.methods.spaces.parts import FusedItems

_LEAST_MARGIN = 1.3
"""By how many standard deviations a text must pass the best score that chance gives among the classes."""
_COMMON_SHARE = 0.6
"""This much of what all classes have in common is taken out, so that "a photo" is about none of them."""

_EXAMPLES = 4096
_EXAMPLES_OF_A_CLASS = (4, 32)

_class_scorers: WeakKeyDictionary[Snapshot, tuple[Ints, TextScorer]] = WeakKeyDictionary()


def knows_files(
    snapshot: Snapshot, reader: QueryReader, query: QueryFeatures, fused: FusedItems, kinds: Sequence[str]
) -> Bools:
    """Whether each query file, of these kinds, is of a class that the library has."""
    space, fitted_kinds = snapshot.generation.space, set(snapshot.generation.record.fit.kinds.values())
    is_foreign = np.array([kind not in fitted_kinds for kind in kinds], dtype=bool)
    known: Bools = fused.apply(space.accepts)
    if is_foreign.any():
        known = np.where(is_foreign, fused.apply(partial(space.accepts, foreign=True)), known)
    items, stored = snapshot.items, snapshot.items.stored
    for row, own in enumerate(query.positions):
        if own is None:
            continue
        if items.reviewed[own] and not items.set_aside[own]:
            known[row] = True
        elif stored.no_class[own]:
            known[row] = False
        elif items.source_labels[own] != ABSENT and not stored.held_out[own]:
            known[row] = True
    is_open = [own is None or not (stored.fitted[own] or stored.no_class[own]) for own in query.positions]
    return known | known_from_new_source(snapshot, reader, query, fused, ~known & ~is_foreign & is_open)


def class_of_words(snapshot: Snapshot, reader: QueryReader, words: Floats) -> str | None:
    """The class that a text, whose features are `words`, describes. It is None if the library has none such.

    A text describes a class if it suits that class's items far better than unrelated words do. That takes
    no class names, which may be mere codes.
    """
    if snapshot not in _class_scorers:
        numbers, means = _mean_features(snapshot, len(words))
        if not len(numbers):
            return None
        _class_scorers[snapshot] = numbers, TextScorer.of(means, reader.encoder)
    numbers, scorer = _class_scorers[snapshot]
    (scores,) = scorer.scores(words[None])
    by_chance = math.sqrt(2 * math.log(max(len(numbers), 2)))  # about the largest of so many normal values
    is_described = scores.max() > by_chance + _LEAST_MARGIN
    return snapshot.items.classes[numbers[scores.argmax()]] if is_described else None


def _mean_features(snapshot: Snapshot, width: int) -> tuple[Ints, Floats]:
    """The classes that have items, and the mean of some items of each in the leading `width` columns."""
    items, stored = snapshot.items, snapshot.items.stored
    is_decided = items.reviewed & ~items.set_aside
    classes = np.where(is_decided, items.labels, stored.suggested.class_numbers(items.classes))[stored.train]
    positions = np.flatnonzero(classes != ABSENT)
    positions = positions[np.argsort(classes[positions], kind="stable")]
    numbers, starts = np.unique(classes[positions], return_index=True)
    if not len(numbers):
        return numbers, np.empty((0, width), dtype=np.float32)
    most = int(np.clip(_EXAMPLES // len(numbers), *_EXAMPLES_OF_A_CLASS))
    features = snapshot.generation.arrays.features
    examples = [members[:: math.ceil(len(members) / most)] for members in np.split(positions, starts[1:])]
    means = np.stack([unit(features[rows, :width]).mean(axis=0) for rows in examples])
    return numbers, means - _COMMON_SHARE * means.mean(axis=0)
