"""Each kind of item has judges of its own, and an object is judged through all of its items."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus.dockets import Docket
from samekind.methods.consensus.judges import FIRST_WEIGHTS, NAMES, PROTOTYPES, Judges
from samekind.methods.spaces import KernelClassifier

_STEADINESS = 10.0
_HANDOVER = np.array([0.45, -0.8, 0, 0], dtype=np.float32)


class Bench:
    def __init__(
        self,
        dockets: Sequence[Docket],
        centred: Floats,
        objects: Ints,
        order: Ints,
        landmarks: int,
        words: Floats | None,
    ) -> None:
        """Each kind's landmarks are the first of its docket in `order`. `words` is (classes, width)."""
        places = order.argsort()
        self._seats = []
        for docket in dockets:
            heard, numbers = np.unique(objects[docket.rows], return_inverse=True)
            own = unit(centred[docket.rows] * docket.columns)
            judges = Judges(own, docket.projection, numbers, places[docket.rows].argsort()[:landmarks], words)
            self._seats.append((judges, heard, docket.shares[heard]))
        self.sighted = np.max([judges.sighted for judges, _, _ in self._seats], axis=0)
        """Which judges look at the item."""

    def scores(self, beliefs: Floats) -> Floats:
        """(judges, objects, classes)."""
        scores = np.zeros((len(FIRST_WEIGHTS), *beliefs.shape), dtype=np.float32)
        for judges, heard, shares in self._seats:
            if shares.any():
                scores[:, heard] += shares[:, None] * judges.scores(beliefs[heard])
        return scores

    def classifiers(self, weights: Floats, beliefs: Floats) -> tuple[KernelClassifier, ...]:
        """For items to come, by kind. `weights` are the panel's."""
        classifiers = []
        for judges, heard, shares in self._seats:
            own_weights = reweighed(judges.scores(beliefs[heard]), beliefs[heard], shares, weights)
            classifiers.append(judges.classifier(own_weights, beliefs[heard]))
        return tuple(classifiers)


def reweighed(scores: Floats, beliefs: Floats, shares: Floats, weights: Floats) -> Floats:
    """The panel's weights suit an object seen through all its kinds, and a query is of one kind alone."""
    # Other kinds have had their say on these objects, so their beliefs can teach this one.
    shared = (shares > 0) & (shares < 1)
    weights = _fitted(scores[:, shared], beliefs[shared], weights)
    # Prototypes see through noisy labels, but once those are mended, neighbours draw the finer borders.
    weights += weights[PROTOTYPES] * _HANDOVER
    if borrowed := (shares == 0).mean():
        # Neighbours of another kind are a poorer guide than they seem. The names lose less.
        alone = _fitted(scores[[NAMES]], beliefs, np.zeros(1, np.float32))[0]
        weights[NAMES] = max(weights[NAMES], borrowed * alone)
    return weights


def _fitted(scores: Floats, beliefs: Floats, start: Floats) -> Floats:
    """The weights with which `scores` best predict `beliefs`, as far as they are enough to leave `start`."""

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = log_softmax(np.tensordot(weights, scores, axes=1), axis=1)
        moved = weights - start
        slopes = np.tensordot(scores, np.exp(logs) - beliefs, axes=2) + _STEADINESS * moved
        return _STEADINESS * moved @ moved / 2 - np.vdot(beliefs, logs), slopes

    return np.asarray(minimize(loss, start, jac=True, bounds=[(0, None)] * len(start)).x, dtype=np.float32)
