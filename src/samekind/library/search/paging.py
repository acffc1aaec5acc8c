"""One page of a ranking: the k hits after an offset, and whether more follow."""

from dataclasses import dataclass, replace
from itertools import groupby
from numbers import Integral

from samekind.errors import InputError
from samekind.library.search.selection import Hit, Selection, check_k


@dataclass(frozen=True)
class HitPage:
    """The hits that `wanted` would pick if its best `offset` were not there."""

    wanted: Selection
    offset: int

    def __post_init__(self) -> None:
        check_k(self.wanted.k)
        if not isinstance(self.offset, Integral) or self.offset < 0:
            raise InputError(f"The offset is {self.offset!r}. It must be a whole number from 0.")

    @property
    def selection(self) -> Selection:
        """A selection of all hits up to this page's last, and one more, to tell whether more follow."""
        return replace(self.wanted, k=self.offset + self.wanted.k + 1)

    def cut(self, hits: list[Hit]) -> tuple[list[Hit], bool]:
        """This page of the hits that `selection` gave, and whether more follow it, in any domain."""
        rankings = [hits]
        if self.wanted.each_domain:
            rankings = [list(own) for _, own in groupby(hits, lambda hit: hit.domain)]
        end = self.offset + self.wanted.k
        page = [hit for ranking in rankings for hit in ranking[self.offset : end]]
        return page, any(len(ranking) > end for ranking in rankings)
