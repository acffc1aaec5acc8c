"""The words by which people divide data into training, validation and test parts."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from samekind.collection.names import loose_key

Part = Literal["train", "val", "test"]

_WORDS: dict[Part, str] = {
    "test": "test|testing|hold ?out|held ?out|eval|evaluation",
    "val": "val|valid|validate|validation",
    "train": "train|training|train ?val",
}
_ANY_WORD = "|".join(f"(?P<{part}>{words})" for part, words in _WORDS.items())
_SPLIT_NAME = re.compile(rf"(?:{_ANY_WORD}) ?(?:set|data|images|split|[0-9]{{4}})?")
_WORD_IN_NAME = re.compile(rf"(?<![a-z])(?:{_ANY_WORD})(?:set|data)?(?![a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEGATION = re.compile(r"\b(?:no|not|non)\b")
# As a folder's name, these could be anything. As the name of a split, they are fitted.
_ALSO_FITTED = {"dev", "development", "labeled", "labelled", "unlabeled", "unlabelled"}


def split_named(name: str) -> Part | None:
    """The part that a name like `Training`, `val2017` or `holdout` is. None for `test_tube`."""
    match = _SPLIT_NAME.fullmatch(loose_key(name))
    return next(part for part in _WORDS if match[part]) if match else None


def split_within(name: str) -> tuple[Part | None, str]:
    """The part that a name like `seg_test` or `trainA` mentions, and what is left of the name without it."""
    key = loose_key(_CAMEL_HUMP.sub(" ", name))
    if part := split_named(key):
        return part, ""
    matches = list(_WORD_IN_NAME.finditer(key))
    part = next((part for part in _WORDS if any(match[part] for match in matches)), None)
    return part, " ".join(_WORD_IN_NAME.sub("", key).split())


@lru_cache(maxsize=1024)
def is_known(split: str) -> bool:
    """Whether a split's name says what it is for."""
    key = loose_key(split)
    return key in _ALSO_FITTED or (split_within(split)[0] is not None and not _NEGATION.search(key))


@lru_cache(maxsize=1024)
def is_held_out(split: str | None) -> bool:
    """Whether a fit leaves out the items of this split. It takes only those known to be meant for it."""
    return split is not None and (not is_known(split) or split_within(split)[0] == "test")


def prevailing(splits: Iterable[str | None]) -> str | None:
    """Of the splits that one file is put in, the first that is held out, or else the first."""
    return max(filter(None, splits), key=is_held_out, default=None)
