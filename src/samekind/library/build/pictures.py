"""The measurements of a generation's pictures: the stored ones, and those of the pictures that are new."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Ints
from samekind.collection import Item
from samekind.encoders.pictures.inspector import Inspector
from samekind.encoders.pictures.measurement import WIDTH
from samekind.library.store.tables import PictureTable, places_in


class Pictures(NamedTuple):
    """The distinct pictures that have been measured, in the order of their digests."""

    digests: list[str]
    measurements: NDArray[np.float16]
    is_stored: Bools
    """A mask of those that the last generation has, whose copies have been looked for."""
    places: Ints
    """For each item, the place of its picture among these, or NEW if it has none."""


def measure_pictures(
    items: Sequence[Item], digests: Sequence[str], stored: PictureTable, inspector: Inspector
) -> Pictures:
    """Measure the pictures that are not stored. One that cannot be read any more is left out."""
    unmeasured = {digest: item for digest, item in zip(digests, items, strict=True) if item.kind == "image"}
    kept = [place for place, digest in enumerate(stored.digests) if unmeasured.pop(digest, None)]
    new = inspector.measurements({digest: item.path for digest, item in unmeasured.items()})
    found = [*(stored.digests[place] for place in kept), *new]
    new_rows = np.array(list(new.values()), dtype=np.float16).reshape(-1, WIDTH)
    measurements = np.concatenate([stored.measurements[kept], new_rows])
    order = np.array(sorted(range(len(found)), key=found.__getitem__), dtype=np.int64)
    found.sort()
    return Pictures(found, measurements[order], order < len(kept), places_in(found, digests))
