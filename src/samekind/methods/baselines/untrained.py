"""No learning: the baseline that every gain is measured from."""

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


@dataclass(frozen=True)
class Untrained:
    """Ranks by the encoder's features. Its beliefs are a plain vote of each item and its neighbours."""

    centre: bool = False
    """Take each domain's offset out of the features first."""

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
    given = samples.one_hot()
    voters = np.flatnonzero(samples.labelled)
    if len(voters) > _MOST_VOTERS:  # or time would grow with the square of the items
        voters = np.random.default_rng(0).choice(voters, _MOST_VOTERS, replace=False)
    points, ballots = centred[voters], given[voters]
    count = min(_NEIGHBOURS, len(voters))
    # A class cannot fill more seats than it has members in other objects, so a rare label holds the rest.
    in_own_object = np.zeros((samples.objects.max() + 1, samples.class_count), dtype=np.float32)
    np.add.at(in_own_object, samples.objects[voters], ballots)
    votes = given * np.maximum(count - (ballots.sum(axis=0) - in_own_object[samples.objects]), 1)
    with progress.task("Comparing neighbours", len(samples)) as advance:
        for block in blocks(len(samples), max(len(voters), count * samples.class_count)):
            similarities = centred[block] @ points.T
            similarities[samples.objects[block, None] == samples.objects[voters]] = -np.inf
            nearest = np.argpartition(similarities, -count, axis=1)[:, -count:]
            weights = np.maximum(np.take_along_axis(similarities, nearest, axis=1), 0)
            weights /= np.maximum(weights.max(axis=1, keepdims=True), 1e-9)
            votes[block] += np.einsum("ij,ijk->ik", weights, ballots[nearest])
            advance(block.stop - block.start)
    return np.asarray(votes)
