"""Which of a library's items a search may return."""

import weakref
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools
from samekind.collection import find_name
from samekind.errors import InputError
from samekind.library.search.conditions import Condition
from samekind.library.store.columns import Column, columns_of
from samekind.library.store.snapshot import Snapshot
from samekind.library.store.stored_items import domains_named, known_name
from samekind.methods.samples import ABSENT

_ROLES = ("label", "domain", "split", "object")
"""The columns that every library has."""

_MOST_REMEMBERED = 32
_REMEMBERED = weakref.WeakKeyDictionary[Column, dict[Condition, Bools]]()
"""The masks of each column's latest conditions, since paging repeats them."""


class Filters(NamedTuple):
    """The conditions on a hit. They apply before the top k are taken, and None allows any value."""

    domain: str | None = None
    label: str | None = None
    where: tuple[Condition, ...] = ()
    columns: tuple[str, ...] | None = None
    """The only further columns that may be shown, filtered by or searched. The rest seem not to exist."""

    def check(self, snapshot: Snapshot) -> None:
        """Raise `InputError` if the library has no such domain, class or column."""
        if self.domain is not None:
            domains_named(self.domain, snapshot.items.stored.searched_kinds)
        if self.label is not None:
            snapshot.items.class_number(self.label)
        for condition in self.where:
            _mask_of(condition, snapshot, self.columns)

    def mask(self, snapshot: Snapshot) -> Bools:
        """A mask of the items that meet the conditions, without the test items and those set aside.

        It must not be changed.
        """
        if self.domain is None and self.label is None and not self.where:
            return snapshot.items.searched
        return self.met(snapshot) & snapshot.items.searched

    def met(self, snapshot: Snapshot) -> Bools:
        """A mask of all the items that meet the conditions, by position."""
        items = snapshot.items
        allowed = items.stored.in_domain(self.domain)
        if self.label is not None:
            allowed &= items.labels == items.class_number(self.label)
        for condition in self.where:
            allowed &= _mask_of(condition, snapshot, self.columns)
        return allowed


def conditions(where: str | Iterable[str] | None) -> tuple[Condition, ...]:
    """The conditions in one text, such as `price<20`, or in several."""
    if where is None:
        return ()
    if not isinstance(where, str | list | tuple):
        raise InputError(
            f"where is a {type(where).__name__}. Give a text such as 'price<20', or a list of them."
        )
    return tuple(map(Condition.parse, [where] if isinstance(where, str) else where))


def further_columns(snapshot: Snapshot, only: Collection[str] | None = None) -> dict[str, Column]:
    """The manifests' further columns by title, or those of them that are in `only`."""
    further = columns_of(snapshot.generation.catalogue).further
    return {title: column for title, column in further.items() if only is None or title in only}


def titles_named(snapshot: Snapshot, names: Sequence[str]) -> tuple[str, ...]:
    """The further columns' own spellings of these titles. Those of the columns with a role are left out."""
    further = further_columns(snapshot)
    titles = (_column_named(name, snapshot, further) for name in names)
    return tuple(title for title in titles if title in further)


def _column_named(name: str, snapshot: Snapshot, further: Collection[str]) -> str:
    """The title of the further column that the name stands for, or else the role, such as `label`."""
    if name in further or name in _ROLES:
        return name
    titles = snapshot.generation.record.titles
    role_by_title = {titles[role]: role for role in _ROLES if role in titles}
    if find_name(name, further) is None and (title := find_name(name, role_by_title)):
        return role_by_title[title]
    return known_name(name, [*_ROLES, *further], "column")


def _mask_of(condition: Condition, snapshot: Snapshot, only: Collection[str] | None) -> Bools:
    """A mask of the items that meet one condition. It must not be changed."""
    further = {} if condition.column in _ROLES else further_columns(snapshot, only)
    title = _column_named(condition.column, snapshot, further)
    if title in ("label", "domain"):
        return _mask_by_names(condition, snapshot, title)
    stored = columns_of(snapshot.generation.catalogue)
    if title in further:
        column = further[title]
    elif title == "object":
        column = stored.objects
    else:
        column = stored.splits
    remembered = _REMEMBERED.setdefault(column, {})
    if (mask := remembered.get(condition)) is None:
        if len(remembered) >= _MOST_REMEMBERED:
            remembered.clear()
        mask = remembered[condition] = condition.met_by(column)[column.codes]
    return mask


def _mask_by_names(condition: Condition, snapshot: Snapshot, role: str) -> Bools:
    """The mask of a condition on the reviewed label or on the domain. An unknown name is an error."""
    items = snapshot.items
    if role == "domain":
        column = Column(list(snapshot.generation.record.kinds), items.stored.domains)
    else:
        unlabelled = len(items.classes)
        column = Column([*items.classes, ""], np.where(items.labels == ABSENT, unlabelled, items.labels))
    if condition.sign not in ("=", "!=") or not condition.value:
        return condition.met_by(column)[column.codes]
    if role == "domain":
        equal = items.stored.in_domain(condition.value)
    else:
        equal = items.labels == items.class_number(condition.value)
    return equal if condition.sign == "=" else ~equal
