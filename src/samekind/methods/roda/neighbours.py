"""Nearest neighbours by cosine, a block at a time."""

from collections.abc import Iterator

import torch
from torch import Tensor

from samekind.arrays import blocks

NOBODY = -1
"""Fills the places for which there is no neighbour."""

EXACT_LIMIT = 10_000
"""The largest pool searched exhaustively. RoDA searches in every epoch, so N² would rule a large fit."""


def nearest_neighbours(features: Tensor, objects: Tensor, queries: Tensor, pool: Tensor, k: int) -> Tensor:
    """The rows of each query's k nearest in the pool, nearest first (RoDA, Eq. 3).

    `features` have unit length. `queries` and `pool` are masks. Rows with the same number in `objects`
    are never neighbours, so no row is its own.

    Shapes: (N, width), (N,), (N,), (N,) -> (N, k), with NOBODY for a row that is no query.
    """
    neighbours = torch.full((len(features), k), NOBODY, device=features.device)
    if not queries.any():
        return neighbours
    for everyone in _regions(features, (pool | queries).nonzero()[:, 0]):
        asking, region = everyone[queries[everyone]], everyone[pool[everyone]]
        candidates = features[region].T
        for block in blocks(len(asking), len(region)):
            rows = asking[block]
            cosines = features[rows] @ candidates
            cosines.masked_fill_(objects[rows, None] == objects[region], -torch.inf)
            best, places = cosines.topk(min(k, len(region)), dim=1)
            neighbours[rows, : places.shape[1]] = region[places].masked_fill(best.isneginf(), NOBODY)
    return neighbours


def _regions(features: Tensor, rows: Tensor) -> Iterator[Tensor]:
    """Halve the rows, across the line between two random ones, until each part can be searched whole."""
    if len(rows) <= EXACT_LIMIT:
        yield rows
        return
    one, other = features[rows[torch.randperm(len(rows))[:2]]]
    for half in rows[(features[rows] @ (one - other)).argsort()].tensor_split(2):
        yield from _regions(features, half)
