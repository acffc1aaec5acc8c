"""Nearest neighbours by cosine (RoDA, Eq. 3), searched a block at a time."""

import torch
from torch import Tensor

from samekind.arrays import blocks
from samekind.methods.projection_tree import leaves

NO_NEIGHBOUR = -1
"""The number that fills a place for which there is no neighbour."""

EXACT_LIMIT = 10_000
"""The largest pool that is searched exhaustively. In every epoch, a quadratic search would dominate a fit."""


def nearest_neighbours(features: Tensor, objects: Tensor, queries: Tensor, pool: Tensor, k: int) -> Tensor:
    """The rows of each query's k nearest in the pool, nearest first (RoDA, Eq. 3).

    `features` have unit length. `queries` and `pool` are masks. Rows with the same number in `objects`
    are never neighbours, so no row is its own.

    Shapes: (N, width), (N,), (N,), (N,) -> (N, k), with NO_NEIGHBOUR for a row that is no query.
    """
    neighbours = torch.full((len(features), k), NO_NEIGHBOUR, device=features.device)
    if not queries.any():
        return neighbours
    for region in leaves(features, (pool | queries).nonzero()[:, 0], EXACT_LIMIT, _draw_two):
        region_queries, region_pool = region[queries[region]], region[pool[region]]
        candidates = features[region_pool].T
        for block in blocks(len(region_queries), len(region_pool)):
            rows = region_queries[block]
            cosines = features[rows] @ candidates
            cosines.masked_fill_(objects[rows, None] == objects[region_pool], -torch.inf)
            best, places = cosines.topk(min(k, len(region_pool)), dim=1)
            found = region_pool[places].masked_fill(best.isneginf(), NO_NEIGHBOUR)
            neighbours[rows, : found.shape[1]] = found
    return neighbours


def _draw_two(rows: Tensor) -> Tensor:
    return rows[torch.randperm(len(rows))[:2]]
