"""The measurements of a generation's pictures: the stored ones, and those of the pictures that are new."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Ints
from samekind.collection import Item
from samekind.encoders.pictures.inspector import Inspector
from samekind.encoders.pictures.measurement import WIDTH
from samekind.library.build.same_content import SameContent
from samekind.library.store.rows import NEW
from samekind.library.store.tables import PictureTable


class Pictures(NamedTuple):
    """The distinct pictures that have been measured, in the order of their digests."""

    digests: list[str]
    measurements: NDArray[np.float16]
    is_stored: Bools
    """A mask of those that the last generation has, whose copies have been looked for."""
    rows: Ints
    """The row of the first item that has each."""
    places: Ints
    """For each item, the place of its picture among these, or NEW if it has none."""


def measure_pictures(
    items: Sequence[Item], contents: SameContent, stored: PictureTable, inspector: Inspector
) -> Pictures:
    """Measure the pictures that are not stored. One that cannot be read any more is left out."""
    is_picture = np.array([item.kind == "image" for item in items])
    stored_rows = contents.first_rows(stored.digests)
    kept = np.flatnonzero((stored_rows != NEW) & is_picture[stored_rows])
    is_new = is_picture & (contents.originals == np.arange(len(items)))
    is_new[stored_rows[kept]] = False
    new_rows = np.flatnonzero(is_new).tolist()
    new = inspector.measurements({contents.digests[row]: items[row].path for row in new_rows})

    new_measurements = np.array(list(new.values()), dtype=np.float16).reshape(-1, WIDTH)
    digests = [*stored.digests, *new]
    # The stored ones are nearly in order, which makes this quick.
    wanted = [*kept.tolist(), *range(len(stored.digests), len(digests))]
    order = np.array(sorted(wanted, key=digests.__getitem__), dtype=np.int64)
    rows = np.append(stored_rows, contents.first_rows(new))[order]
    places = np.full(len(items), NEW)
    places[rows] = np.arange(len(rows))
    return Pictures(
        digests=[digests[place] for place in order.tolist()],
        measurements=np.concatenate([stored.measurements, new_measurements])[order],
        is_stored=order < len(stored.digests),
        rows=rows,
        places=places[contents.originals],
    )
