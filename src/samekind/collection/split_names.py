"""Recognises the names of training, validation and test splits, and says which splits are held out."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from samekind.collection.names import loose_key

Part = Literal["train", "val", "test"]
"""What a split is used for, however its name is spelt."""

_WORDS: dict[Part, str] = {
    "test": "test|testing|hold ?out|held ?out|eval|evaluation",
    "val": "val|valid|validate|validation",
    "train": "train|training|train ?val",
}
_ANY_WORD = "|".join(f"(?P<{part}>{words})" for part, words in _WORDS.items())
_SPLIT_NAME = re.compile(rf"(?:{_ANY_WORD}) ?(?:set|data|images|split|[0-9]{{4}})?")
_WORD_IN_NAME = re.compile(rf"(?<![a-z])(?:{_ANY_WORD})(?:set|data)?(?![a-z])")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NEGATION = re.compile(r"\b(?:no|not|non)\b")
# These names do not make a folder a split. But where a split is stated under one of them, it is fitted.
_ALSO_FITTED = {"dev", "development", "labeled", "labelled", "unlabeled", "unlabelled"}


def split_named(name: str) -> Part | None:
    """The part that the whole name stands for, or None if it is not the name of a split.

    >>> split_named("Training"), split_named("val2017"), split_named("test_tube")
    ('train', 'val', None)
    """
    match = _SPLIT_NAME.fullmatch(loose_key(name))
    return next(part for part in _WORDS if match[part]) if match else None


def split_within(name: str) -> tuple[Part | None, str]:
    """The part that a word in the name stands for, and the rest of the name without that word.

    >>> split_within("seg_test"), split_within("chair")
    (('test', 'seg'), (None, 'chair'))
    """
    key = loose_key(_CAMEL_CASE_BOUNDARY.sub(" ", name))
    if part := split_named(key):
        return part, ""
    matches = list(_WORD_IN_NAME.finditer(key))
    part = next((part for part in _WORDS if any(match[part] for match in matches)), None)
    return part, " ".join(_WORD_IN_NAME.sub("", key).split())


@lru_cache(maxsize=1024)
def is_known(split: str) -> bool:
    """Whether the name of a split tells if it is for fitting or for testing."""
    key = loose_key(split)
    return key in _ALSO_FITTED or (split_within(split)[0] is not None and not _NEGATION.search(key))


@lru_cache(maxsize=1024)
def is_held_out(split: str | None) -> bool:
    """Whether a fit leaves out the items of this split: a test split, or one whose name is not known."""
    return split is not None and (not is_known(split) or split_within(split)[0] == "test")


def prevailing_split(splits: Iterable[str | None]) -> str | None:
    """The split of a file that is put in several: the first that is held out, or else the first."""
    return max(filter(None, splits), key=is_held_out, default=None)
