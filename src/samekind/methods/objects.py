"""Grouping items into objects. A label that the items of an object share counts as one piece of evidence."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.methods.samples import ABSENT

WHOLE_CLASS = 2 / 3
"""An object that holds more than this share of its class's items is split into its items."""


def number_objects(names: Sequence[Hashable], labels: Ints, features: Floats) -> Ints:
    """Each item's object, as a number from 0. `names` has None for an item whose object is not named.

    Items with identical features form one object, since a copy is no independent evidence. Two named objects
    are never joined, because a catalogue's placeholder picture would chain them all together.

    >>> features = np.array([[0], [1], [2], [2]], np.float32)
    >>> number_objects(["lamp", "lamp", None, None], np.zeros(4, int), features).tolist()
    [0, 0, 1, 1]
    """
    whole = _whole_classes(names, labels)
    names = [None if name in whole else name for name in names]
    digests = [hashlib.blake2b(row.tobytes(), digest_size=16).digest() for row in features]
    items = list(zip(digests, names, strict=True))
    named = {digest: name for digest, name in items if name is not None}
    keys = [named.get(digest, digest) if name is None else name for digest, name in items]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys], dtype=np.int64)


def _whole_classes(names: Sequence[Hashable], labels: Ints) -> set[Hashable]:
    """The names of the objects that make up most of their class, as when each class is one product.

    Leaving such an object out would leave nothing to compare it with, so its items are judged one by one.
    """
    counts: defaultdict[Hashable, Counter[int]] = defaultdict(Counter)
    for name, label in zip(names, labels.tolist(), strict=True):
        if label != ABSENT:
            counts[name][label] += 1
    sizes = counts.pop(None, Counter())
    commonest = {name: count.most_common(1)[0] for name, count in counts.items()}
    for label, size in commonest.values():
        sizes[label] += size
    return {name for name, (label, size) in commonest.items() if size > WHOLE_CLASS * sizes[label]}
