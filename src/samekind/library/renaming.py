"""Classes under other names than they were stored with."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

from samekind.collection import Item, name_key
from samekind.library.catalogue import Rename
from samekind.library.record import Record
from samekind.library.reviews import renamed


def renamer(renamings: Sequence[tuple[str, str]], classes: Iterable[str | None]) -> Rename:
    """A function that takes a label through each `name_key` and new name in turn.

    A class that is merged into one of `classes` takes that one's spelling.
    """
    spellings = {name_key(name): name for name in classes if name}
    for old, new in renamings:
        spellings.pop(old, None)
        spellings.setdefault(name_key(new), new)

    @cache
    def rename(label: str | None) -> str | None:
        label = renamed(label, renamings)
        return label and spellings.get(name_key(label), label)

    return rename


def with_renamed_classes(items: Sequence[Item], renamings: Sequence[tuple[str, str]]) -> list[Item]:
    rename = renamer(renamings, {item.label for item in items})
    return [
        item if rename(item.label) == item.label else replace(item, label=rename(item.label))
        for item in items
    ]


def renamed_record(record: Record, rename: Rename) -> Record:
    """The fit's classes number the space's columns, so after a merge a name is there twice until a refit."""

    def name(label: str) -> str:
        return rename(label) or label

    pairs = [(name(one), name(other)) for one, other in record.fit.indistinguishable]
    fit = replace(
        record.fit,
        classes=[name(label) for label in record.fit.classes],
        indistinguishable=[pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]],
    )
    return replace(record, fit=fit, classes=sorted({name(label) for label in record.classes}))


def still_needed(
    renamings: Sequence[tuple[str, str]], labels: Sequence[str | None], before: Sequence[str | None]
) -> list[bool]:
    """Whether the sources' `labels` have yet to take each over. Once they have, its old name is free again.

    `before` holds the same items' labels in the last generation, after the renamings.
    """
    needed, keys = [], {name_key(label) for label in set(labels) if label}
    for old, new in renamings:
        needed.append(old in keys)
        keys = keys - {old} | {name_key(new)} if old in keys else keys
    if not any(needed):
        return needed
    # A name that passed to another class never leaves the sources, so the items must show which is meant.
    rename = renamer(list(compress(renamings, needed)), set(labels))
    votes = [
        (label == old) - (rename(label) == old) for label, old in zip(labels, before, strict=True) if old
    ]
    return [False] * len(needed) if sum(votes) > 0 else needed
