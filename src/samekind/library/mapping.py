"""The space in two dimensions."""

import numpy as np

from samekind.arrays import Floats, Ints

MOST_DOTS = 2000
"""More would hide each other, and keep a person waiting."""

_COMPONENTS = 50
_PERPLEXITY = 30


def lay_out(vectors: Floats, domains: Ints) -> tuple[Ints, Floats]:
    """The positions of a sample of the items, and their places by t-SNE, within the unit square."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    # A small domain gets more than its share, or nobody could see whether it mixes with the others.
    weights = 1 / np.sqrt(np.bincount(domains)[domains])
    count = min(len(vectors), MOST_DOTS)
    random = np.random.default_rng(0)
    chosen = np.sort(random.choice(len(vectors), count, replace=False, p=weights / weights.sum()))
    if count < 4:
        return chosen, np.array([[0.5, 0.5], [0.2, 0.8], [0.8, 0.8]], dtype=np.float32)[:count]
    # The jitter parts copies of one file, which may be all that there is.
    sample = vectors[chosen] + random.normal(0, 1e-4, (count, vectors.shape[1]))
    reduced = PCA(min(_COMPONENTS, *sample.shape), random_state=0).fit_transform(sample)
    places = TSNE(perplexity=min(_PERPLEXITY, (count - 1) / 3), max_iter=500, random_state=0).fit_transform(
        reduced
    )
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return chosen, np.asarray(places / (2 * np.abs(places).max(axis=0)) + 0.5, dtype=np.float32)
