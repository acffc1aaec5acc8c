"""Making the index of a view, and revising it for an update."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.library.search.index.views import View
from samekind.library.store.indexes import StoredIndex
from samekind.library.store.rows import NEW, revised

_SAMPLES_OF_A_CLUSTER = 32
_ITERATIONS = 5
_LARGEST_CODE = 127


def new_index(view: View, searched: int, clusters: int) -> StoredIndex:
    """Index all items, in this many clusters of a sample of the first `searched` items."""
    centroids = _centroids(view, searched, clusters)
    codes, steps, numbers = _coded(view, np.arange(len(view.arrays.domains)), centroids)
    return StoredIndex(codes, steps, numbers, centroids, centroids[:0], np.zeros(0, dtype=np.int64))


def revised_index(index: StoredIndex, view: View, origins: Ints) -> StoredIndex:
    """The index with its clusters as they are, for items at these earlier positions or else NEW."""
    is_new = origins == NEW
    steps, numbers = index.steps[origins], index.clusters[origins]
    codes, steps[is_new], numbers[is_new] = _coded(view, np.flatnonzero(is_new), index.centroids)
    return replace(index, codes=revised(index.codes, origins, codes), steps=steps, clusters=numbers)


def cluster_count(items: int, factor: int = 1) -> int:
    """The usual number of clusters for an inverted file, which is a small multiple of sqrt(items)."""
    return min(factor * math.isqrt(items), items, np.iinfo(np.int16).max)


def _centroids(view: View, searched: int, count: int) -> Floats:
    """The means of the clusters that spherical k-means finds in a sample."""
    positions = np.random.default_rng(0).permutation(searched)[: _SAMPLES_OF_A_CLUSTER * count]
    sample = np.concatenate([view.rows(positions[part]) for part in view.parts(len(positions))])
    means = sample[:count]
    for _ in range(_ITERATIONS):
        nearest = _nearest(sample, unit(means))
        shares = (1 / np.bincount(nearest)[nearest]).astype(np.float32)
        means = sparse.csr_array((shares, (nearest, np.arange(len(sample)))), (count, len(sample))) @ sample
    return means


def _coded(
    view: View, positions: Ints, centroids: Floats
) -> tuple[NDArray[np.int8], Floats, NDArray[np.int16]]:
    """The codes, the steps and the clusters of the items at these positions."""
    codes = np.empty((len(positions), centroids.shape[1]), dtype=np.int8)
    steps = np.empty(len(positions), dtype=np.float32)
    clusters = np.empty(len(positions), dtype=np.int16)
    directions = unit(centroids)
    for part in view.parts(len(positions)):
        rows = view.rows(positions[part])
        steps[part] = np.maximum(np.abs(rows).max(axis=1), 1e-12) / _LARGEST_CODE
        codes[part] = np.rint(rows / steps[part, None])
        clusters[part] = _nearest(rows, directions)
    return codes, steps, clusters


def _nearest(rows: Floats, directions: Floats) -> Ints:
    parts = blocks(len(rows), len(directions))
    return np.concatenate([(rows[part] @ directions.T).argmax(axis=1) for part in parts])
