"""Where a query is ranked: scoring a library's items against it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from samekind.arrays import Bools, Floats, Ints
from samekind.library.search.index.scan import Added, Scan
from samekind.library.search.index.views import LookView, VectorView, View, WordView
from samekind.library.search.selection import Hit, Selection
from samekind.library.store.snapshot import OpenGeneration, Snapshot

_WIDENING = 8
"""If the best items give too few hits, as when they show one object, this many times as many are taken."""

_word_views: WeakKeyDictionary[OpenGeneration, WordView] = WeakKeyDictionary()


@dataclass(frozen=True)
class Ranker:
    """Scores a library's items against a query, and hands them to the selection.

    `own` is the query's position where the query is itself an item of the library, and otherwise None.
    An index only chooses the items to score, so the scores are exact.
    """

    selection: Selection

    @property
    def snapshot(self) -> Snapshot:
        return self.selection.snapshot

    def by_vector(self, vector: Floats, own: int | None = None, added: Added = None) -> list[Hit]:
        """Rank by the dot product with the items' vectors."""
        return self._ranked(VectorView(self.snapshot.generation.arrays), vector, own, added)

    def by_look(self, look: Floats, own: int | None = None, added: Added = None) -> list[Hit]:
        """Rank by the cosine with the items' rows in `look_view`, which know nothing of the classes."""
        return self._ranked(look_view(self.snapshot), look, own, added)

    def by_shape(self, measurement: Floats, own: int | None) -> list[Hit]:
        """Rank the 3D items by their geometry and size alone. A copy of the query scores 1."""
        positions, measurements = self.snapshot.items.stored.measured
        scores = (1 / (1 + measurements.distances(measurement))).astype(np.float32)
        allowed = self.selection.mask()[positions]
        return self.selection.hits(positions[allowed], scores[allowed], own)

    def by_words(self, words: Floats, added: Added = None) -> list[Hit]:
        """Rank by the cosine between a text's features, `words`, and the items' encoder features."""
        return self._ranked(word_view(self.snapshot, len(words)), words, None, added)

    def _ranked(self, view: View, query: Floats, own: int | None, added: Added) -> list[Hit]:
        """The hits by the dot product of the query with the view's rows."""

        def scores_of(positions: Ints) -> Floats:
            scores = view.scores(positions, query)
            if added is not None:
                scores += added[positions]
            return scores

        allowed = self.selection.mask()
        if (index := self.snapshot.generation.indexes.get(view.name)) is None:
            positions = np.flatnonzero(allowed)
            return self.selection.hits(positions, scores_of(positions), own)
        scan = Scan(index, query, added)
        parts = self._by_domain(allowed) if self.selection.each_domain else [allowed]
        return [hit for part in parts for hit in self._through_index(scan, scores_of, part, own)]

    def _by_domain(self, allowed: Bools) -> Iterator[Bools]:
        for positions in self.snapshot.items.stored.by_domain:
            part = np.zeros_like(allowed)
            part[positions] = allowed[positions]
            yield part

    def _through_index(
        self, scan: Scan, scores_of: Callable[[Ints], Floats], allowed: Bools, own: int | None
    ) -> list[Hit]:
        """The hits among the best items that the index finds, of which it takes more until there are k."""
        count = self.selection.candidates
        while True:
            positions = scan.shortlist(allowed, count)
            if own is not None and allowed[own]:
                positions = np.union1d(positions, [own])
            scores = scores_of(positions)
            # An item that is not on the shortlist may score more than one at its end.
            is_best = scores >= np.sort(scores)[-count:].min(initial=np.inf)
            is_best |= positions == own
            hits = self.selection.hits(positions[is_best], scores[is_best], own)
            if len(hits) >= self.selection.k or len(positions) < count:
                return hits
            count *= _WIDENING


def look_view(snapshot: Snapshot) -> LookView:
    generation = snapshot.generation
    return LookView(generation.arrays, generation.space, generation.record.fit.adapted is not None)


def word_view(snapshot: Snapshot, width: int) -> WordView:
    """The view for texts of this width. Without an index, its means take one pass over a generation."""
    arrays, stored = snapshot.generation.arrays, snapshot.items.stored
    if index := snapshot.generation.indexes.get(WordView.name):
        return WordView(arrays, stored.domains, index.domain_means)
    view = _word_views.get(snapshot.opened)
    if view is None or view.means.shape[1] != width:
        view = _word_views[snapshot.opened] = WordView.of(arrays, stored.domains, stored.train.stop, width)
    return view
