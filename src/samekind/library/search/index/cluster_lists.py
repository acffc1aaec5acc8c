"""The index for vectors without classes: an inverted list for each cluster of spherical k-means."""

import math
from pathlib import Path

import numpy as np

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.library.search.index.interface import Index, list_keys
from samekind.library.store.inverted_lists import save_lists

_SAMPLES_OF_A_CLUSTER = 50
_ITERATIONS = 8

_BREADTH = 32
"""A query scans this many times the square root of the number of items in the domain.

That keeps recall@10 above 0.95, which a test checks at the smallest size that is indexed.
"""


class ClusterLists(Index):
    """Scans the clusters in the order of their centroids' scores, until it has seen enough items."""

    def nearest(self, vector: Floats, domain: int, count: int) -> Ints | None:
        assert self.lists.centroids is not None
        starts, ends = self._bounds(domain, np.arange(self.list_count))
        order = np.argsort(-(self.lists.centroids @ vector))
        seen = (ends - starts)[order].cumsum()
        enough = max(_BREADTH * math.sqrt(seen[-1]), _BREADTH * count)
        if enough >= seen[-1]:
            return None
        return self._scan(vector, domain, order[: seen.searchsorted(enough) + 1], count)[0]


def write_cluster_lists(folder: Path, vectors: Floats, domains: Ints) -> None:
    """Cluster a sample of the N vectors into sqrt(N) clusters, and put every vector in its nearest."""
    count = math.isqrt(len(vectors))
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: _SAMPLES_OF_A_CLUSTER * count]]
    centroids = sample[:count]
    for _ in range(_ITERATIONS):
        sums = np.zeros_like(centroids)
        np.add.at(sums, _nearest_centroids(sample, centroids), sample)
        centroids = unit(sums)
    save_lists(folder, list_keys(domains, _nearest_centroids(vectors, centroids), count), vectors, centroids)


def _nearest_centroids(vectors: Floats, centroids: Floats) -> Ints:
    parts = blocks(len(vectors), len(centroids))
    return np.concatenate([(vectors[part] @ centroids.T).argmax(axis=1) for part in parts])
