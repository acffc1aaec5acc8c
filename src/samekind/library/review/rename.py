"""Renaming or merging a class, as `samekind rename` does."""

import difflib
from dataclasses import dataclass

from samekind.collection import name_key
from samekind.errors import InputError
from samekind.library.store.reviews.writes import add_renaming
from samekind.library.store.snapshot import Snapshot
from samekind.phrases import some_of


@dataclass(frozen=True)
class Renamed:
    """The outcome of `Library.rename`.

    >>> renamed = library.rename("red", "blue")
    >>> renamed.items, renamed.merged
    (6, True)
    """

    old: str
    new: str
    items: int
    """The number of items that had the old label, from their source or from a review."""
    merged: bool
    """Whether `new` was another class already."""
    batch: int
    """The number to pass to `Library.undo_review`."""


def rename_class(snapshot: Snapshot, old: str, new: str) -> Renamed:
    """Check the two names and record the rename. The caller must hold the store's lock."""
    items = snapshot.items
    classes = {name_key(name): name for name in items.classes}
    if name_key(old) not in classes:
        hint = f"The classes are: {some_of(items.classes) or 'none'}."
        if close := difflib.get_close_matches(name_key(old), classes, n=1):
            hint = f'Did you mean "{classes[close[0]]}"?'
        raise InputError(f'There is no class "{old}". {hint}')
    old = classes.pop(name_key(old))
    new = new.strip()
    if not new or not new.isprintable():
        raise InputError(f'The new name for "{old}" is empty, or holds what cannot be printed. Give another.')
    if new == old:
        raise InputError(f'The class is called "{old}" already. Give another name.')
    merged = name_key(new) in classes
    new = classes.get(name_key(new), new)
    count = int((items.labels == items.classes.index(old)).sum())
    batch = add_renaming(snapshot.review_store, snapshot.generation.matched, old, new)
    return Renamed(old, new, count, merged, batch)
