"""The CPU time of each sort of query among a million synthetic items, against faiss's exact search."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from samekind.arrays import Bools, Floats, unit
from samekind.bench.extras import require
from samekind.bench.speed.libraries import class_count, fit_sources, write_sources
from samekind.bench.speed.measuring import Row, Setting, alone, cache_in, cpu_timed
from samekind.bench.speed.synthetic import WIDTH, made_up
from samekind.library.search.filters import Filters
from samekind.library.search.index.choice import write_indexes
from samekind.library.search.index.views import VectorView, View
from samekind.library.search.ranking import Ranker, look_view, word_view
from samekind.library.search.selection import Hit, Selection
from samekind.library.store.arrays import Arrays
from samekind.library.store.folder import new_generation, read_live
from samekind.library.store.generation import Computed, Draft, write_generation
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.tables import ItemTable, Tables
from samekind.progress import SILENT

_FITTED = 10_000
_QUERIES = 25
_K = 10
_LEAST_MILLISECONDS = 0.01
"""On Windows, a short query may take no CPU time that can be measured."""


def search(setting: Setting) -> Iterator[Row]:
    """Time queries by class, by look, by words and with filters. The space is fitted on a sample."""
    require("faiss")
    items, folder = setting.size(1_000_000), setting.scratch / "search"
    classes = class_count(items)
    with cache_in(folder / "cache"):
        alone(write_enlarged, folder, items, classes)
    yield from alone(time_queries, folder / "library", classes)[0]  # faiss and torch clash on macOS


def write_enlarged(folder: Path, items: int, classes: int) -> None:
    """Fit a library on a few files, and replace its items with this many others, which have no files."""
    write_sources(folder, min(items, _FITTED), classes)
    fit_sources(folder).close()
    live, data = read_live(folder / "library"), made_up(items, classes)
    table = ItemTable._make(column[:1] * items for column in live.catalogue.item_table())._replace(
        ids=list(range(1, items + 1)),
        digests=[str(row) for row in range(items)],
        labels=[f"class{label}" for label in data.labels.tolist()],
        domains=[f"domain{domain}" for domain in data.domains.tolist()],
    )
    arrays = Arrays(data.features, data.domains, live.space.embed(data.features, data.domains))
    computed = Computed(live.record.fit, live.space, live.noise, None, arrays, [])
    draft = Draft(replace(live.record, next_id=items + 1), computed, Tables.empty()._replace(items=table))
    with new_generation(folder / "library") as generation:
        write_generation(generation, draft)
        write_indexes(generation, draft, lambda: WIDTH, None, SILENT)


@dataclass(frozen=True)
class _Masked(Selection):
    """A selection among any items, as a condition on a column gives."""

    allowed: Bools | None = None

    def mask(self) -> Bools:
        return super().mask() if self.allowed is None else super().mask() & self.allowed


def time_queries(library: Path, classes: int) -> list[Row]:
    """A row for each sort of query. Both sides are given its features, and ours also reads the hits."""
    snapshot, random = Snapshot(library), np.random.default_rng(0)
    generation, stored = snapshot.generation, snapshot.items.stored
    arrays, items = generation.arrays, len(stored.ids)
    plain = Ranker(Selection(snapshot, Filters(), _K))
    data = made_up(_QUERIES, classes, seed=1)
    rows = []

    peer = _Peer(VectorView(arrays), snapshot)
    vectors = generation.space.embed(data.features, data.domains)
    selections = {
        "class": plain.selection,
        "class, with one label": Selection(snapshot, Filters(label="class0"), _K),
        "class, in one domain": Selection(snapshot, Filters(domain="domain0"), _K),
        "class, in a random tenth": _Masked(snapshot, Filters(), _K, allowed=random.random(items) < 0.1),
        "class, with half of the labels": _Masked(
            snapshot, Filters(), _K, allowed=snapshot.items.labels % 2 == 0
        ),
    }
    for name, selection in selections.items():
        ranker = Ranker(selection)
        allowed = None if selection is plain.selection else selection.mask()
        rows.append(peer.compare(name, vectors, lambda n, by=ranker: by.by_vector(vectors[n]), allowed))

    look = look_view(snapshot)
    peer = _Peer(look, snapshot)
    queries = look.rows_of(generation.space.fused_items(data.features, data.domains))
    rows.append(peer.compare("look", queries, lambda n: plain.by_look(queries[n])))

    # A text lies far from all pictures, and has only a little in common with those that it describes.
    peer = _Peer(word_view(snapshot, WIDTH), snapshot)
    elsewhere = unit(random.standard_normal((_QUERIES, WIDTH)))
    texts = {"words like some items": unit(0.3 * queries + elsewhere), "words like none": elsewhere}
    for name, words in texts.items():
        rows.append(peer.compare(name, words, lambda n, of=words: plain.by_words(of[n])))
    return rows


class _Peer:
    """faiss's exact search over a view's rows, which it holds in memory."""

    def __init__(self, view: View, snapshot: Snapshot) -> None:
        self._faiss = require("faiss")
        self._view = view
        self._ids = snapshot.items.stored.ids
        self._index: Any = None
        self._unfiltered = 0.0

    def compare(
        self, name: str, queries: Floats, ours: Callable[..., Sequence[Hit]], allowed: Bools | None = None
    ) -> Row:
        """Take turns with `ours`, which is given each query's number. faiss gets `allowed` as a bitmap.

        A query with a filter is also compared with the last one that had none.
        """
        faiss, index = self._faiss, self._filled()
        parameters = None
        if allowed is not None:
            bitmap = np.packbits(allowed, bitorder="little")
            selector = faiss.IDSelectorBitmap(bitmap)
            parameters = faiss.SearchParameters(sel=selector)
        for number in range(len(queries)):  # to have the files in memory, as the peer's rows are
            ours(number)
        turns = []
        for number, query in enumerate(queries[:, None]):
            seconds, hits = cpu_timed(ours, number)
            peer_seconds, (_, (best,)) = cpu_timed(
                lambda one: index.search(one, _K, params=parameters), query
            )
            recall = np.isin(self._ids[best[best >= 0]], [hit.id for hit in hits]).mean()
            turns.append((max(1000 * seconds, _LEAST_MILLISECONDS), 1000 * peer_seconds, recall))
        median, peer_median, _ = np.median(turns, axis=0)
        mean, peer_mean, recall = np.mean(turns, axis=0)
        if allowed is None:
            self._unfiltered = peer_median
        peer = f"faiss, exact: {self._unfiltered:.1f} ms"
        outcome = f"{self._unfiltered / median:.1f} times as fast"
        if allowed is None:
            outcome += f"; {peer_mean / mean:.1f} by the means"
        else:
            peer += f", or {peer_median:.1f} given the filter"
            outcome += f", or {peer_median / median:.1f}"
        work = f"one query among {len(self._ids):,}, by {name}"
        return Row(work, f"median {median:.1f} ms; recall@{_K} {recall:.3f}", peer, outcome)

    def _filled(self) -> Any:
        """The index, which is filled only now, so that the view before it has been freed."""
        if self._index is None:
            positions = np.arange(len(self._ids))
            self._index = self._faiss.IndexFlatIP(self._view.rows(positions[:1]).shape[1])
            for part in self._view.parts(len(positions)):
                self._index.add(self._view.rows(positions[part]))
        return self._index
