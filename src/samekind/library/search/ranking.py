"""Where a query is ranked: scoring a library's items against it."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.collection import find_name
from samekind.library.search.index.choice import open_index
from samekind.library.search.index.interface import Index
from samekind.library.search.selection import Hit, Selection
from samekind.library.store.snapshot import Snapshot


@dataclass(frozen=True)
class Ranker:
    """Scores a library's items against a query, and hands them to the selection.

    `own` is the query's position where the query is itself an item of the library, and otherwise None.
    """

    selection: Selection

    @property
    def snapshot(self) -> Snapshot:
        return self.selection.snapshot

    def by_vector(self, vector: Floats, own: int | None = None) -> list[Hit]:
        """Rank by the dot product with the items' vectors, through the index if there is one."""
        index = open_index(self.snapshot.generation)
        if (
            index
            and self.selection.filters.label is None
            and (hits := self._through_index(index, vector, own))
        ):
            return hits
        positions = self._allowed()
        return self.selection.hits(positions, self._dot_products(positions, vector), own)

    def by_look(self, features: Floats, domains: Ints, own: int | None) -> list[Hit]:
        """Rank by the cosine of the centred encoder features, without the classifier or the adapted block."""
        generation = self.snapshot.generation
        space, stored = generation.space, generation.arrays
        without = slice(-1, None) if generation.record.fit.adapted else slice(0)

        def centre(features: Floats, domains: Ints) -> Floats:
            return space.centred_with_kinds(features, domains, without)[0]

        query = centre(features, domains)[0]
        parts = blocks(*stored.features.shape)
        scores = np.concatenate([centre(stored.features[b], stored.domains[b]) @ query for b in parts])
        positions = self._allowed()
        return self.selection.hits(positions, scores[positions], own)

    def by_shape(self, measurement: Floats, own: int | None) -> list[Hit]:
        """Rank the 3D items by their geometry and size alone. A copy of the query scores 1."""
        positions, measurements = self.snapshot.items.stored.measured
        scores = (1 / (1 + measurements.distances(measurement))).astype(np.float32)
        allowed = self.selection.mask()[positions]
        return self.selection.hits(positions[allowed], scores[allowed], own)

    def by_words(self, text: str, words: Floats, use_classes: bool) -> list[Hit]:
        """Rank by the cosine between the text's features, `words`, and the items' encoder features.

        Cosines to a text run higher in some domains than in others, so each domain's mean is subtracted.
        """
        items, train = self.snapshot.items, self.snapshot.items.stored.train
        features, domains = self.snapshot.generation.arrays.features[train], items.stored.domains[train]
        cosines = np.concatenate([unit(features[b, : len(words)]) @ words for b in blocks(*features.shape)])
        means = np.bincount(domains, cosines) / np.maximum(np.bincount(domains), 1)
        scores = (cosines - means[domains]).astype(np.float32)
        named = find_name(text, items.classes)
        if named is not None and use_classes:
            # The library knows this class better than the encoder knows its name, which may be a mere code.
            scores += items.suggested[train] == items.classes.index(named)
        positions = self._allowed()
        return self.selection.hits(positions, scores[positions], None)

    def _allowed(self) -> Ints:
        return np.flatnonzero(self.selection.mask())

    def _dot_products(self, positions: Ints, vector: Floats) -> Floats:
        vectors = np.asarray(self.snapshot.generation.arrays.vectors)
        if len(positions) > len(vectors) // 4:  # picking out the rows would cost more than it spares
            return np.asarray((vectors @ vector)[positions])
        parts = [vectors[positions[block]] @ vector for block in blocks(len(positions), len(vector))]
        return np.concatenate([np.empty(0, np.float32), *parts])

    def _through_index(self, index: Index, vector: Floats, own: int | None) -> list[Hit] | None:
        """The hits among the index's candidates, or None if too few are left to prove them the best."""
        items, stored = self.snapshot.items, self.snapshot.items.stored
        count = self.selection.candidates
        candidates = {}
        for domain in np.flatnonzero(stored.domain_mask(self.selection.filters.domain)).tolist():
            nearest = index.nearest(vector, domain, count)
            candidates[domain] = stored.by_domain[domain] if nearest is None else nearest
        positions = np.concatenate(list(candidates.values()))
        if own is not None and stored.domains[own] in candidates and own not in positions:
            positions = np.append(positions, own)
        positions.sort()
        scores, kept = self._dot_products(positions, vector), items.searched[positions]
        hits = self.selection.hits(positions[kept], scores[kept], own)
        for domain, name in enumerate(self.snapshot.generation.record.kinds):
            if domain in candidates and len(candidates[domain]) < len(stored.by_domain[domain]):
                rivals = [hit for hit in hits if hit.domain == name] if self.selection.each_domain else hits
                # The domain's other items score no more than its worst candidate.
                worst = scores[positions.searchsorted(candidates[domain])].min()
                if len(rivals) < self.selection.k or rivals[-1].score < worst:
                    return None
        return hits
