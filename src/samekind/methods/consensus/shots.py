"""A few items of one label that huddle together are shots of one object, even if nobody says so."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samekind.arrays import Floats, Ints, blocks
from samekind.methods.samples import Samples

MOST_SHOTS = 10
"""A larger huddle is more likely a class whose members all look the same."""

_CLOSENESS = 0.6
"""Of the usual squared distance from an item to the nearest one that cannot be a shot of it."""

_LARGEST_SHARE = 1 / 3
_PROBES = 256
_WINDOW = 2048


def join_shots(samples: Samples, objects: Ints, points: Floats, random: np.random.Generator) -> Ints:
    """`objects` with such shots joined, again numbered from 0 without gaps. `points` have unit length."""
    sizes = np.bincount(objects)
    if len(points) <= MOST_SHOTS:
        return objects
    least_cosine = 1 - _CLOSENESS * (1 - _usual_cosine(points, random))
    along = points @ random.standard_normal(points.shape[1], dtype=np.float32)
    joined = objects.copy()
    for label in range(samples.class_count):
        members = np.flatnonzero(samples.labels == label)
        # Joining most of a class would leave it nobody to speak for it.
        most = min(MOST_SHOTS, _LARGEST_SHARE * len(members))
        members = members[(sizes[objects[members]] == 1) & ~samples.reviewed[members]]
        # Shots lie side by side along any axis, so a large class can be searched in windows.
        members = members[np.argsort(along[members], kind="stable")]
        for start in range(0, len(members), _WINDOW):
            window = members[start : start + _WINDOW]
            close = sparse.csr_array(points[window] @ points[window].T >= least_cosine)
            huddles = connected_components(close, directed=False)[1]
            _, first, counts = np.unique(huddles, return_index=True, return_counts=True)
            small = counts[huddles] <= most
            joined[window[small]] = objects[window[first[huddles[small]]]]
    return np.unique(joined, return_inverse=True)[1]


def _usual_cosine(points: Floats, random: np.random.Generator) -> float:
    probes = points[random.permutation(len(points))[:_PROBES]]
    rank = -MOST_SHOTS - 1
    cosines = [
        np.partition(probes[block] @ points.T, rank, axis=1)[:, rank].copy()
        for block in blocks(len(probes), len(points))
    ]
    return float(np.median(np.concatenate(cosines)))
