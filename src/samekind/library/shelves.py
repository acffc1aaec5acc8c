"""Search of a large library whose vectors begin with their classes: a copy of them, class by class.

Within a class, items differ along hundreds of axes, and a graph finds their nearest no sooner than a plain
scan of the class does.
"""

from contextlib import suppress
from pathlib import Path

import numpy as np

from samekind.arrays import Floats, Ints, blocks

_VECTORS, _PLACES = "shelves.npy", "shelf-places.npy"
_SURE = 0.5
"""An item with so much of one class is on its shelf, and has less of any other. The rest are loose."""

_VAGUE = 0.25
"""A query with less of any class ranks by look, for which the shelves are no guide."""

_RIVAL_SHARE, _MOST_RIVALS = 0.3, 8


class Shelves:
    def __init__(self, folder: Path, class_count: int) -> None:
        self._vectors: Floats = np.asarray(np.load(folder / _VECTORS, mmap_mode="r"))
        self._keys, self._positions = np.asarray(np.load(folder / _PLACES, mmap_mode="r"))
        self._loose = class_count

    @classmethod
    def open(cls, folder: Path, class_count: int) -> "Shelves | None":
        """None if there are none, or they are cut short."""
        with suppress(OSError, ValueError, EOFError):
            return cls(folder, class_count)
        return None

    def nearest(self, vector: Floats, domain: int, count: int) -> Ints | None:
        """Their positions. None where the shelves cannot tell, or hold too few."""
        classes = vector[: self._loose]
        first = int(classes.argmax())
        if (sureness := float(classes[first])) < _VAGUE:
            return None
        positions, scores = self._best(vector, domain, [first], count)
        # No item off that shelf can score more than this.
        limit = 1.0 if sureness < _SURE else sureness * _SURE + np.sqrt((1 - sureness**2) * (1 - _SURE**2))
        if len(scores) < count or scores.min() < limit:
            rivals = np.argsort(-classes)[:_MOST_RIVALS]
            shelves = [*rivals[classes[rivals] >= _RIVAL_SHARE * sureness].tolist(), self._loose]
            positions, scores = self._best(vector, domain, shelves, count)
        # Below this, the look alone of an item on any other shelf could win.
        return positions if len(scores) == count and scores.min() > _VAGUE else None

    def _best(self, vector: Floats, domain: int, shelves: list[int], count: int) -> tuple[Ints, Floats]:
        keys = domain * (self._loose + 1) + np.array(shelves)
        spans = list(map(slice, self._keys.searchsorted(keys), self._keys.searchsorted(keys + 1)))
        scores = np.concatenate([self._vectors[span] @ vector for span in spans])
        best = np.argpartition(scores, -count)[-count:] if len(scores) > count else slice(None)
        return np.concatenate([self._positions[span] for span in spans])[best], scores[best]


def write_shelves(folder: Path, vectors: Floats, domains: Ints, class_count: int) -> None:
    classes = vectors[:, :class_count]
    keys = domains * (class_count + 1) + np.where(
        classes.max(axis=1) >= _SURE, classes.argmax(axis=1), class_count
    )
    order = np.argsort(keys, kind="stable")
    np.save(folder / _PLACES, np.stack([keys[order], order]))
    with (folder / _VECTORS).open("wb") as file:  # a block at a time, so that no second copy is held
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f4", "fortran_order": False, "shape": vectors.shape}
        )
        for block in blocks(*vectors.shape):
            file.write(vectors[order[block]].astype("<f4", copy=False).data)
