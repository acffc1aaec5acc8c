"""Groups things by a costly test of pairs, which is run only on near neighbours and a few times for each."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy
from scipy import sparse

from samekind.arrays import Doubles, Ints

Pair = tuple[int, int]

_MOST_FAILURES = 3
"""A group looks no further once this many of the pairs that it proposed have failed the test."""


def confirmed_links(
    points: Doubles, radius: float, test: Callable[[Sequence[Pair]], list[bool]]
) -> list[Pair]:
    """Pairs of rows that lie within `radius` and pass `test`. There are just enough to connect each group.

    As in Borůvka's algorithm, each group proposes its nearest untested neighbour in every round. A group is
    represented by its first row. So n rows need O(n) tests, even if they are all copies of one.

    >>> points = np.array([[0.0], [5], [0.1], [0.3]])
    >>> confirmed_links(points, 1, lambda pairs: [3 not in pair for pair in pairs])
    [(0, 2)]
    """
    groups = scipy.cluster.hierarchy.DisjointSet(range(len(points)))
    firsts = np.arange(len(points))
    failures = np.zeros(len(points), dtype=np.int64)
    tested: set[Pair] = set()
    links: list[Pair] = []
    while len(firsts) > 1:
        seeking = firsts[failures[firsts] < _MOST_FAILURES]
        tree = scipy.spatial.KDTree(points[firsts])
        nearest = tree.query(points[seeking], _MOST_FAILURES + 1, distance_upper_bound=radius)[1]
        proposals = {}
        for row, places in zip(seeking.tolist(), nearest, strict=True):
            others = firsts[places[places < len(firsts)]].tolist()
            pairs = [(min(row, other), max(row, other)) for other in others if other != row]
            if untested := [pair for pair in pairs if pair not in tested]:
                proposals[row] = untested[0]
        if not proposals:
            break
        pairs = sorted(set(proposals.values()))
        passed = {pair for pair, is_same in zip(pairs, test(pairs), strict=True) if is_same}
        tested.update(pairs)
        failures[[row for row, pair in proposals.items() if pair not in passed]] += 1
        links += [pair for pair in sorted(passed) if groups.merge(*pair)]
        firsts = firsts[np.sort(np.unique([groups[row] for row in firsts.tolist()], return_index=True)[1])]
    return links


def components(links: Sequence[Pair], count: int) -> Ints:
    """The number of each row's connected component."""
    ends = np.array(links, dtype=np.int64).reshape(-1, 2).T
    graph = sparse.coo_array((np.ones(len(links)), ends), (count, count))
    return np.asarray(scipy.sparse.csgraph.connected_components(graph, directed=False)[1])
