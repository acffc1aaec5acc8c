"""Pairs of classes that cannot be told apart: two variants, two names for one thing, look-alike species."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from samekind.arrays import Doubles
from samekind.methods.consensus import priors
from samekind.methods.consensus.transition import Tally
from samekind.methods.consensus.votes import Votes


def indistinguishable_pairs(votes: Votes, tally: Tally) -> list[tuple[int, int]]:
    """Pairs whose labels are often predicted as each other, and not because they were mistaken.

    Mistakes between two distinct classes leave the scorers sure of each item, and leave some link between
    label and prediction. So a pair is reported if the scorers are unsure, or if there is clearly no link.
    """

    def by_label_and_prediction(weights: Doubles) -> sparse.csr_array:
        shape = (votes.class_count, votes.class_count)
        return sparse.csr_array((weights, (votes.labels, tally.predicted)), shape)

    counts = by_label_and_prediction(votes.weights.astype(np.float64))
    doubts = by_label_and_prediction(votes.weights * expit(-tally.margins.astype(np.float64)))
    first, second = sparse.triu(counts + counts.T, k=1).nonzero()
    if len(first) == 0:
        return []
    # Each is (2, pairs): of the first label, and of the second.
    labels, others = np.stack([first, second]), np.stack([second, first])
    crossed = counts[labels.ravel(), others.ravel()].reshape(labels.shape)
    within = crossed + counts.diagonal()[labels]
    shares = (crossed + 0.5) / (within + 1)
    errors = np.sqrt((shares * (1 - shares) / (within + 1)).sum(axis=0)) / 2
    doubt = (doubts[labels.ravel(), others.ravel()].reshape(labels.shape) + doubts.diagonal()[labels]).sum(
        axis=0
    )

    is_known = (within >= np.maximum(priors.FEWEST_IN_PAIR, priors.PAIR_SHARE * votes.uses[labels])).all(
        axis=0
    )
    is_unsure = (shares.mean(axis=0) >= priors.PAIR_ERROR) & (doubt >= priors.PAIR_DOUBT * within.sum(axis=0))
    is_unlinked = (shares.mean(axis=0) + 2 * errors >= 0.5) & (
        shares.mean(axis=0) - 2 * errors >= priors.PAIR_ERROR
    )
    found = is_known & (is_unsure | is_unlinked)
    return sorted(zip(first[found].tolist(), second[found].tolist(), strict=True))
