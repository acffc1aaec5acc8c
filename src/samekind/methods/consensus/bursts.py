"""Frames of a burst, and a few shots that huddle together, show one object even if nobody says so."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samekind.arrays import Floats, Ints, blocks
from samekind.methods.consensus import priors
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import ranks_in_groups

_PROBES = 256
_ENOUGH_FOR_A_CENTRE = 5_000
_WINDOW = 1024


def join_bursts(samples: Samples, centring: Centring, random: np.random.Generator) -> Ints:
    """The samples' objects with such items joined, again numbered from 0 without gaps."""
    objects, labels = samples.objects, samples.labels
    if len(samples) <= priors.MOST_SHOTS:
        return objects
    # The labels take turns, so that one long burst sets neither the centre nor the usual distances.
    rows = random.permutation(np.flatnonzero(samples.labelled))
    turns = ranks_in_groups(labels[rows], random.random(len(rows)))
    even = rows[np.argsort(turns, kind="stable")[: np.sum(turns <= np.median(np.bincount(labels[rows])))]]
    points = _centred_on(even[:_ENOUGH_FOR_A_CENTRE], samples, centring)
    shot_cosine, burst_cosine = _least_cosines(samples, points, even[:_PROBES])
    is_free = (np.bincount(objects)[objects] == 1) & ~samples.reviewed & samples.labelled
    shots, bursts = objects.copy(), objects.copy()
    for label in np.unique(labels[is_free]):
        members = np.flatnonzero(is_free & (labels == label))
        # Frames share their nearest pivot, so a large class can be searched in windows.
        pivots = points[random.choice(members, 1 + 2 * len(members) // _WINDOW)]
        members = members[np.argsort((points[members] @ pivots.T).argmax(axis=1), kind="stable")]
        for start in range(0, len(members), _WINDOW):
            window = members[start : start + _WINDOW]
            cosines = points[window] @ points[window].T
            for joined, least in ((shots, shot_cosine), (bursts, burst_cosine)):
                groups = connected_components(sparse.csr_array(cosines >= least), directed=False)[1]
                joined[window] = objects[window[np.unique(groups, return_index=True)[1][groups]]]

    # Joining most of a class would leave nothing to compare it with.
    label_sizes = np.bincount(labels + 1)[labels + 1]
    are_shots = np.bincount(shots)[shots] <= np.minimum(priors.MOST_SHOTS, label_sizes / 3)
    labelled = samples.labelled
    left = np.bincount(np.unique(np.column_stack([labels, bursts])[labelled], axis=0)[:, 0])
    enough = left >= max(3, np.median(left[left > 0]) / 2)
    are_bursts = labelled & enough[labels]
    bursts = np.where(are_bursts, bursts, objects)
    is_long = np.bincount(bursts)[bursts] > np.bincount(shots)[shots] * are_shots
    return np.unique(np.where(is_long, bursts, shots), return_inverse=True)[1]


def _centred_on(rows: Ints, samples: Samples, centring: Centring) -> Floats:
    """All items' centred features, with the centre moved to the mean of these rows."""
    features = centring.kinds.evened(samples.features[rows])
    filled = centring.kinds.filled(features)
    sums = (features - centring.offsets[samples.domains[rows]]).sum(axis=0, where=filled)
    offsets = centring.offsets + sums / (filled.sum(axis=0, dtype=np.float32) + 1)
    return replace(centring, offsets=offsets).apply(samples.features, samples.domains)


def _least_cosines(samples: Samples, points: Floats, probes: Ints) -> tuple[float, float]:
    """For two items to be shots of one object, and frames of one burst."""
    labels, rank = samples.labels, -priors.MOST_SHOTS - 1
    beyond_shots, of_other_labels, of_own_label = [], [], []
    for block in blocks(len(probes), len(points)):
        for probe, cosines in zip(probes[block], points[probes[block]] @ points.T, strict=True):
            is_own = labels == labels[probe]
            beyond_shots.append(np.partition(cosines, rank)[rank])
            of_other_labels.append(cosines.max(where=~is_own & samples.labelled, initial=-1))
            of_own_label.append(np.median(cosines[is_own]))
    usual = max(np.median(of_other_labels), np.median(of_own_label))
    return (
        1 - priors.SHOT_DISTANCE * (1 - float(np.median(beyond_shots))),
        1 - priors.BURST_DISTANCE * (1 - float(usual)),
    )
