"""mAP@All, P@k and R@k between each ordered pair of domains."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samekind.arrays import Bools, Floats, Ints, blocks


@dataclass(frozen=True)
class PairScores:
    """How well the items of one domain find their class in a domain. Scores are means over the queries.

    >>> vectors = np.array([[1.0, 0.0], [0.8, 0.6], [0.6, 0.8]])
    >>> score_retrieval(vectors, ["cup", "pen", "cup"], ["photo", "cad", "cad"], k=1).pairs
    [PairScores(from_domain='photo', in_domain='cad', queries=1, map=0.5, precision=0.0, recall=0.0)]
    """

    from_domain: str
    in_domain: str
    queries: int
    map: float
    """The mean average precision over the whole ranking (mAP@All), from 0 to 1."""
    precision: float
    """The share of the first k hits that are of the query's class."""
    recall: float
    """The share of queries with at least one of their class among the first k hits."""


@dataclass(frozen=True)
class Evaluation:
    """The retrieval scores of each ordered pair of domains.

    >>> there = PairScores("photo", "cad", queries=10, map=0.5, precision=0.4, recall=1.0)
    >>> back = PairScores("cad", "photo", queries=20, map=1.0, precision=0.9, recall=1.0)
    >>> Evaluation(k=10, pairs=[there, back]).map_cross
    0.75
    """

    k: int
    pairs: list[PairScores]
    also_in_library: list[Path] = field(default_factory=list)
    """The scored files that the library was also fitted on, byte for byte."""

    @property
    def map_cross(self) -> float | None:
        """The mean mAP of the pairs of different domains, or None if there is no such pair."""
        return mean_of([pair.map for pair in self.pairs if pair.from_domain != pair.in_domain])

    @property
    def map_within(self) -> float | None:
        """The mean mAP of the domains' searches within themselves, or None if none could be scored."""
        return mean_of([pair.map for pair in self.pairs if pair.from_domain == pair.in_domain])


def average_precision(relevant: Bools) -> NDArray[np.float64]:
    """The average precision of each ranking along the last axis. Each must hold a relevant entry."""
    precisions = relevant.cumsum(axis=-1) / np.arange(1, relevant.shape[-1] + 1)
    return np.asarray(precisions.sum(axis=-1, where=relevant) / relevant.sum(axis=-1))


def score_retrieval(
    vectors: Floats, labels: Sequence[str], domains: Sequence[str], k: int = 10
) -> Evaluation:
    """Score every item as a query in every domain, with itself left out. Vectors are ranked by dot product.

    A query counts only where the domain holds both its class and another, since any order would do otherwise.

    >>> vectors = np.array([[1.0, 0.0], [0.0, 1.0], [0.8, 0.6], [0.6, 0.8]])
    >>> score_retrieval(vectors, ["cup", "pen", "cup", "pen"], ["photo", "photo", "cad", "cad"]).map_cross
    1.0
    """
    classes = np.unique(labels, return_inverse=True)[1]
    # Files come sorted by class, and ties must not be broken in the classes' favour.
    order = np.random.default_rng(0).permutation(len(classes))
    shuffled_domains = np.asarray(domains)[order]
    members = {domain: order[shuffled_domains == domain] for domain in sorted(set(domains))}
    pairs = []
    for from_domain, queries in members.items():
        for in_domain, gallery in members.items():
            scores = query_scores(vectors, classes, queries, gallery, k)
            if len(scores):
                pairs.append(PairScores(from_domain, in_domain, len(scores), *scores.mean(axis=0).tolist()))
    return Evaluation(k, pairs)


def query_scores(vectors: Floats, classes: Ints, queries: Ints, gallery: Ints, k: int) -> NDArray[np.float64]:
    """The average precision, P@k and R@k of each query that counts, as an array of shape (queries, 3)."""
    gallery_vectors, within = vectors[gallery], queries is gallery
    others = np.bincount(classes[gallery], minlength=classes.max() + 1)[classes[queries]] - within
    queries = queries[(others > 0) & (others < len(gallery) - within)]
    scores = np.empty((len(queries), 3))
    gallery_classes, k = classes[gallery], min(k, len(gallery) - within)
    for block in blocks(len(queries), len(gallery)):
        for row, cosines in enumerate(vectors[queries[block]] @ gallery_vectors.T, block.start):
            relevant = gallery_classes == classes[queries[row]]
            if within:
                own = gallery == queries[row]
                cosines[own], relevant[own] = -np.inf, False
            ranks = _ranks(cosines, relevant)
            early = np.count_nonzero(ranks <= k)
            scores[row] = (np.arange(1, len(ranks) + 1) / ranks).mean(), early / k, early > 0
    return scores


def _ranks(cosines: Floats, relevant: Bools) -> Ints:
    """The ranks of the relevant entries, from 1 and ascending. Of equal cosines, the earlier ranks first."""
    distances = np.sort(-cosines)  # several times faster than sorting their places
    wanted = np.sort(-cosines[relevant])
    ahead = np.searchsorted(distances, wanted)
    ranks = ahead + 1
    is_tied = np.append(distances[1:], np.inf)[ahead] == wanted
    if is_tied.any():
        ties = np.flatnonzero(np.isin(-cosines, wanted[is_tied]))
        ties = ties[np.argsort(-cosines[ties], kind="stable")]
        values = -cosines[ties]
        ranks[is_tied] += (np.arange(len(ties)) - np.searchsorted(values, values))[relevant[ties]]
    return np.asarray(ranks)


def mean_of(values: ArrayLike) -> float | None:
    """The mean of the values, or None if there are none."""
    return fmean(np.asarray(values)) if np.size(values) else None
