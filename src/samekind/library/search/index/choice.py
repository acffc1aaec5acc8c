"""Which indexes a generation gets, and whether an update revises them or makes them anew."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from samekind.arrays import Ints
from samekind.library.search.index.building import cluster_count, new_index, revised_index
from samekind.library.search.index.views import LookView, VectorView, View, WordView
from samekind.library.store.generation import Draft, Generation, Revision
from samekind.library.store.indexes import StoredIndex
from samekind.library.store.rows import NEW, is_written_whole
from samekind.progress import Progress

FEWEST_INDEXED = 100_000
"""The fewest items that are clustered. With fewer, a full scan takes less time than encoding the query.

A smaller library has only the index of its look, in one cluster, since that view is slow to compute.
"""

_DOMAIN_DRIFT = 0.2
"""The means of the view of words are computed again when a domain's size has changed by this share."""


def write_indexes(
    folder: Path,
    draft: Draft,
    text_width: Callable[[], int | None],
    revision: Revision | None,
    progress: Progress,
) -> None:
    """Write the draft's indexes. `text_width` gives the width of a text's features, if there are any."""
    computed = draft.computed
    searched = len(draft.tables.items.ids) - draft.record.test_items
    is_large = searched >= FEWEST_INDEXED
    earlier = _revisable(revision, draft, is_large) if revision else {}
    origins = revision.origins if revision else np.full(len(draft.tables.items.ids), NEW)
    views: list[View] = [LookView(computed.arrays, computed.space, computed.fit.adapted is not None)]
    if is_large:
        views.append(VectorView(computed.arrays))
    with progress.task("Indexing", len(views) + is_large) as advance:
        for view in views:
            if view.name in earlier:
                index = revised_index(earlier[view.name], view, origins)
            else:
                index = new_index(view, searched, cluster_count(searched) if is_large else 1)
            index.save(folder, view.name)
            advance(1)
        if is_large:
            if width := text_width():
                _word_index(draft, width, earlier.get(WordView.name), origins).save(folder, WordView.name)
            advance(1)


def lacks_index(generation: Generation) -> bool:
    """Whether the generation's indexes are damaged, or it was written without them."""
    return LookView.name not in generation.indexes


def _revisable(revision: Revision, draft: Draft, is_large: bool) -> dict[str, StoredIndex]:
    """The live indexes that still suit the library.

    None does when the features are written whole, so the clusters follow a library that goes on changing.
    """
    if is_written_whole(draft.computed.arrays.features):
        return {}
    indexes = dict(revision.live.indexes)
    if list(revision.live.record.kinds) != list(draft.record.kinds):
        indexes.pop(WordView.name, None)
    return {name: index for name, index in indexes.items() if is_large == (len(index.centroids) > 1)}


def _word_index(draft: Draft, width: int, earlier: StoredIndex | None, origins: Ints) -> StoredIndex:
    arrays, searched = draft.computed.arrays, len(draft.tables.items.ids) - draft.record.test_items
    numbers = {name: number for number, name in enumerate(draft.record.kinds)}
    domains = np.array([numbers[name] for name in draft.tables.items.domains])
    sizes = np.bincount(domains[:searched], minlength=len(numbers))
    if earlier and _are_alike(sizes, earlier.domain_sizes):
        return revised_index(earlier, WordView(arrays, domains, earlier.domain_means), origins)
    view = WordView.of(arrays, domains, searched, width)
    index = new_index(view, searched, cluster_count(searched))
    return replace(index, domain_means=view.means, domain_sizes=sizes)


def _are_alike(sizes: Ints, earlier: Ints) -> bool:
    return bool((abs(sizes - earlier) <= _DOMAIN_DRIFT * earlier).all())
