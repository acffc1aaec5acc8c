"""The words by which people divide data into training, validation and test parts."""

import re

from samekind.collection.names import name_key

_SPLIT_WORD = re.compile(
    r"(?:(?P<train>train|training|train ?val)|(?P<val>val|valid|validation)|(?P<test>test|testing))"
    r" ?(?:set|data|images|[0-9]{4})?"
)


def split_named(name: str) -> str | None:
    """`train`, `val` or `test` for names like `Training`, `val2017` and `test_set`, but not `test_tube`."""
    match = _SPLIT_WORD.fullmatch(name_key(name))
    return match.lastgroup if match else None
