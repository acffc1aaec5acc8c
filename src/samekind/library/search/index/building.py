"""Making the index of a view, and revising it for an update."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.library.search.index.views import View
from samekind.library.store.indexes import StoredIndex
from samekind.library.store.rows import NEW, revised
from samekind.methods.statistics import principal_axes

_SAMPLES_OF_A_CLUSTER = 32
_ITERATIONS = 5
_LARGEST_CODE = 127

_SKETCH_AXES = 64
"""A sketch fills one line of the CPU's cache."""
_SAMPLES_FOR_AXES = 5000
_HEADROOM = 1.5
"""A sketch can hold this many times the sample's largest value on each axis."""


def new_index(view: View, searched: int, clusters: int) -> StoredIndex:
    """Index all items, in this many clusters of a sample of the first `searched` items."""
    positions = np.random.default_rng(0).permutation(searched)[: _SAMPLES_OF_A_CLUSTER * clusters]
    sample = np.concatenate([view.rows(positions[part]) for part in view.parts(len(positions))])
    centroids = _centroids(sample, clusters)
    encoding, decoding = _sketching(sample[:_SAMPLES_FOR_AXES], centroids)
    coded = _coded(view, np.arange(len(view.arrays.domains)), centroids, encoding)
    return StoredIndex(
        codes=coded.codes,
        steps=coded.steps,
        clusters=coded.clusters,
        centroids=centroids,
        sketches=coded.sketches[np.argsort(coded.clusters, kind="stable")],
        encoding=encoding,
        decoding=decoding,
        domain_means=centroids[:0],
        domain_sizes=np.zeros(0, dtype=np.int64),
    )


def revised_index(index: StoredIndex, view: View, origins: Ints) -> StoredIndex:
    """The index with its clusters as they are, for items at these earlier positions or else NEW."""
    is_new = origins == NEW
    new = _coded(view, np.flatnonzero(is_new), index.centroids, index.encoding)
    steps, clusters = index.steps[origins], index.clusters[origins]
    sketches = index.sketches[index.places[origins]]
    steps[is_new] = new.steps
    clusters[is_new] = new.clusters
    sketches[is_new] = new.sketches
    return replace(
        index,
        codes=revised(index.codes, origins, new.codes),
        steps=steps,
        clusters=clusters,
        sketches=sketches[np.argsort(clusters, kind="stable")],
    )


def cluster_count(items: int, factor: int = 1) -> int:
    """The usual number of clusters for an inverted file, which is a small multiple of sqrt(items)."""
    return min(factor * math.isqrt(items), items, np.iinfo(np.int16).max)


def _centroids(sample: Floats, count: int) -> Floats:
    """The means of the clusters that spherical k-means finds."""
    means = sample[:count]
    for _ in range(_ITERATIONS):
        nearest = _nearest(sample, unit(means))
        shares = (1 / np.bincount(nearest)[nearest]).astype(np.float32)
        means = sparse.csr_array((shares, (nearest, np.arange(len(sample)))), (count, len(sample))) @ sample
    return means


def _sketching(sample: Floats, centroids: Floats) -> tuple[Floats, Floats]:
    """The `encoding` and the `decoding` of sketches, by PCA of the rows' offsets from their centroids."""
    if len(centroids) == 1:
        return centroids.T[:, :0], centroids.T[:, :0]
    offsets = sample - centroids[_nearest(sample, unit(centroids))]
    axes = principal_axes(offsets, _SKETCH_AXES)[1]
    steps = np.maximum(_HEADROOM * np.abs(offsets @ axes).max(axis=0), 1e-6) / _LARGEST_CODE
    return axes / steps, axes * steps


class _Coded(NamedTuple):
    """The arrays of `StoredIndex` for some items, all in the order of those items."""

    codes: NDArray[np.int8]
    steps: Floats
    clusters: NDArray[np.int16]
    sketches: NDArray[np.int8]


def _coded(view: View, positions: Ints, centroids: Floats, encoding: Floats) -> _Coded:
    width, axes = encoding.shape
    codes = np.empty((len(positions), width), dtype=np.int8)
    steps = np.empty(len(positions), dtype=np.float32)
    clusters = np.empty(len(positions), dtype=np.int16)
    sketches = np.empty((len(positions), axes), dtype=np.int8)
    directions, encoded_centroids = unit(centroids), centroids @ encoding
    for part in view.parts(len(positions)):
        rows = view.rows(positions[part])
        steps[part] = np.maximum(np.abs(rows).max(axis=1), 1e-12) / _LARGEST_CODE
        codes[part] = np.rint(rows / steps[part, None])
        clusters[part] = _nearest(rows, directions)
        offsets = rows @ encoding - encoded_centroids[clusters[part]]
        sketches[part] = np.rint(offsets.clip(-_LARGEST_CODE, _LARGEST_CODE))
    return _Coded(codes, steps, clusters, sketches)


def _nearest(rows: Floats, directions: Floats) -> Ints:
    parts = blocks(len(rows), len(directions))
    return np.concatenate([(rows[part] @ directions.T).argmax(axis=1) for part in parts])
