"""Making the index of a view, and revising it for an update."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft, sparse

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.library.search.index.views import View
from samekind.library.store.indexes import StoredIndex
from samekind.library.store.rows import NEW, revised
from samekind.methods.statistics import principal_axes

_SAMPLES_OF_A_CLUSTER = 32
_ITERATIONS = 5
_LARGEST_CODE = 127

_SAMPLES_FOR_AXES = 5000
_HEADROOM = 1.5
"""A sketch can hold this many times the sample's largest value."""


def new_index(view: View, searched: int, clusters: int) -> StoredIndex:
    """Index all items, in this many clusters of a sample of the first `searched` items."""
    positions = np.random.default_rng(0).permutation(searched)[: _SAMPLES_OF_A_CLUSTER * clusters]
    sample = np.concatenate([view.rows(positions[part]) for part in view.parts(len(positions))])
    centroids = _centroids(sample, clusters)
    encoding, decoding = _sketching(sample[:_SAMPLES_FOR_AXES], centroids, view.sketch_width)
    coded = _coded(view, np.arange(len(view.arrays.domains)), centroids, encoding)
    return StoredIndex(
        codes=coded.codes,
        steps=coded.steps,
        clusters=coded.clusters,
        centroids=centroids,
        sketches=coded.sketches.take(np.argsort(coded.clusters, kind="stable"), axis=1),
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
    steps[is_new] = new.steps
    clusters[is_new] = new.clusters
    places = index.places[origins]
    places[is_new] = len(index.places) + np.arange(len(new.steps))
    sketches = np.hstack([index.sketches, new.sketches])
    return replace(
        index,
        codes=revised(index.codes, origins, new.codes),
        steps=steps,
        clusters=clusters,
        sketches=sketches.take(places[np.argsort(clusters, kind="stable")], axis=1),
    )


def cluster_count(items: int) -> int:
    """The usual number of clusters for a coarse quantiser, which is sqrt(items)."""
    return min(math.isqrt(items), np.iinfo(np.int16).max)


def _centroids(sample: Floats, count: int) -> Floats:
    """The means of the clusters that spherical k-means finds."""
    means = sample[:count]
    for _ in range(_ITERATIONS):
        nearest = _nearest(sample, unit(means))
        shares = (1 / np.bincount(nearest)[nearest]).astype(np.float32)
        means = sparse.csr_array((shares, (nearest, np.arange(len(sample)))), (count, len(sample))) @ sample
    return means


def _sketching(sample: Floats, centroids: Floats, width: int) -> tuple[Floats, Floats]:
    """The `encoding` and the `decoding` of sketches, by PCA of the rows' offsets from their centroids.

    The principal axes are mixed by a cosine transform without its constant row. So all of a sketch's values
    have one scale, and they sum to zero, which `Scan` needs.
    """
    if len(centroids) == 1:
        return centroids.T[:, :0], centroids.T[:, :0]
    offsets = sample - centroids[_nearest(sample, unit(centroids))]
    principal = principal_axes(offsets, width - 1)[1]
    mixing = fft.dct(np.eye(width, dtype=np.float32), axis=0, norm="ortho")[1 : 1 + principal.shape[1]]
    axes = principal @ mixing
    step = max(_HEADROOM * np.abs(offsets @ axes).max(), 1e-6) / _LARGEST_CODE
    return axes / step, axes * step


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
    sketches = np.empty((axes, len(positions)), dtype=np.int8)
    directions, encoded_centroids = unit(centroids), centroids @ encoding
    for part in view.parts(len(positions)):
        rows = view.rows(positions[part])
        steps[part] = np.maximum(np.abs(rows).max(axis=1), 1e-12) / _LARGEST_CODE
        codes[part] = np.rint(rows / steps[part, None])
        clusters[part] = _nearest(rows, directions)
        offsets = rows @ encoding - encoded_centroids[clusters[part]]
        # An offset that is too long is shortened, since clipping it would change its sum.
        largest = np.abs(offsets).max(axis=1, keepdims=True, initial=_LARGEST_CODE)
        sketches[:, part] = np.rint(offsets * (_LARGEST_CODE / largest)).T
    return _Coded(codes, steps, clusters, sketches)


def _nearest(rows: Floats, directions: Floats) -> Ints:
    parts = blocks(len(rows), len(directions))
    return np.concatenate([(rows[part] @ directions.T).argmax(axis=1) for part in parts])
