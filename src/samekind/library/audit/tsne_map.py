"""A two-dimensional map of a library's vectors, by t-SNE."""

from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.library.store.snapshot import OpenGeneration

_MOST_DOTS = 2000
"""More dots than this would hide each other, and keep a person waiting."""

_COMPONENTS = 50
_PERPLEXITY = 30


_computed: WeakKeyDictionary[OpenGeneration, tuple[Ints, Floats]] = WeakKeyDictionary()


def tsne_map(opened: OpenGeneration) -> tuple[Ints, Floats]:
    """The positions of a sample of the items, and their coordinates. It is computed once a generation."""
    if opened not in _computed:
        train = opened.stored.train
        _computed[opened] = _tsne(opened.generation.arrays.vectors[train], opened.stored.domains[train])
    return _computed[opened]


def _tsne(vectors: Floats, domains: Ints) -> tuple[Ints, Floats]:
    """The rows of a sample of the vectors, and their t-SNE coordinates within the unit square."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    # A small domain gets more than its share, or nobody could see whether it mixes with the others.
    weights = 1 / np.sqrt(np.bincount(domains)[domains])
    count = min(len(vectors), _MOST_DOTS)
    random = np.random.default_rng(0)
    chosen = np.sort(random.choice(len(vectors), count, replace=False, p=weights / weights.sum()))
    if count < 4:
        return chosen, np.array([[0.5, 0.5], [0.2, 0.8], [0.8, 0.8]], dtype=np.float32)[:count]
    # The jitter separates copies of one file, which may be all that there is.
    sample = vectors[chosen] + random.normal(0, 1e-4, (count, vectors.shape[1]))
    reduced = PCA(min(_COMPONENTS, *sample.shape), random_state=0).fit_transform(sample)
    perplexity = min(_PERPLEXITY, (count - 1) / 3)
    places = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(reduced)
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return chosen, np.asarray(places / (2 * np.abs(places).max(axis=0)) + 0.5, dtype=np.float32)
