"""Groups of classes that the features cannot tell apart, found by clustering the confusion matrix.

Examples are variants of a product, two names for one thing, and similar species. The rows of the confusion
matrix of (label, predicted class) are clustered by average linkage, and a cluster is such a group if

1. it is closed: its labels are predicted as its own classes (`_containment`), and
2. within it, the label says little about the prediction, and label errors are not why (`_is_inseparable`).

Where the noise is asymmetric and most errors lie outside the groups, no group is reported, since the groups
are then more likely a part of that noise.
"""

from itertools import combinations

import numpy as np
import scipy
from scipy.special import expit

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.transition import VoteStats
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import alike_classes


def indistinguishable_pairs(votes: Votes, stats: VoteStats, asymmetry: float) -> list[tuple[int, int]]:
    """Every pair of classes that share a group, sorted. `asymmetry` is that of the transition matrix."""
    classes = votes.class_count
    confusion = np.zeros((classes, classes), np.float32)
    np.add.at(confusion, (votes.labels, stats.predicted), votes.weights)
    by_label = np.split(np.argsort(votes.labels), np.bincount(votes.labels, minlength=classes).cumsum())
    column_sums = confusion.sum(axis=0)
    pairs: set[tuple[int, int]] = set()
    for group in _clusters(confusion):
        containment = _containment(confusion[group], column_sums, group)
        if containment >= priors.LEAST_CONTAINMENT:
            rows = np.concatenate([by_label[label] for label in group])
            margins = stats.margins[rows[np.isin(stats.predicted[rows], group)]]
            if _is_inseparable(confusion[np.ix_(group, group)], margins, containment):
                pairs.update(combinations(group.tolist(), 2))
    errors_inside = stats.p_wrong[alike_classes(classes, pairs)[votes.labels, stats.alternatives]].sum()
    return [] if asymmetry > 0.5 and errors_inside < stats.p_wrong.sum() / 2 else sorted(pairs)


def _clusters(confusion: Floats) -> list[Ints]:
    """The small clusters of labels, nested ones included, by the cosines between their rows."""
    profiles = unit(confusion)
    distances = scipy.spatial.distance.squareform(np.maximum(1 - profiles @ profiles.T, 0), checks=False)
    clusters = [np.array([label]) for label in range(len(confusion))]
    for first, second, distance, _ in scipy.cluster.hierarchy.linkage(distances, "average"):
        if distance > 1 - priors.GROUP_COSINE:
            break
        clusters.append(np.union1d(clusters[int(first)], clusters[int(second)]))
    return [cluster for cluster in clusters[len(confusion) :] if len(cluster) <= priors.LARGEST_GROUP]


def _containment(rows: Floats, column_sums: Floats, group: Ints) -> float:
    """P(predicted in the group | label in it) − P(predicted in the group | label outside it).

    `rows` holds the group's rows of the confusion matrix. The result is 0 in three cases:

    1. One of its labels has too few votes that are predicted in the group.
    2. No vote has a label outside the group.
    3. Its labels differ in how often they are predicted as some outside class, as in a chain of errors
       from each class to the next.
    """
    within = rows[:, group].sum(axis=1)
    outside = column_sums.sum() - rows.sum()
    if within.min() < priors.FEWEST_IN_A_GROUP or outside < 1:
        return 0.0
    shares = rows / rows.sum(axis=1, keepdims=True)
    if np.ptp(np.delete(shares, group, axis=1), axis=0).max() > priors.MOST_OUTSIDE_DIFFERENCE:
        return 0.0
    return float(shares[:, group].sum(axis=1).mean() - (column_sums[group].sum() - within.sum()) / outside)


def _is_inseparable(confusion: Floats, margins: Floats, containment: float) -> bool:
    """Whether a group's classes cannot be told apart, from its own confusion matrix and its votes' margins.

    Cohen's κ between label and prediction, with the labels weighted equally, must be at most MOST_KAPPA.
    Label errors between distinct classes lower κ too, but they leave it above 0 and the scorers confident.
    So one of these must hold as well:

    1. The group is a pair, and the scorers are unsure between the two.
    2. Within two standard errors, κ may be 0 and cannot be above MOST_KAPPA.
    3. Within four, κ may be 0, the group is clearly closed, and the margins have one mode. Predictions share
       their training data, so κ varies up to twice as much as its standard error says.
    """
    size = len(confusion)
    totals = confusion.sum(axis=1) + 1
    recalls = (confusion.diagonal() + 1 / size) / totals
    kappa = (recalls.sum() - 1) / (size - 1)
    error = np.sqrt((recalls * (1 - recalls) / totals).sum()) / (size - 1)
    is_unimodal = margins.mean() < priors.MODE_SEPARATION * margins.std()
    rules = (
        size == 2 and expit(-margins).mean() >= priors.UNSURE_RUNNER_UP,
        kappa - 2 * error <= 0 and kappa + 2 * error <= priors.MOST_KAPPA,
        kappa - 4 * error <= 0 and containment >= priors.CLEAR_CONTAINMENT and is_unimodal,
    )
    return bool(kappa <= priors.MOST_KAPPA and any(rules))
