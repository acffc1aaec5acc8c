"""Every item's score against a query, by position, for the searches that combine or reorder scores."""

import numpy as np

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.collection import find_name
from samekind.library.store.snapshot import Snapshot


def look_vectors(snapshot: Snapshot, features: Floats, domains: Ints) -> Floats:
    """The centred unit features without the adapted block, by whose cosine a search by look ranks."""
    generation = snapshot.generation
    without = slice(-1, None) if generation.record.fit.adapted else slice(0)
    return generation.space.centred_with_kinds(features, domains, without)[0]


def look_scores(snapshot: Snapshot, look: Floats) -> Floats:
    """The cosine between one of `look_vectors` and that of each item."""
    stored = snapshot.generation.arrays
    parts = blocks(*stored.features.shape)
    return np.concatenate(
        [look_vectors(snapshot, stored.features[b], stored.domains[b]) @ look for b in parts]
    )


def word_scores(snapshot: Snapshot, text: str, words: Floats | None, use_classes: bool) -> Floats:
    """The cosine between the text's features, `words`, and those of each item but the test items.

    Cosines to a text run higher in some domains than in others, so each domain's mean is subtracted.
    """
    items, train = snapshot.items, snapshot.items.stored.train
    features, domains = snapshot.generation.arrays.features[train], items.stored.domains[train]
    scores = np.zeros(len(domains), dtype=np.float32)
    if words is not None:
        cosines = np.concatenate([unit(features[b, : len(words)]) @ words for b in blocks(*features.shape)])
        means = np.bincount(domains, cosines) / np.maximum(np.bincount(domains), 1)
        scores += cosines - means[domains]
    named = find_name(text, items.classes)
    if named is not None and use_classes:
        # The library knows this class better than the encoder knows its name, which may be a mere code.
        scores += items.suggested[train] == items.classes.index(named)
    return scores
