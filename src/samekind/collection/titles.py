"""The further column whose cells describe the items in words, which `--columns title=NAME` names."""

from collections.abc import Sequence
from functools import lru_cache

from samekind.collection.items import Item
from samekind.collection.manifests.header import title_key
from samekind.errors import InputError
from samekind.phrases import some_of

_key = lru_cache(maxsize=1024)(title_key)


def title_of(item: Item, column: str) -> str:
    """The item's cell in the column, however its manifest spells that column's name. It may be empty."""
    if column in item.columns:
        return item.columns[column]
    return next((cell for name, cell in item.columns.items() if _key(name) == _key(column)), "")


def check_title_column(items: Sequence[Item], column: str) -> None:
    """Raise `InputError` unless some item has a title in this column."""
    if not any(title_of(item, column) for item in items):
        further = dict.fromkeys(name for item in items for name, cell in item.columns.items() if cell)
        raise InputError(
            f'No manifest has titles in a further column "{column}" (found: '
            f"{some_of(further, limit=20) or 'none'}). Correct title={column} in --columns."
        )
