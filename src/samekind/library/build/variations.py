"""Adding mirrored and cropped copies to the groups of duplicates, without following long chains of links."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from samekind.arrays import Ints
from samekind.library.build.picture_links import Link

_MOST_LINKS = 2
"""A copy is at most this many links from its original. Each frame of a zoom is a crop of the one before."""


def with_variations(groups: Ints, links: Sequence[Link], ids: Sequence[int]) -> tuple[Ints, list[str | None]]:
    """Join groups of plain copies along the links that are mirrored or cropped.

    `groups` numbers each row's plain copies, from 0. The result has each row's new group, and its
    `Entry.variation`. A group's original is uncropped, if there is such a picture, and has the lowest id.

    >>> links = [Link(0, 1, mirrored=True, cropped=False), Link(2, 3, mirrored=False, cropped=True)]
    >>> joined, variations = with_variations(np.array([0, 1, 2, 3, 3]), links, ids=[9, 8, 7, 6, 5])
    >>> joined.tolist(), variations
    ([1, 1, 2, 2, 2], ['mirrored', None, None, 'cropped', 'cropped'])
    """
    neighbours = defaultdict(list)
    crops = set()
    for link in links:
        first, second = int(groups[link.first]), int(groups[link.second])
        if first != second:
            neighbours[first].append((second, link))
            neighbours[second].append((first, link))
            if link.cropped:
                crops.add(second)
    lowest_ids = np.full(len(groups), np.iinfo(np.int64).max)
    np.minimum.at(lowest_ids, groups, ids)
    joined = np.arange(len(groups))
    paths: dict[int, list[Link]] = {}
    for original in sorted(neighbours, key=lambda group: (group in crops, lowest_ids[group])):
        if original in paths:
            continue
        paths[original] = []
        reached = [original]
        for group in reached:  # breadth first, as the list grows
            for other, link in neighbours[group]:
                if other not in paths and len(paths[group]) < _MOST_LINKS:
                    paths[other] = [*paths[group], link]
                    reached.append(other)
        joined[reached] = original
    names = {group: _name(path) for group, path in paths.items() if path}
    return joined[groups], [names.get(group) for group in groups.tolist()]


def _name(path: Sequence[Link]) -> str:
    """What the links from the original have done to a copy."""
    if not any(link.cropped for link in path):
        return "mirrored"
    return "mirrored and cropped" if sum(link.mirrored for link in path) % 2 else "cropped"
