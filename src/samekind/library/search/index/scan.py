"""Finding a query's likely hits in an index.

Every item's score is estimated from its centroid and its sketch, in one 8-bit product over all sketches. The
codes are then read in the order of the estimates, until the next estimate is too far short of the best
scores, given how far the estimates have been out for this query.
"""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, Ints
from samekind.library.store.indexes import StoredIndex

Added: TypeAlias = Floats | Bools | None
"""A number to add to each item's score, by position."""

_SKETCHES_OF_A_CODE = 50
"""About this many sketches are scanned in the time that one item's code is read in."""

_LARGEST_WEIGHT = 63
"""The query's weight on each axis of the sketches is rounded to 7 bits."""
_SMALLEST_STEP = 1e-7
"""With no smaller step than this, every score is a number of steps that fits in 32 bits."""

_SAMPLE_STRIDE = 64
"""The bar for the first codes to read is taken from a sample of the estimates, with one of this many."""
_FEWEST_TRIED = 400
"""About this many codes at least are read first, and the error of the estimates is measured on them."""
_DEVIATIONS = 3.5
"""An item is passed over if its estimate is this many standard deviations of that error short of the best.

The best items are those that their estimates underrate most. See `benchmarks/index_recall.py`.
"""

_CELLS_IN_CACHE = 65_536
"""Codes are turned into floats this many at a time, so that the floats never leave the CPU's cache."""


@dataclass(frozen=True)
class Scan:
    """One query against an index. The sketches are scanned once, for any number of shortlists."""

    index: StoredIndex
    query: Floats
    added: Added = None

    def shortlist(self, allowed: Bools, count: int) -> Ints:
        """The positions, in order, of allowed items among which the `count` best ones very probably are."""
        if len(self.index.sketches) == 0 or np.count_nonzero(allowed) <= len(allowed) // _SKETCHES_OF_A_CODE:
            positions = np.flatnonzero(allowed)
            scores = self._code_scores(positions)
        else:
            positions, scores = self._read_best(allowed, count)
        # Rounding moves a score with a standard deviation of 0.29 steps.
        highest_possible = scores + self.index.steps[positions] * np.linalg.norm(self.query)
        return np.sort(positions[highest_possible >= _nth_highest(scores, count)])

    @cached_property
    def _estimates(self) -> tuple[NDArray[np.int32], float]:
        """About each item's score in steps, sorted as the sketches are, and the size of a step."""
        from samekind.encoders.onnx.byte_products import weighted_sums  # a small library needs no onnxruntime

        index = self.index
        weights = self.query @ index.decoding
        step = max(float(np.abs(weights).max()) / _LARGEST_WEIGHT, _SMALLEST_STEP)
        # The kernel takes no negative weight. Raising all alike changes nothing, since a sketch sums to zero.
        estimates = weighted_sums(np.rint(weights / step + _LARGEST_WEIGHT).astype(np.uint8), index.sketches)
        estimates += (index.centroids @ self.query / step).astype(np.int32).repeat(index.sizes)
        if self.added is not None:
            estimates += (self.added[index.order] / np.float32(step)).astype(np.int32)
        return estimates, step

    def _read_best(self, allowed: Bools, count: int) -> tuple[Ints, Floats]:
        """The positions of the items whose codes were read to find the `count` best, and their scores."""
        (estimates, step), order = self._estimates, self.index.order

        def allowed_places(least: float) -> Ints:
            places = np.flatnonzero(estimates >= int(max(least, np.iinfo(np.int32).min)))
            return places[allowed[order[places]]]

        sample = estimates[::_SAMPLE_STRIDE][allowed[order[::_SAMPLE_STRIDE]]]
        least = _nth_highest(sample, max(4 * count, _FEWEST_TRIED) // _SAMPLE_STRIDE)
        read = allowed_places(least)
        scores = self._code_scores(order[read])
        errors = scores - step * estimates[read]
        margin = max(errors.mean(), 0) + _DEVIATIONS * errors.std()

        def bar() -> float:
            return float(_nth_highest(scores, count) - margin) / step

        waiting = allowed_places(bar())
        waiting = waiting[estimates[waiting] < least]
        waiting = waiting[np.argsort(-estimates[waiting])]
        while len(waiting):
            latest, waiting = np.split(waiting, [len(read)])
            read, scores = np.append(read, latest), np.append(scores, self._code_scores(order[latest]))
            waiting = waiting[estimates[waiting] >= bar()]
        return order[read], scores

    def _code_scores(self, positions: Ints) -> Floats:
        """The scores of these items by their 8-bit rows."""
        codes, scores = self.index.codes, np.empty(len(positions), dtype=np.float32)
        size = max(1, _CELLS_IN_CACHE // len(self.query))
        # For short rows, `take` is several times as fast as indexing.
        read = partial(np.asarray(codes).take, axis=0) if isinstance(codes, np.ndarray) else codes.__getitem__
        for start in range(0, len(positions), size):
            part = slice(start, start + size)
            scores[part] = read(positions[part]).astype(np.float32) @ self.query
        scores *= self.index.steps[positions]
        if self.added is not None:
            scores += self.added[positions]
        return scores


def _nth_highest(scores: Floats | NDArray[np.int32], rank: int) -> float:
    """The score with this rank, counted from 1, or minus infinity if there are fewer."""
    return float(np.partition(scores, -rank)[-rank]) if len(scores) >= rank else -math.inf
