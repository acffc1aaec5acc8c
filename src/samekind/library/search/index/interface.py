"""What every index offers, and the scan of inverted lists that they all share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.library.store.inverted_lists import InvertedLists


@dataclass(frozen=True)
class Index(ABC):
    """An inverted-file index. Each domain has the same number of lists, of which a query scans a few."""

    lists: InvertedLists
    list_count: int
    """The number of lists of each domain."""

    @abstractmethod
    def nearest(self, vector: Floats, domain: int, count: int) -> Ints | None:
        """The positions of about the `count` nearest items in the domain, in no order.

        None means that the index cannot tell, and that every item of the domain must be scored.
        """

    def _bounds(self, domain: int, numbers: Ints) -> tuple[Ints, Ints]:
        """The first row of each of these lists of the domain, and the row after its last."""
        keys = list_keys(domain, numbers, self.list_count)
        return self.lists.keys.searchsorted(keys), self.lists.keys.searchsorted(keys + 1)

    def _scan(self, vector: Floats, domain: int, numbers: Ints, count: int) -> tuple[Ints, Floats]:
        """The positions and the scores of the `count` best items in these lists of the domain."""
        spans = list(map(slice, *self._bounds(domain, numbers)))
        scores = np.concatenate([self.lists.vectors[span] @ vector for span in spans])
        best = np.argpartition(scores, -count)[-count:] if len(scores) > count else slice(None)
        return np.concatenate([self.lists.positions[span] for span in spans])[best], scores[best]


def list_keys(domains: Ints | int, numbers: Ints, list_count: int) -> Ints:
    """The key by which each list is stored, given its domain and its number within the domain."""
    return domains * list_count + numbers
