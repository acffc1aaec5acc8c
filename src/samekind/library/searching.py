"""Scoring a library's items against a query, and picking the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from samekind.arrays import Bools, Floats, Ints, blocks, unit
from samekind.collection import fitted_domain, name_key
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.generation import Generation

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
    keys = [name_key(one) for one in known]
    if name_key(name) not in keys:
        listed = ", ".join(known[:30]) + (", ..." if len(known) > 30 else "") if known else "none"
        raise InputError(f'The library has no {noun} "{name}". It has: {listed}.')
    return keys.index(name_key(name))


def domains_named(name: str, kinds: Mapping[str, str]) -> list[str]:
    """The library's domains that a name stands for: the parts, if a mixed source was split by kind."""
    parts = (fitted_domain(name, kind, kinds) for kind in sorted(set(kinds.values())))
    return [part for part in parts if part] or [list(kinds)[position_of(name, list(kinds), "domain")]]


class Index:
    """Exact search over one generation."""

    def __init__(self, generation: Generation) -> None:
        self._generation, self._classes = generation, generation.class_names()
        numbers = {name: number for number, name in enumerate(generation.record.kinds)}
        self.domains: Ints = np.array([numbers[name] for name in generation.catalogue.column("domain")])

    def allowed(self, in_domain: str | None, label: str | None) -> Bools:
        record = self._generation.record
        allowed = self._searchable.copy()
        if in_domain is not None:
            allowed &= np.isin(list(record.kinds), domains_named(in_domain, record.kinds))[self.domains]
        if label is not None:
            wanted = self._classes[position_of(label, self._classes, "class")]
            allowed &= np.array([given == wanted for given in self._generation.catalogue.column("label")])
        return allowed

    def scores_by_class(self, features: Floats, domains: Ints) -> Floats:
        """For one query, given as a single row."""
        return np.asarray(
            self._generation.arrays.vectors @ self._generation.space.embed(features, domains)[0]
        )

    def scores_by_look(self, features: Floats, domains: Ints) -> Floats:
        centre, stored = self._generation.space.centring.apply, self._generation.arrays
        query = centre(features, domains)[0]
        parts = blocks(*stored.features.shape)
        return np.concatenate([centre(stored.features[b], stored.domains[b]) @ query for b in parts])

    def scores_by_words(self, text: str, words: Floats, use_classes: bool) -> tuple[Floats, bool]:
        """The scores, and whether the words are about any of the classes.

        Cosines to a text run higher in some domains than in others, so each is taken from its domain's mean.
        """
        stored, classes = self._generation.arrays.features, self._classes
        cosines = np.concatenate([unit(stored[b, : len(words)]) @ words for b in blocks(*stored.shape)])
        means = np.bincount(self.domains, cosines) / np.bincount(self.domains)
        scores = (cosines - means[self.domains]).astype(np.float32)
        named = next(
            (number for number, name in enumerate(classes) if name_key(name) == name_key(text)), None
        )
        if named is None:
            return scores, not classes or self._a_class_stands_out(scores)
        if not use_classes:
            return scores, True
        # The library knows this class better than the encoder knows its name, which may be a mere code.
        return scores + (self._suggested == named), True

    def best(
        self, scores: Floats, allowed: Bools, k: int, one_per_object: bool, own: int | None
    ) -> list[Hit]:
        """`own` is the query's position, if it is an item: it comes before its copies."""
        candidates = np.flatnonzero(allowed)
        ranking = scores[candidates] + 1e-4 * (candidates == own)
        if not one_per_object and k < len(candidates):
            near = ranking >= np.partition(ranking, -k)[-k]
            candidates, ranking = candidates[near], ranking[near]
        hits: list[Hit] = []
        objects: set[str] = set()
        for position in candidates[np.argsort(-ranking, kind="stable")]:
            entry = self._generation.catalogue.entry(position)
            if entry.object in objects:
                continue
            if one_per_object and entry.object is not None:
                objects.add(entry.object)
            hits.append(Hit(**asdict(entry), score=float(scores[position])))
            if len(hits) == k:
                break
        return hits

    @cached_property
    def _searchable(self) -> Bools:
        aside = [
            position for position, entry in self._generation.catalogue.reviewed().items() if entry.set_aside
        ]
        return ~np.isin(np.arange(len(self.domains)), aside)

    @cached_property
    def _suggested(self) -> Ints:
        """Each item's suggested class by number, or -1."""
        numbers = {name_key(name): number for number, name in enumerate(self._classes)}
        names = self._generation.catalogue.column("suggested_label")
        by_name = {name: numbers.get(name_key(name or ""), -1) for name in set(names)}
        return np.array([by_name[name] for name in names])

    def _a_class_stands_out(self, scores: Floats) -> bool:
        _, classes, sizes = np.unique(self._suggested, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return True
        best = classes == (np.bincount(classes, scores) / sizes).argmax()
        high, low = scores[best].mean(), scores[~best].mean()
        return bool(high - low > _LEAST_LEAD * (scores - np.where(best, high, low)).std())
