"""The text feature of each class, from its items' titles where a manifest has a column of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from samekind.arrays import Floats, unit
from samekind.collection import Item, title_of
from samekind.encoders import Encoder

_MOST_TITLES = 16
"""The most titles of one class that are encoded. A text costs about as much as a picture."""
_WEISZFELD_STEPS = 50
_LEAST_DISTANCE = 1e-6


def class_text_features(
    encoder: Encoder, items: Sequence[Item], column: str | None, classes: Sequence[str]
) -> Floats | None:
    """A text feature for each class, or None if the encoder has no text tower.

    It is the geometric median of the features of the class's titles, which the titles of misfiled items
    hardly move. A class whose items have no title in the `column` is described by its name.
    """
    titles: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for item in items:
        if column and (title := title_of(item, column)):
            titles[item.label][title] += 1
    if not titles:
        return encoder.encode_class_names(classes)
    chosen = [_commonest(titles[name] or Counter([name])) for name in classes]
    features = encoder.encode_class_names([title for counts in chosen for title in counts])
    if features is None:
        return None
    by_class = np.split(features, np.cumsum([len(counts) for counts in chosen])[:-1])
    weights = [np.array(list(counts.values()), dtype=np.float32) for counts in chosen]
    return unit(np.stack([geometric_median(*pair) for pair in zip(by_class, weights, strict=True)]))


def _commonest(titles: Counter[str]) -> dict[str, int]:
    """The commonest titles with their counts. Ties are broken at random, since manifests are often sorted."""
    in_order = sorted(titles)
    shuffled = [in_order[place] for place in np.random.default_rng(0).permutation(len(in_order))]
    return dict(Counter({title: titles[title] for title in shuffled}).most_common(_MOST_TITLES))


def geometric_median(points: Floats, weights: Floats) -> Floats:
    """The point with the least weighted sum of distances to the points, by Weiszfeld's algorithm.

    Shapes: (n, width), (n,) -> (width,).

    >>> geometric_median(np.array([[0.0], [1.0], [100.0]]), np.ones(3)).round(3)
    array([1.])
    """
    median: Floats = np.average(points, axis=0, weights=weights)
    for _ in range(_WEISZFELD_STEPS):
        distances = np.maximum(np.linalg.norm(points - median, axis=1), _LEAST_DISTANCE)
        median = np.average(points, axis=0, weights=weights / distances)
    return median
