"""Every item's score against a query, by position, for the searches that combine or reorder scores."""

import numpy as np

from samekind.arrays import Floats
from samekind.collection import find_name
from samekind.library.search.ranking import word_view
from samekind.library.store.snapshot import Snapshot


def word_scores(snapshot: Snapshot, text: str, words: Floats | None, use_classes: bool) -> Floats:
    """The cosine between the text's features, `words`, and those of each item but the test items.

    Cosines to a text run higher in some domains than in others, so each domain's mean is subtracted.
    """
    items, train = snapshot.items, snapshot.items.stored.train
    scores = np.zeros(train.stop, dtype=np.float32)
    if words is not None:
        scores += word_view(snapshot, len(words)).scores(np.arange(train.stop), words)
    named = find_name(text, items.classes)
    if named is not None and use_classes:
        # The library knows this class better than the encoder knows its name, which may be a mere code.
        scores += items.suggested[train] == items.classes.index(named)
    return scores
