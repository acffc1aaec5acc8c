"""Which index a generation gets: none if it is small, and otherwise lists by class or by cluster."""

from pathlib import Path

import numpy as np

from samekind.library.search.index.class_lists import ClassLists, write_class_lists
from samekind.library.search.index.cluster_lists import ClusterLists, write_cluster_lists
from samekind.library.search.index.interface import Index
from samekind.library.store.generation import Draft, Generation
from samekind.progress import Progress

FEWEST_INDEXED = 100_000
"""The fewest items that get an index. With fewer, a full scan takes less time than encoding the query."""


def write_index(folder: Path, draft: Draft, progress: Progress) -> None:
    """Write the index of all but the test items, if there are enough of them."""
    count = len(draft.entries) - draft.record.test_items
    if count < FEWEST_INDEXED:
        return
    numbers = {name: number for number, name in enumerate(draft.record.kinds)}
    domains = np.array([numbers[entry.domain] for entry in draft.entries[:count]])
    vectors = draft.computed.arrays.vectors[:count]
    if draft.computed.space.ranking == "blend":
        write_class_lists(folder, vectors, domains, len(draft.record.fit.classes))
    else:
        with progress.task("Indexing", count) as advance:
            write_cluster_lists(folder, vectors, domains)
            advance(count)


def open_index(generation: Generation) -> Index | None:
    """The generation's index, or None if it has no sound one."""
    lists = generation.inverted_lists
    if lists is None:
        return None
    if lists.centroids is None:
        return ClassLists(lists, len(generation.record.fit.classes) + 1)
    return ClusterLists(lists, len(lists.centroids))
