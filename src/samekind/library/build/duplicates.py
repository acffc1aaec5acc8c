"""Finding the items that are one picture or one shape, saved more than once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samekind.arrays import Floats
from samekind.collection import Item
from samekind.encoders import Encoder
from samekind.methods.near_pairs import near_pairs

_PICTURE_SHARE = 0.2
"""How close two pictures' features must be for their pixels to be compared; see `near_pairs`."""
_SHAPE_SHARE = 0.003
"""How close two shapes' features must be for them to count as duplicates; see `near_pairs`."""
_LEAST_CORRELATION = 0.99
"""The least correlation of two copies' pixels. Features alone confuse a shrunk copy with another shot."""


def duplicate_groups(
    items: Sequence[Item], digests: Sequence[str], features: Floats, encoder: Encoder, are_trained: bool
) -> list[int | None]:
    """For each item, a number from 1 that it shares with its duplicates, or None if it has none.

    Fine-tuned features (`are_trained`) are alike across a class, so without pixels to compare they prove
    nothing.
    """
    _, originals, contents = np.unique(digests, return_index=True, return_inverse=True)
    links = [(row, int(originals[content])) for row, content in enumerate(contents)]
    kinds = np.array([item.kind for item in items])
    for kind in np.unique(kinds):
        if are_trained and kind != "image":
            continue
        rows = originals[kinds[originals] == kind]
        pairs = near_pairs(features, rows, _PICTURE_SHARE if kind == "image" else _SHAPE_SHARE).tolist()
        if kind == "image":
            seen = encoder.pixel_signatures({digests[row]: items[row].path for pair in pairs for row in pair})
            pairs = [(a, b) for a, b in pairs if seen[digests[a]] @ seen[digests[b]] >= _LEAST_CORRELATION]
        links += pairs
    graph = sparse.coo_array((np.ones(len(links)), np.transpose(links)), (len(items), len(items)))
    components = connected_components(graph, directed=False)[1]
    is_group = np.bincount(components) > 1
    numbers = np.where(is_group, is_group.cumsum(), 0)
    return [number or None for number in numbers[components].tolist()]
