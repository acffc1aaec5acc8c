"""The judges of one kind of item. They keep sums over the objects, and no table of scores."""

import numpy as np
from scipy import linalg

from samekind.arrays import Floats, Ints, blocks, by_blocks, unit
from samekind.methods.consensus.bench import reweighed
from samekind.methods.consensus.dockets import Docket
from samekind.methods.consensus.judges import SCALE, size_bias, word_directions
from samekind.methods.consensus.neighbours import penalty
from samekind.methods.spaces import KernelClassifier
from samekind.methods.spaces.kernel import nearness
from samekind.methods.spaces.likeness import cosines_without_self
from samekind.methods.statistics import averaging, principal_axes

_PROBES = 5_000


class Seat:
    """An object's items are pooled into one point. Until it has landmarks, the neighbours have no say."""

    def __init__(
        self, docket: Docket, centred: Floats, objects: Ints, order: Ints, words: Floats | None
    ) -> None:
        self._heard, numbers = np.unique(objects[docket.rows], return_inverse=True)
        self._shares, self._projection = docket.shares, docket.projection
        self._places = np.full(len(docket.shares), -1)
        self._places[self._heard] = np.arange(len(self._heard))
        self._order = numbers[order.argsort()[docket.rows].argsort()]
        pool, rows = averaging(numbers), docket.rows

        def pooled(matrix: Floats, normalise: bool) -> Floats:
            def of(block: slice) -> Floats:
                members = pool[block]
                items = unit(centred[rows[members.indices]] * docket.columns) @ matrix
                means = members[:, members.indices] @ (unit(items) if normalise else items)
                return unit(means) if normalise else np.asarray(means)

            return by_blocks(len(self._heard), centred.shape[1], of)

        self._points = pooled(docket.projection, normalise=True)
        # The names span no more columns than the features have, however many classes there are.
        directions = word_directions(words, centred.shape[1])
        axes = principal_axes(directions.T, min(directions.shape))[1] if directions.any() else directions
        self._word_points, self._names = pooled(axes, normalise=False), axes.T @ directions
        spread = (self._word_points[:: 1 + len(self._heard) // _PROBES] @ self._names).std() + np.float32(
            1e-9
        )
        self._words, self._names = directions / spread, self._names / spread
        self.sighted = np.array([0, 1, directions.any(), 0], dtype=np.float32)
        self._landmarks = self._points[:0]

    def take_landmarks(self, count: int, order: Ints | None = None) -> None:
        """The first in `order`, which holds all objects, or else in the order of the items."""
        places = self._order if order is None else self._places[order][self._places[order] >= 0]
        self._landmarks, self.sighted[0] = self._points[places[:count]], 1
        gram = penalty(self._landmarks)
        for block in blocks(len(self._points), count):
            rows = nearness(self._points[block], self._landmarks).astype(np.float64)
            gram += rows.T @ rows
        self._factor = linalg.cholesky(gram, lower=True, overwrite_a=True)
        factor, self._leverages = self._factor.astype(np.float32), np.empty(len(self._points), np.float32)
        for block in blocks(len(self._points), count):
            near = nearness(self._points[block], self._landmarks).T
            rows = linalg.solve_triangular(factor, near, lower=True, overwrite_b=True, check_finite=False)
            self._leverages[block] = np.minimum(np.einsum("ij,ij->j", rows, rows), 0.99)

    def teach(self, lesson: Floats) -> None:
        """`lesson` is (objects, classes)."""
        classes = lesson.shape[1]
        self._sums, self._sizes = (
            np.zeros((self._points.shape[1], classes), np.float32),
            np.zeros(classes, np.float32),
        )
        moments = np.zeros((len(self._landmarks), classes))
        for block in blocks(len(self._points), max(classes, *self._landmarks.shape)):
            points, beliefs = self._points[block], lesson[self._heard[block]]
            self._sums += points.T @ beliefs
            self._sizes += beliefs.sum(axis=0)
            moments += nearness(points, self._landmarks).T @ beliefs
        solved = linalg.cho_solve((self._factor, True), moments) if len(moments) else moments
        self._landmark_weights = solved.astype(np.float32)

    def add_scores(self, scores: Floats, objects: Ints, lesson: Floats) -> None:
        """To (judges, objects, classes), by the share of each object that is of this kind.

        `lesson` is what was taught of these objects, and is left out of their own scores.
        """
        own = np.flatnonzero(self._shares[objects])
        chosen = slice(None) if len(own) == len(objects) else own
        self._add(
            scores, chosen, self._places[objects[own]], lesson[chosen], self._shares[objects[own], None]
        )

    def _add(
        self, scores: Floats, chosen: Ints | slice, places: Ints, beliefs: Floats, shares: Floats
    ) -> None:
        points = self._points[places]
        if len(self._landmarks):
            leverages = self._leverages[places, None]
            predicted = nearness(points, self._landmarks) @ self._landmark_weights
            scores[0, chosen] += (predicted - leverages * beliefs) * (SCALE * shares / (1 - leverages))
        scores[1, chosen] += SCALE * shares * cosines_without_self(points, beliefs, self._sums)
        if self.sighted[2]:
            scores[2, chosen] += shares * self._word_points[places] @ self._names
        scores[3, chosen] += shares * np.log1p(np.maximum(self._sizes - beliefs, 0))

    def classifier(self, weights: Floats, lesson: Floats) -> KernelClassifier:
        """`weights` are the panel's, and `lesson` is what was last taught."""
        places = np.unique(self._order[:_PROBES])
        beliefs = lesson[self._heard[places]]
        scores = np.zeros((len(weights), *beliefs.shape), dtype=np.float32)
        self._add(scores, slice(None), places, beliefs, np.ones((1, 1), np.float32))
        neighbours, prototypes, words, sizes = reweighed(
            scores, beliefs, self._shares[self._heard[places]], weights
        )
        return KernelClassifier(
            self._projection,
            self._landmarks,
            neighbours * SCALE * self._landmark_weights,
            prototypes * SCALE * unit(self._sums.T).T,
            words * self._words,
            size_bias(sizes, self._sizes),
        )

    def closeness(self) -> Floats:
        """(classes, classes): the cosines between the prototypes."""
        prototypes = unit(self._sums.T)
        return np.asarray(prototypes @ prototypes.T)
