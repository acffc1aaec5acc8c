"""`samekind rename`: checking the request, and recording it."""

import difflib
from dataclasses import dataclass

from samekind.collection import name_key
from samekind.errors import InputError
from samekind.library.recording import add_renaming
from samekind.library.reviews import Reviews
from samekind.library.snapshot import Snapshot
from samekind.phrases import some_of


@dataclass(frozen=True)
class Renamed:
    old: str
    new: str
    items: int
    """Those that had the old label, from their source or a review."""
    merged: bool
    """Whether `new` was another class already."""
    batch: int
    """For `undo_review`."""


def rename_class(store: Reviews, now: Snapshot, old: str, new: str) -> Renamed:
    """For the holder of the store's lock."""
    ledger = now.ledger
    classes = {name_key(name): name for name in ledger.classes}
    if name_key(old) not in classes:
        close = [classes[key] for key in difflib.get_close_matches(name_key(old), classes, n=1)]
        hint = (
            f'Did you mean "{close[0]}"?'
            if close
            else f"The classes are: {some_of(ledger.classes) or 'none'}."
        )
        raise InputError(f'There is no class "{old}". {hint}')
    old, new = classes.pop(name_key(old)), new.strip()
    if not new or not new.isprintable():
        raise InputError(f'The new name for "{old}" is empty, or holds what cannot be printed. Give another.')
    if new == old:
        raise InputError(f'The class is called "{old}" already. Give another name.')
    merged, new = name_key(new) in classes, classes.get(name_key(new), new)
    items = int((ledger.labels == ledger.classes.index(old)).sum())
    return Renamed(old, new, items, merged, add_renaming(store, now.generation.matched, old, new))
