"""Which items count as one when labels are judged."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.methods.samples import ABSENT

WHOLE_CLASS = 2 / 3
"""An object with more of its class's items than this is the class itself, and its labels count singly."""


def number_objects(names: Sequence[Hashable], labels: Ints, features: Floats) -> Ints:
    """A number for each item's object, from 0. `names` has None where no object is named.

    A copy is no evidence for its twin, so copies are one object. But named objects are never joined: a
    catalogue's placeholder picture would chain them all together.
    """
    whole = _whole_classes(names, labels)
    names = [None if name in whole else name for name in names]
    contents = [hashlib.blake2b(row.tobytes(), digest_size=16).digest() for row in features]
    named = {content: name for content, name in zip(contents, names, strict=True) if name is not None}
    keys = [named.get(c, c) if name is None else name for c, name in zip(contents, names, strict=True)]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys], dtype=np.int64)


def _whole_classes(names: Sequence[Hashable], labels: Ints) -> set[Hashable]:
    """Objects that are most of their class, as where the class is the product.

    Leaving one out would leave nothing to compare it with, so its items are judged singly.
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
