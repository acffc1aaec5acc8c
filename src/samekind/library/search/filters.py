"""Which of a library's items a search may return."""

from typing import NamedTuple

from samekind.arrays import Bools
from samekind.library.store.current_items import CurrentItems
from samekind.library.store.stored_items import domains_named


class Filters(NamedTuple):
    """The conditions on a hit. They apply before the top k are taken, and None allows any value."""

    domain: str | None = None
    label: str | None = None

    def check(self, items: CurrentItems) -> None:
        """Raise `InputError` if the library has no such domain or class."""
        if self.domain is not None:
            domains_named(self.domain, items.stored.searched_kinds)
        if self.label is not None:
            items.class_number(self.label)

    def mask(self, items: CurrentItems) -> Bools:
        """A mask of the items that meet the conditions, without the test items and those set aside."""
        allowed = items.stored.in_domain(self.domain) & items.searched
        if self.label is not None:
            allowed &= items.labels == items.class_number(self.label)
        return allowed
