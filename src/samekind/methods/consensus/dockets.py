"""What the judges of each kind of item learn from."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, unit
from samekind.methods.consensus.judges import principal_projection
from samekind.methods.samples import Samples

_LEAST_QUOTA = 20
_ENOUGH_FOR_AXES = 30_000


@dataclass(frozen=True)
class Docket:
    rows: Ints
    """The kind's own items, and those borrowed from other kinds."""
    columns: Floats
    """(width,): 1 where the kind has features, and 0 elsewhere."""
    shares: Floats
    """(objects,): how much of each object is of this kind."""
    projection: Floats


def draw_dockets(
    samples: Samples, objects: Ints, centred: Floats, order: Ints, enough: int, components: int
) -> list[Docket]:
    """A docket for each kind.

    Five photos teach little. So each label is topped up to its share of `enough` items from the other kinds
    that share some columns, taken in `order`: photos borrow the meshes' views, and meshes the photos.
    """
    kinds, item_kinds = samples.kinds, samples.item_kinds
    quota = max(enough // samples.class_count, _LEAST_QUOTA)
    dockets = []
    for kind, parts in enumerate(kinds.held):
        chosen = item_kinds == kind
        shares = (np.bincount(objects, chosen) / np.bincount(objects)).astype(np.float32)
        has_columns = kinds.held[item_kinds][:, parts].any(axis=1)
        spare = order[(has_columns & (shares[objects] == 0))[order]]
        counts = np.bincount(samples.labels[chosen & samples.labelled], minlength=samples.class_count)
        for label in np.flatnonzero(counts < quota):
            chosen[spare[samples.labels[spare] == label][: quota - counts[label]]] = True
        rows, columns = np.flatnonzero(chosen), kinds.columns(kind).astype(np.float32)
        sample = centred[rows[:: -(-len(rows) // _ENOUGH_FOR_AXES) or 1]]
        dockets.append(
            Docket(rows, columns, shares, principal_projection(unit(sample * columns), components))
        )
    return dockets
