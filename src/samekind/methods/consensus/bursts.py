"""Single-linkage clustering within each label, to find the items that show one object without saying so.

Such items are no independent evidence for their label, so they are joined. There are two thresholds:

    shots     very similar items, of which up to MOST_SHOTS are joined
    bursts    near-identical frames, of which any number are joined

Neither is used where items that near often have different labels. They were then labelled one by one, as the
sizes of a standard part may be, and joining those that agree would thin out the right labels alone.

`near_pairs` is not used for this search. It keeps only a few neighbours of each item, which is enough to
report duplicates, but may leave a long burst in pieces. Here all pairs in a window are compared.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy
from scipy import sparse

from samekind.arrays import Bools, Floats, Ints, blocks
from samekind.methods.consensus import priors
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import group_sizes, ranks_in_groups

_ENOUGH_FOR_THRESHOLDS = 256
_ENOUGH_FOR_A_CENTRE = 5_000
_WINDOW = 1024
"""A label with more items than this is searched in windows of this many, so that the time stays linear."""


def join_bursts(samples: Samples, centring: Centring, random: np.random.Generator) -> Ints:
    """Each item's object once shots and bursts are joined, again numbered from 0 without gaps."""
    objects, labels = samples.objects, samples.labels
    if len(samples) <= priors.MOST_SHOTS:
        return objects
    balanced = _balanced_rows(samples, random)
    points = _centred_on(balanced[:_ENOUGH_FOR_A_CENTRE], samples, centring)
    shot_cosine, burst_cosine = _thresholds(samples, points, balanced[:_ENOUGH_FOR_THRESHOLDS])
    shots, bursts = objects.copy(), objects.copy()
    for window in _windows(samples, points, random):
        cosines = points[window] @ points[window].T
        shots[window] = objects[window[_first_in_component(cosines >= shot_cosine)]]
        bursts[window] = objects[window[_first_in_component(cosines >= burst_cosine)]]

    # Joining most of a class would leave nothing to compare it with.
    are_shots = group_sizes(shots) <= np.minimum(priors.MOST_SHOTS, group_sizes(labels - ABSENT) / 3)
    bursts = np.where(_label_keeps_enough(samples, bursts), bursts, objects)
    joined = np.where(are_shots & (group_sizes(shots) >= group_sizes(bursts)), shots, bursts)
    return np.unique(joined, return_inverse=True)[1]


def _balanced_rows(samples: Samples, random: np.random.Generator) -> Ints:
    """Random rows that alternate among the labels, so that one long burst cannot dominate a sample."""
    rows = random.permutation(np.flatnonzero(samples.labelled))
    ranks = ranks_in_groups(samples.labels[rows], random.random(len(rows)))
    count = np.sum(ranks <= np.median(np.bincount(samples.labels[rows])))
    return rows[np.argsort(ranks, kind="stable")[:count]]


def _centred_on(rows: Ints, samples: Samples, centring: Centring) -> Floats:
    """All items' centred features, with the centre moved to the mean of these rows."""
    features = centring.kinds.normalise_parts(samples.features[rows])
    filled = centring.kinds.filled(features)
    sums = (features - centring.offsets[samples.domains[rows]]).sum(axis=0, where=filled)
    offsets = centring.offsets + sums / (filled.sum(axis=0, dtype=np.float32) + 1)
    return replace(centring, offsets=offsets).apply(samples.features, samples.domains)


def _thresholds(samples: Samples, points: Floats, rows: Ints) -> tuple[float, float]:
    """The least cosine between two shots, and between two frames of a burst, from these rows' distances.

    A threshold at which nothing is to be joined is infinite.
    """
    rank = -priors.MOST_SHOTS - 1
    beyond_shots, of_other_labels, of_own_label, nearest = [], [], [], []
    for block in blocks(len(rows), len(points)):
        for row, cosines in zip(rows[block], points[rows[block]] @ points.T, strict=True):
            is_own = samples.labels == samples.labels[row]
            beyond_shots.append(np.partition(cosines, rank)[rank])
            of_other_labels.append(cosines.max(where=~is_own & samples.labelled, initial=-1))
            of_own_label.append(np.median(cosines[is_own]))
            nearest.append(
                cosines.max(where=samples.labelled & (samples.objects != samples.objects[row]), initial=-1)
            )
    disagrees = np.array(of_other_labels) >= nearest

    def if_labels_agree(cosine: float) -> float:
        are_near = np.array(nearest) >= cosine
        share = np.sum(are_near & disagrees) / (are_near.sum() + priors.AGREEING_PSEUDO_COUNTS)
        return cosine if share <= priors.MOST_DISAGREEING else np.inf

    shot_scale = 1 - float(np.median(beyond_shots))
    burst_scale = 1 - float(max(np.median(of_other_labels), np.median(of_own_label)))
    return (
        if_labels_agree(1 - priors.SHOT_DISTANCE * shot_scale),
        if_labels_agree(1 - priors.BURST_DISTANCE * burst_scale),
    )


def _windows(samples: Samples, points: Floats, random: np.random.Generator) -> Iterator[Ints]:
    """Sets of rows of one label that may be joined: unreviewed items that are alone in their object.

    The rows are sorted by their nearest random pivot, so that a burst tends to fall into one window.
    """
    is_free = (group_sizes(samples.objects) == 1) & ~samples.reviewed & samples.labelled
    for label in np.unique(samples.labels[is_free]):
        members = np.flatnonzero(is_free & (samples.labels == label))
        pivots = points[random.choice(members, 1 + 2 * len(members) // _WINDOW)]
        members = members[np.argsort((points[members] @ pivots.T).argmax(axis=1), kind="stable")]
        yield from np.split(members, range(_WINDOW, len(members), _WINDOW))


def _first_in_component(adjacency: Bools) -> Ints:
    """For each node of a graph, the first node of its connected component."""
    components = scipy.sparse.csgraph.connected_components(sparse.csr_array(adjacency), directed=False)[1]
    return np.asarray(np.unique(components, return_index=True)[1][components])


def _label_keeps_enough(samples: Samples, bursts: Ints) -> Bools:
    """Whether each item's label keeps three objects, and half as many as the median label, after joining."""
    left = np.bincount(np.unique(np.column_stack([samples.labels, bursts])[samples.labelled], axis=0)[:, 0])
    is_enough = left >= max(3, np.median(left[left > 0]) / 2)
    return np.asarray(samples.labelled & is_enough[samples.labels])
