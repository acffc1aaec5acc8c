"""Which items are one picture or one shape, saved more than once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.encoders import Encoder
from samekind.methods.near_pairs import near_pairs

_PICTURE_SHARE, _SHAPE_SHARE = 0.2, 0.003
_LEAST_CORRELATION = 0.99
"""Of two pictures' pixels. To an encoder, a shrunk copy is as far off as another shot of the same thing."""


def duplicate_groups(
    items: Sequence[Item], digests: Sequence[str], features: Floats, encoder: Encoder, are_trained: bool
) -> list[int | None]:
    """For each item that has a duplicate, a number from 1 that it shares with them.

    Trained features gather a whole class, so without pixels to compare they prove nothing.
    """
    _, originals, contents = np.unique(digests, return_index=True, return_inverse=True)
    links = [(row, int(originals[content])) for row, content in enumerate(contents)]
    kinds = np.array([item.kind for item in items])
    for kind in sorted({*kinds.tolist()} & {"image"} if are_trained else {*kinds.tolist()}):
        rows = originals[kinds[originals] == kind]
        pairs = near_pairs(features, rows, _PICTURE_SHARE if kind == "image" else _SHAPE_SHARE).tolist()
        if kind == "image":
            seen = encoder.pixel_signatures({digests[row]: items[row].path for pair in pairs for row in pair})
            pairs = [(a, b) for a, b in pairs if seen[digests[a]] @ seen[digests[b]] >= _LEAST_CORRELATION]
        links += pairs
    graph = sparse.coo_array((np.ones(len(links)), np.transpose(links)), (len(items), len(items)))
    components = connected_components(graph, directed=False)[1]
    is_group = np.bincount(components) > 1
    return [number or None for number in (is_group * is_group.cumsum())[components].tolist()]
