"""Multi-view canonical correlation analysis, so that a photo finds its own model and not just its class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from samekind.arrays import Array, Floats, Ints, namespace, unit
from samekind.methods.spaces.layers import linear
from samekind.methods.statistics import averaging, clearly_better, principal_axes

_FEWEST_OBJECTS = 30
_MOST_ITEMS = 20_000
_MOST_OF_ONE_OBJECT = 8
_MOST_QUERIES = 1_000
_PRINCIPAL_AXES = 384
_SHARED_AXES = 128
_RIDGE = 0.03
_SHARES = (0.0, 0.3, 0.6)
"""The candidates for `share`. A larger one finds partners a little better still, but classes worse."""
_HELD_OUT_EVERY = 4


@dataclass(frozen=True)
class MultiViewCCA:
    """A canonical correlation analysis of any number of kinds, and of any number of items per object.

    An item's partners are the other items of its object.
    """

    maps: Floats
    """(kinds, width, axes): from centred features to the axes on which an object's items agree."""
    share: Floats
    """(1,): how much of the similarity of two items is measured on those axes."""

    @classmethod
    def fit(
        cls, centred: Floats, whiten: Callable[[Floats], Floats], kinds: Ints, objects: Ints, kind_count: int
    ) -> "MultiViewCCA | None":
        """Fit the maps. The result is None unless they find held-out partners better than `whiten` alone."""
        rows = _partnered_rows(objects, centred)
        objects = np.unique(objects[rows], return_inverse=True)[1]
        if objects.max(initial=0) < _FEWEST_OBJECTS:
            return None
        centred, kinds = centred[rows], kinds[rows]
        axes = [_whitening_axes(centred[kinds == kind]) for kind in range(kind_count)]
        is_fitted = objects % _HELD_OUT_EVERY != 0
        trial = _maps(centred[is_fitted], kinds[is_fitted], objects[is_fitted], axes)
        held = np.flatnonzero(~is_fitted)[:_MOST_QUERIES]
        mapped = np.empty((len(held), trial.shape[2]), dtype=np.float32)
        for kind, matrix in enumerate(trial):
            own = kinds[held] == kind
            mapped[own] = unit(centred[held[own]] @ matrix)
        share = _best_share(mapped, whiten(centred[held]), kinds[held], objects[held])
        return cls(_maps(centred, kinds, objects, axes), np.full(1, share, np.float32)) if share else None

    def extend(self, centred: Array, whitened: Array, kind: int) -> Array:
        """The items' canonical variates and their whitened features side by side, at unit length."""
        share = float(self.share[0])
        mapped = unit(linear(centred, self.maps[kind]))  # zero for a kind of which no item had a partner
        return unit(namespace(centred).concat([share**0.5 * mapped, (1 - share) ** 0.5 * whitened], axis=1))


def _partnered_rows(objects: Ints, centred: Floats) -> Ints:
    """A sample of the rows that have a partner, object by object. A copy of a file is no partner."""
    random = np.random.default_rng(0)
    rows = np.flatnonzero(np.bincount(objects)[objects] > 1)
    fingerprints = (centred[rows] * random.standard_normal(centred.shape[1])).sum(axis=1)
    rows = rows[np.unique(fingerprints, return_index=True)[1]]
    shuffled = random.permutation(objects.max() + 1)[objects[rows]]
    order = shuffled.argsort(kind="stable")
    rows, shuffled = rows[order], shuffled[order]
    ranks = np.arange(len(rows)) - np.searchsorted(shuffled, shuffled)
    kept = (ranks < _MOST_OF_ONE_OBJECT) & (np.bincount(shuffled)[shuffled] > 1)
    return np.asarray(rows[kept][:_MOST_ITEMS])


def _whitening_axes(centred: Floats) -> Floats:
    """(width, axes): the scaled principal axes. Few items get few axes, or CCA would overfit them."""
    count = min(_PRINCIPAL_AXES, len(centred) // 4)
    variances, axes = principal_axes(centred, count)
    return np.asarray(axes / np.sqrt(variances + _RIDGE * variances.sum() / max(count, 1) + 1e-9))


def _maps(centred: Floats, kinds: Ints, objects: Ints, axes: list[Floats]) -> Floats:
    """The directions in which an item's whitened features covary most with its partners'."""
    objects = np.unique(objects, return_inverse=True)[1]
    stacked = np.hstack([(centred @ own) * (kinds == kind)[:, None] for kind, own in enumerate(axes)])
    sizes = np.bincount(objects).astype(np.float32)[objects, None]
    partners = ((averaging(objects) @ stacked)[objects] * sizes - stacked) / np.maximum(sizes - 1, 1)
    correlations, shared = linalg.eigh(stacked.T @ partners, driver="evd")
    shared = (shared * np.maximum(correlations, 0))[:, -_SHARED_AXES:]
    by_kind = np.split(shared, np.cumsum([own.shape[1] for own in axes])[:-1])
    return np.stack([own @ weights for own, weights in zip(axes, by_kind, strict=True)])


def _best_share(mapped: Floats, whitened: Floats, kinds: Ints, objects: Ints) -> float:
    """The share with which partners rank highest in their kind, or 0 if that is not clearly better than 0."""
    by_maps, by_whitened = mapped @ mapped.T, whitened @ whitened.T
    together = objects[:, None] == objects
    queries, partners = np.nonzero(together & ~np.eye(len(objects), dtype=bool))
    distractors = ~together[queries] & (kinds[partners, None] == kinds)

    def scores(share: float) -> Floats:
        cosines = share * by_maps + (1 - share) * by_whitened
        ranks = (distractors & (cosines[queries] > cosines[queries, partners, None])).sum(axis=1)
        return np.asarray(-np.log1p(ranks))

    by_share = {share: scores(share) for share in _SHARES}
    best = max(_SHARES, key=lambda share: by_share[share].sum())
    return best if clearly_better(by_share[best], by_share[0.0]) else 0.0
