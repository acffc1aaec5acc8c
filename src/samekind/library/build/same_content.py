"""Finding the items whose files have the same bytes."""

from collections.abc import Iterable, Sequence

import numpy as np

from samekind.arrays import Ints
from samekind.library.store.rows import NEW


class SameContent:
    """Maps each digest to the first item that has it, which stands for them all.

    >>> contents = SameContent(["a", "b", "a"])
    >>> contents.originals.tolist(), contents.first_rows(["b", "c"]).tolist()
    ([0, 1, 0], [1, -1])
    """

    def __init__(self, digests: Sequence[str]) -> None:
        self.digests = digests
        self._first_rows: dict[str, int] = {}
        firsts = [self._first_rows.setdefault(digest, row) for row, digest in enumerate(digests)]
        self.originals: Ints = np.array(firsts, dtype=np.int64)
        """For each item, the row of the first that has its digest."""

    def first_rows(self, digests: Iterable[str]) -> Ints:
        """The row of the first item with each of these digests, or NEW if none has it."""
        return np.array([self._first_rows.get(digest, NEW) for digest in digests], dtype=np.int64)
