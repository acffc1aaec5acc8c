"""Whether the library holds anything of a query's class."""

from collections.abc import Sequence

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks, unit
from samekind.collection import find_name
from samekind.library.search.encoding import QueryFeatures
from samekind.library.store.snapshot import Snapshot

_LEAST_MARGIN = 2.0
"""How far a class must outscore the rest for a text to be about it, in standard deviations."""


def knows_file(snapshot: Snapshot, query: QueryFeatures, kinds: Sequence[str]) -> Bools:
    """Whether each query file, of these kinds, is of a class that the library has."""
    generation = snapshot.generation
    known = np.empty(len(kinds), dtype=bool)
    for row, (kind, own) in enumerate(zip(kinds, query.positions, strict=True)):
        is_new_kind = kind not in generation.record.fit.kinds.values()
        known[row] = generation.space.is_familiar(query.features[[row]], query.domains[[row]], is_new_kind)[0]
        # A fitted item has shaped the prototypes itself, and the audit has judged it out of fold.
        if own is not None and snapshot.items.entry(own).no_class:
            known[row] = False
    return known


def knows_words(snapshot: Snapshot, text: str, words: Floats) -> bool:
    """Whether the text, whose features are `words`, is about a class that the library has."""
    items, train = snapshot.items, snapshot.items.stored.train
    if not items.classes or find_name(text, items.classes) is not None:
        return True
    features, domains = snapshot.generation.arrays.features[train], items.stored.domains[train]
    cosines = np.concatenate([unit(features[b, : len(words)]) @ words for b in blocks(*features.shape)])
    means = np.bincount(domains, cosines) / np.maximum(np.bincount(domains), 1)
    return _a_class_stands_out(cosines - means[domains], items.suggested[train])


def _a_class_stands_out(scores: Floats, suggested: Ints) -> bool:
    """Whether the items of the best-scoring class score clearly higher than all others."""
    _, classes, sizes = np.unique(suggested, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return True
    best = classes == (np.bincount(classes, scores) / sizes).argmax()
    high, low = scores[best].mean(), scores[~best].mean()
    return bool(high - low > _LEAST_MARGIN * (scores - np.where(best, high, low)).std())


def class_of_words(snapshot: Snapshot, text: str, words: Floats) -> str | None:
    """The class that the text, whose features are `words`, is about, or None if the library has none such."""
    items, train = snapshot.items, snapshot.items.stored.train
    if not items.classes or not knows_words(snapshot, text, words):
        return None
    cosines = unit(snapshot.generation.arrays.features[train, : len(words)]) @ words
    classes, numbers, sizes = np.unique(items.suggested[train], return_inverse=True, return_counts=True)
    return (
        find_name(text, items.classes)
        or items.classes[classes[(np.bincount(numbers, cosines) / sizes).argmax()]]
    )
