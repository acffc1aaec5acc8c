"""Scoring a library's items against a query, and picking the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks, unit
from samekind.collection import find_name, fitted_domain
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.generation import Generation
from samekind.library.ledger import Ledger

_LEAST_LEAD = 2.0
"""How far some class must outscore the rest for words to be about it, in standard deviations."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit(Entry):
    score: float


@dataclass(frozen=True)
class Results:
    """The hits of one query, best first. It can be iterated and indexed like the list of them."""

    query: str
    confident: bool
    """False where the query looks like none of the library's classes."""
    hits: list[Hit]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, rank: int) -> Hit:
        return self.hits[rank]


def position_of(name: str, known: Sequence[str], noun: str) -> int:
    """Where a domain or class stands among the library's, in any of its spellings."""
    if (found := find_name(name, known)) is None:
        listed = ", ".join(known[:30]) + (", ..." if len(known) > 30 else "") if known else "none"
        raise InputError(f'The library has no {noun} "{name}". It has: {listed}.')
    return known.index(found)


def domains_named(name: str, kinds: Mapping[str, str]) -> list[str]:
    """The library's domains that a name stands for: the parts, if a mixed source was split by kind."""
    parts = (fitted_domain(name, kind, kinds) for kind in sorted(set(kinds.values())))
    return [part for part in parts if part] or [list(kinds)[position_of(name, list(kinds), "domain")]]


class Index:
    """Search over one generation."""

    def __init__(self, generation: Generation, ledger: Ledger) -> None:
        self._generation, self._ledger, self._domains = generation, ledger, ledger.fitted.domains

    def named(self, name: str | None) -> Bools:
        """A mask of the domains."""
        kinds = self._generation.record.kinds
        named = kinds if name is None else domains_named(name, kinds)
        return np.array([domain in named for domain in kinds])

    def in_domain(self, name: str | None) -> Bools:
        return self.named(name)[self._domains]

    def allowed(self, in_domain: str | None, label: str | None) -> Bools:
        allowed = self.in_domain(in_domain) & self._ledger.searched
        if label is not None:
            allowed &= self._ledger.labels == position_of(label, self._ledger.classes, "class")
        return allowed

    def candidates(self, vector: Floats, domain: int, count: int) -> Ints:
        """Positions: about the nearest, where the shelves or a sound graph can tell. Otherwise, all."""
        fitted, generation, positions = self._ledger.fitted, self._generation, None
        graph = generation.graphs.get(list(generation.record.kinds)[domain])
        if generation.shelves:
            positions = generation.shelves.nearest(vector, domain, count)
        elif graph and graph.is_sound:
            positions = fitted.positions(graph.nearest(vector, count))
        return fitted.members[domain] if positions is None else positions

    def scores_of(self, positions: Ints, vector: Floats) -> Floats:
        vectors = np.asarray(self._generation.arrays.vectors)
        if len(positions) > len(vectors) // 4:  # picking out the rows would cost more than it spares
            return np.asarray((vectors @ vector)[positions])
        parts = [vectors[positions[block]] @ vector for block in blocks(len(positions), len(vector))]
        return np.concatenate([np.empty(0, np.float32), *parts])

    def scores_by_look(self, features: Floats, domains: Ints) -> Floats:
        centre, stored = self._generation.space.centring.apply, self._generation.arrays
        query = centre(features, domains)[0]
        parts = blocks(*stored.features.shape)
        return np.concatenate([centre(stored.features[b], stored.domains[b]) @ query for b in parts])

    def scores_by_words(self, text: str, words: Floats, use_classes: bool) -> tuple[Floats, bool]:
        """The scores of all but the test items, and whether the words are about any of the classes.

        Cosines to a text run higher in some domains than in others, so each is taken from its domain's mean.
        """
        trained, classes = self._ledger.fitted.trained, self._ledger.classes
        stored, domains = self._generation.arrays.features[trained], self._domains[trained]
        cosines = np.concatenate([unit(stored[b, : len(words)]) @ words for b in blocks(*stored.shape)])
        means = np.bincount(domains, cosines) / np.maximum(np.bincount(domains), 1)
        scores = (cosines - means[domains]).astype(np.float32)
        named = find_name(text, classes)
        if named is None:
            return scores, not classes or self._a_class_stands_out(scores)
        if not use_classes:
            return scores, True
        # The library knows this class better than the encoder knows its name, which may be a mere code.
        return scores + (self._ledger.suggested[trained] == classes.index(named)), True

    def best(
        self, candidates: Ints, scores: Floats, k: int, one_per_object: bool, own: int | None
    ) -> list[Hit]:
        """`own` is the query's position, if it is an item: it comes before its copies."""
        ranking, near = scores + 1e-4 * (candidates == own), np.arange(len(candidates))
        if not one_per_object and k < len(candidates):
            near = np.flatnonzero(ranking >= np.partition(ranking, -k)[-k])
        hits: list[Hit] = []
        objects: set[str] = set()
        for place in near[np.argsort(-ranking[near], kind="stable")]:
            entry = self._ledger.entry(candidates[place])
            if entry.object in objects:
                continue
            if one_per_object and entry.object is not None:
                objects.add(entry.object)
            hits.append(Hit(*(getattr(entry, one.name) for one in fields(entry)), score=float(scores[place])))
            if len(hits) == k:
                break
        return hits

    def _a_class_stands_out(self, scores: Floats) -> bool:
        suggested = self._ledger.suggested[self._ledger.fitted.trained]
        _, classes, sizes = np.unique(suggested, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return True
        best = classes == (np.bincount(classes, scores) / sizes).argmax()
        high, low = scores[best].mean(), scores[~best].mean()
        return bool(high - low > _LEAST_LEAD * (scores - np.where(best, high, low)).std())
