"""The untrained baseline, from which every gain is measured: the encoder's features and a neighbour vote."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from samekind.arrays import Floats, blocks, normalised
from samekind.methods.capabilities import Capabilities
from samekind.methods.method import Learned
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, Ranking, Space
from samekind.progress import SILENT, Progress

_NEIGHBOURS = 10
_MOST_VOTERS = 30_000
"""The most labelled items that are searched, so that the time does not grow with the square of the items."""


@dataclass(frozen=True)
class Untrained:
    """A method that ranks by the encoder's features. Its beliefs are a vote of each item and its neighbours.

    >>> labels, domains = np.array([1] + [0] * 19 + [1] * 20), np.zeros(40, int)
    >>> features = np.repeat(np.eye(2, dtype=np.float32), 20, axis=0)
    >>> samples = Samples(features, labels, domains, np.arange(40), np.zeros(40, bool), 2, 1)
    >>> int(Untrained().fit(samples).beliefs[0].argmax())
    0
    """

    centre: bool = False
    """Whether each domain's offset is first taken out of the features."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(needs_classes=False)

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        centring = Centring.fit(samples)
        beliefs = samples.one_hot()
        if samples.class_count > 1:
            votes = _neighbours_votes(centring.apply(samples.features, samples.domains), samples, progress)
            # The power lets a clear plurality keep its label, even without a majority.
            beliefs = samples.with_reviews(votes**3)
        beliefs = normalised(beliefs)
        ranking: Ranking = "centred" if self.centre else "encoder"
        return Learned(Space.fit(samples, beliefs, centring, None, ranking), beliefs)


def _neighbours_votes(centred: Floats, samples: Samples, progress: Progress) -> Floats:
    """(N, classes): each item's own vote for its label, plus its neighbours' votes weighted by cosine."""
    given = samples.one_hot()
    voters = np.flatnonzero(samples.labelled)
    if len(voters) > _MOST_VOTERS:
        voters = np.random.default_rng(0).choice(voters, _MOST_VOTERS, replace=False)
    points, voter_labels = centred[voters], given[voters]
    count = min(_NEIGHBOURS, len(voters))
    # A rare label has too few members in other objects to win a vote, so the item's own makes up for them.
    in_own_object = np.zeros((samples.objects.max() + 1, samples.class_count), dtype=np.float32)
    np.add.at(in_own_object, samples.objects[voters], voter_labels)
    votes = given * np.maximum(count - (voter_labels.sum(axis=0) - in_own_object[samples.objects]), 1)
    with progress.task("Comparing neighbours", len(samples)) as advance:
        for block in blocks(len(samples), max(len(voters), count * samples.class_count)):
            similarities = centred[block] @ points.T
            similarities[samples.objects[block, None] == samples.objects[voters]] = -np.inf
            nearest = np.argpartition(similarities, -count, axis=1)[:, -count:]
            weights = np.maximum(np.take_along_axis(similarities, nearest, axis=1), 0)
            weights /= np.maximum(weights.max(axis=1, keepdims=True), 1e-9)
            votes[block] += np.einsum("ij,ijk->ik", weights, voter_labels[nearest])
            advance(block.stop - block.start)
    return np.asarray(votes)
