"""Every item's score against some words, by position, for the searches that combine or reorder scores."""

import numpy as np

from samekind.arrays import Bools, Floats
from samekind.library.search.ranking import word_view
from samekind.library.store.snapshot import Snapshot


def word_scores(snapshot: Snapshot, words: Floats | None) -> Floats:
    """The cosine between a text's features, `words`, and each item's. Test items score 0, as all do for None.

    Cosines to a text run higher in some domains than in others, so each domain's mean is subtracted.
    """
    stored = snapshot.items.stored
    scores = np.zeros(len(stored.ids), dtype=np.float32)
    if words is not None:
        scores[stored.train] = word_view(snapshot, len(words)).scores(np.arange(stored.train.stop), words)
    return scores


def class_bonus(snapshot: Snapshot, name: str) -> Bools:
    """What each item gains by words that name this class: 1 if it is of the class, and otherwise 0.

    The library knows the class better than the encoder knows its name, which may be a mere code.
    """
    return np.asarray(snapshot.items.suggested == snapshot.items.classes.index(name))
