"""Pull together the items that show one object, so that a photo finds its own model, not just its class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from samekind.arrays import Floats, Ints, unit
from samekind.methods.kinds import by_kind
from samekind.methods.statistics import averaging, clearly_better, principal_axes

_FEWEST_OBJECTS = 30
_MOST_ITEMS = 20_000
_MOST_OF_ONE_OBJECT = 8
_MOST_QUERIES = 1_000
_AXES, _SHARED_AXES = 384, 128
_RIDGE = 0.03
_SHARES = (0.0, 0.3, 0.6)
"""A larger share finds partners a little better still, but classes worse."""
_HELD_OUT = 4


@dataclass(frozen=True)
class MultiViewCCA:
    """A canonical correlation analysis of any number of kinds, and of any number of items per object."""

    maps: Floats
    """(kinds, width, axes): from centred features to the axes on which an object's items agree."""
    share: Floats
    """(1,): how much of the likeness of two items is judged on those axes."""

    @classmethod
    def fit(
        cls, centred: Floats, looks: Callable[[Floats], Floats], kinds: Ints, objects: Ints, kind_count: int
    ) -> "MultiViewCCA | None":
        """None unless, on held-out objects, the maps find an item's partners better than `looks`."""
        rows = _partnered(objects, centred)
        objects = np.unique(objects[rows], return_inverse=True)[1]
        if objects.max(initial=0) < _FEWEST_OBJECTS:
            return None
        centred, kinds, held = centred[rows], kinds[rows], objects % _HELD_OUT == 0
        axes = [_whitening(centred[kinds == kind]) for kind in range(kind_count)]
        trial = _maps(centred[~held], kinds[~held], objects[~held], axes)
        held = np.flatnonzero(held)[:_MOST_QUERIES]
        mapped = unit(by_kind(centred[held], kinds[held], trial))
        share = _best_share(mapped, looks(centred[held]), kinds[held], objects[held])
        return cls(_maps(centred, kinds, objects, axes), np.full(1, share, np.float32)) if share else None

    def looks(self, centred: Floats, looks: Floats, kinds: Ints) -> Floats:
        mapped = unit(by_kind(centred, kinds, self.maps))  # zero for a kind of which no item had a partner
        return unit(np.hstack([np.sqrt(self.share) * mapped, np.sqrt(1 - self.share) * looks]))


def _partnered(objects: Ints, centred: Floats) -> Ints:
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


def _whitening(centred: Floats) -> Floats:
    """(width, axes). Few items get few axes, or they would all be made to agree."""
    count = min(_AXES, len(centred) // 4)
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


def _best_share(mapped: Floats, looks: Floats, kinds: Ints, objects: Ints) -> float:
    """The share with which partners rank highest among their kind, if clearly higher than with none."""
    by_maps, by_looks = mapped @ mapped.T, looks @ looks.T
    together = objects[:, None] == objects
    queries, partners = np.nonzero(together & ~np.eye(len(objects), dtype=bool))
    rivals = ~together[queries] & (kinds[partners, None] == kinds)

    def merits(share: float) -> Floats:
        cosines = share * by_maps + (1 - share) * by_looks
        return np.asarray(
            -np.log1p((rivals & (cosines[queries] > cosines[queries, partners, None])).sum(axis=1))
        )

    by_share = {share: merits(share) for share in _SHARES}
    best = max(_SHARES, key=lambda share: by_share[share].sum())
    return best if clearly_better(by_share[best], by_share[0.0]) else 0.0
