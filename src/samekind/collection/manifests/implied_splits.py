"""Finds the splits of a manifest that has no `split` column, in another column or in its files' folders."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path

from samekind.collection.generic_names import is_container
from samekind.collection.items import Item, Listing
from samekind.collection.manifests.frame_files import base_of
from samekind.collection.split_names import is_held_out, split_named


def with_implied_splits(
    items: list[Item], listings: list[Listing], manifest: Path, notes: list[str]
) -> tuple[list[Item], list[Listing]]:
    """The items and the rows with the splits that the manifest implies, or unchanged if it implies none.

    `listings` holds all of the manifest's rows, including those whose files are missing.
    """
    if column := _column_of_splits(items):
        notes.append(f'In {manifest}, "{column}" is the split.')
        item_splits = [item.columns[column] for item in items]
        row_splits = [listing.cells[column] for listing in listings]
    else:
        below_top = cache(partial(_folder_below, base_of(manifest).resolve()))
        item_splits = [below_top(item.location.rpartition(os.sep)[0]) for item in items]
        parts = set(map(split_named, set(item_splits)))
        if None in parts or "train" not in parts or item_splits == [item.label for item in items]:
            return items, listings
        row_splits = [below_top((listing.location or "").rpartition(os.sep)[0]) for listing in listings]
    splits = set(filter(split_named, set(row_splits)))
    items = [_in_split(item, name) if name else item for item, name in zip(items, item_splits, strict=True)]
    rows = zip(listings, row_splits, strict=True)
    return items, [listing.in_split(name) if name in splits else listing for listing, name in rows]


def _in_split(item: Item, split: str) -> Item:
    """The item in this split, held out if the split is."""
    return replace(item, split=split, held_out=is_held_out(split))


def _column_of_splits(items: Sequence[Item]) -> str | None:
    """The name of a column, such as `subset`, that holds only splits, with training and test among them."""
    for column in items[0].columns if items else ():
        names = {item.columns[column] for item in items} - {""}
        if all(map(split_named, names)) and {"train", "test"} <= set(map(split_named, names)):
            return column
    return None


def _folder_below(top: Path, folder: str) -> str:
    """The first name in the folder's path below `top` that is not a container: `test` in `images/test`."""
    parts = Path(folder).parts
    below = parts[len(top.parts) :] if parts[: len(top.parts)] == top.parts else ()
    return next(filterfalse(is_container, below), "")
