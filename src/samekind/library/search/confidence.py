"""Whether the library holds anything of a query's class.

The answers follow from the fit and from the labels that people gave. Setting an item aside changes none.
"""

import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Bools, Floats, Ints, unit
from samekind.library.search.encoding import QueryFeatures, QueryReader
from samekind.library.store.snapshot import Snapshot
from samekind.methods.samples import ABSENT

_BACKGROUND_WORDS = """
    anchor ant apron balloon barn basket beach bell blanket bolt boot brick broom bucket butterfly cactus
    camel camera carpet cheese cloud coin crab crane curtain dancer door envelope feather fence flag flute
    fork fossil fountain glacier harp island jacket key leaf lion magnet mask moon necklace oven owl
    pillow pipe pumpkin road robot rocket rope saddle salad shell statue suitcase tunnel vase whale window
""".split()  # noqa: SIM905 - a list would take a line for each word
"""Unrelated words, which show how well any text describes a class's items under the library's encoder."""

_LEAST_MARGIN = 1.3
"""By how many standard deviations a text must pass the best score that chance gives among the classes."""
_COMMON_SHARE = 0.6
"""This much of what all classes have in common is taken out, so that "a photo" is about none of them."""

_EXAMPLES = 4096
_EXAMPLES_OF_A_CLASS = (4, 32)

_class_looks: WeakKeyDictionary[Snapshot, tuple[Ints, Floats]] = WeakKeyDictionary()


def knows_file(snapshot: Snapshot, query: QueryFeatures, kinds: Sequence[str]) -> Bools:
    """Whether each query file, of these kinds, is of a class that the library has."""
    space, fitted_kinds = snapshot.generation.space, set(snapshot.generation.record.fit.kinds.values())
    is_foreign = np.array([kind not in fitted_kinds for kind in kinds], dtype=bool)
    known = np.empty(len(kinds), dtype=bool)
    for foreign in set(is_foreign.tolist()):
        rows = is_foreign == foreign
        known[rows] = space.is_familiar(query.features[rows], query.domains[rows], foreign)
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
    return known


def class_of_words(snapshot: Snapshot, reader: QueryReader, words: Floats) -> str | None:
    """The class that a text, whose features are `words`, describes. It is None if the library has none such.

    A text describes a class if it suits that class's items far better than unrelated words do. That takes
    no class names, which may be mere codes.
    """
    if snapshot not in _class_looks:
        _class_looks[snapshot] = _mean_features(snapshot, len(words))
    numbers, means = _class_looks[snapshot]
    if not len(numbers):
        return None
    background = reader.encoder.encode_text(_BACKGROUND_WORDS) @ means.T
    scores = (means @ words - np.median(background, axis=0)) / np.maximum(background.std(axis=0), 1e-6)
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
