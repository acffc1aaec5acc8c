"""Classes that cannot be told apart: variants of a product, two names for one thing, look-alike species.

Labels are clustered by the classes that their items are predicted as. Within each cluster, Cohen's κ between
label and prediction says how far the classes are told apart. Mistakes between distinct classes lower κ too,
but they leave some link between label and prediction, and two modes with the scorers sure of each item.
"""

from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.transition import Tally
from samekind.methods.consensus.votes import Votes
from samekind.methods.noise import alike_classes


def indistinguishable_pairs(votes: Votes, tally: Tally, pattern: float) -> list[tuple[int, int]]:
    """Each two classes of every group that cannot be told apart. `pattern` is that of `Transition`."""
    counts = np.zeros((votes.class_count, votes.class_count), np.float32)
    np.add.at(counts, (votes.labels, tally.predicted), votes.weights)
    by_label = np.split(np.argsort(votes.labels), np.bincount(votes.labels, minlength=len(counts)).cumsum())
    predicted = counts.sum(axis=0)
    pairs: set[tuple[int, int]] = set()
    for group in _clusters(counts):
        if (closure := _closure(counts[group], predicted, group)) >= priors.LEAST_CLOSURE:
            rows = np.concatenate([by_label[label] for label in group])
            margins = tally.margins[rows[np.isin(tally.predicted[rows], group)]]
            if _is_indistinguishable(counts[np.ix_(group, group)], margins, closure):
                pairs.update(combinations(group.tolist(), 2))
    # Where mistakes go one way in most classes, these groups are more likely a part of that pattern.
    inside = tally.p_wrong[alike_classes(len(counts), pairs)[votes.labels, tally.rivals]].sum()
    return [] if pattern > 0.5 and inside < tally.p_wrong.sum() / 2 else sorted(pairs)


def _clusters(counts: Floats) -> list[Ints]:
    """The small clusters, nested ones too, of average linkage by the cosines between the rows."""
    profiles = unit(counts)
    distances = squareform(np.maximum(1 - profiles @ profiles.T, 0), checks=False)
    clusters = [np.array([label]) for label in range(len(counts))]
    for first, second, distance, _ in linkage(distances, "average"):
        if distance > 1 - priors.GROUP_COSINE:
            break
        clusters.append(np.union1d(clusters[int(first)], clusters[int(second)]))
    return [cluster for cluster in clusters[len(counts) :] if len(cluster) <= priors.LARGEST_GROUP]


def _closure(counts: Floats, predicted: Floats, group: Ints) -> float:
    """The share of the group's labels that are predicted as one of its classes, less that of other labels.

    `counts` has the rows of the group's labels, and `predicted` the sum of all rows. It is 0 for a group of too
    few items, and for one that is only a link in a chain of mistakes from class to class.
    """
    within, others = counts[:, group].sum(axis=1), predicted.sum() - counts.sum()
    if within.min() < priors.FEWEST_IN_A_GROUP or others < 1:
        return 0.0
    shares = counts / counts.sum(axis=1, keepdims=True)
    if np.ptp(np.delete(shares, group, axis=1), axis=0).max() > priors.MOST_LEAK:
        return 0.0
    return float(shares[:, group].sum(axis=1).mean() - (predicted[group].sum() - within.sum()) / others)


def _is_indistinguishable(counts: Floats, margins: Floats, closure: float) -> bool:
    """`counts` is (label, prediction) within one group, and `margins` are those of the votes counted."""
    size, within = len(counts), counts.sum(axis=1) + 1
    recalls = (counts.diagonal() + 1 / size) / within
    kappa = (recalls.sum() - 1) / (size - 1)
    error = np.sqrt((recalls * (1 - recalls) / within).sum()) / (size - 1)
    is_unsure = size == 2 and expit(-margins).mean() >= priors.PAIR_DOUBT
    is_unlinked = kappa - 2 * error <= 0 and kappa + 2 * error <= priors.MOST_KAPPA
    # Predictions share their teachers, so chance links are up to twice as strong as `error` says.
    may_be_unlinked = kappa - 4 * error <= 0 and closure >= priors.CLEAR_CLOSURE
    has_one_mode = margins.mean() < priors.MODE_SEPARATION * margins.std()
    return bool(kappa <= priors.MOST_KAPPA and (is_unsure or is_unlinked or (may_be_unlinked and has_one_mode)))
