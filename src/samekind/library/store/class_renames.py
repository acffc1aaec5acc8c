"""Applying new class names to stored labels, and inferring the renames that the sources have made.

A rename is a pair of the old name's `name_key` and the new name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import compress

from samekind.collection import Item, name_key
from samekind.library.store.catalogue import Rename
from samekind.library.store.record import Record

_FEWEST_MERGED = 5
"""If fewer items leave a class for an existing one, they were more likely corrected than merged."""


_MAJORITY = 2 / 3
"""The share of a class's items that must get one label. Below it, the class was split and not renamed."""


def renamer(renamings: Sequence[tuple[str, str]], classes: Iterable[str | None]) -> Rename:
    """A function that applies each rename in turn to a label.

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
    """The items with each rename applied to their labels."""
    rename = renamer(renamings, {item.label for item in items})
    return [
        replace(item, label=rename(item.label), votes=tuple(rename(vote) or vote for vote in item.votes))
        if item.votes or rename(item.label) != item.label
        else item
        for item in items
    ]


def renamed_record(record: Record, rename: Rename) -> Record:
    """The record with its classes under their new names.

    The fit's classes number the space's columns, so a merged class is listed twice until a refit.
    """

    def name(label: str) -> str:
        return rename(label) or label

    pairs = [(name(one), name(other)) for one, other in record.fit.indistinguishable]
    fit = replace(
        record.fit,
        classes=[name(label) for label in record.fit.classes],
        stated_classes=list(dict.fromkeys(map(name, record.fit.stated_classes))),
        indistinguishable=[pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]],
    )
    return replace(record, fit=fit, classes=sorted({name(label) for label in record.classes}))


def still_needed(
    renamings: Sequence[tuple[str, str]], labels: Sequence[str | None], before: Sequence[str | None]
) -> list[bool]:
    """For each rename, whether the sources' `labels` still use the old name.

    Once the sources have adopted a rename, its old name is free again. `before` holds the same items' labels
    in the last generation, after the renames.
    """
    needed = []
    keys = {name_key(label) for label in set(labels) if label}
    for old, new in renamings:
        needed.append(old in keys)
        if old in keys:
            keys = (keys - {old}) | {name_key(new)}
    if not any(needed):
        return needed
    # A name that passed to another class never leaves the sources, so the items must show which is meant.
    rename = renamer(list(compress(renamings, needed)), set(labels))
    pairs = [(label, old) for label, old in zip(labels, before, strict=True) if old]
    is_adopted = sum(label == old for label, old in pairs) > sum(rename(label) == old for label, old in pairs)
    return [False] * len(needed) if is_adopted else needed


def infer_renames(
    label_pairs: Iterable[tuple[str | None, str | None]], old_classes: Iterable[str], classes: Iterable[str]
) -> dict[str, str]:
    """The new name of each class that has left the sources and whose items mostly share another label.

    `label_pairs` holds the items' earlier and present labels. The result is keyed by `name_key`.
    """
    old_keys, keys = set(map(name_key, old_classes)), set(map(name_key, classes))
    if old_keys <= keys:
        return {}
    successors: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for (old, new), count in Counter(label_pairs).items():
        if old and name_key(old) not in keys:
            successors[name_key(old)][new] += count
    renames = {}
    for old, labels in successors.items():
        # Files that were refiled in the same tidy-up do not count against a new name.
        fresh = Counter({name: n for name, n in labels.items() if name and name_key(name) not in old_keys})
        candidates = fresh if 2 * fresh.total() >= labels.total() else labels
        name, count = candidates.most_common(1)[0]
        is_renamed = name in fresh and count >= _MAJORITY * fresh.total()
        if name and (is_renamed or count >= max(_FEWEST_MERGED, _MAJORITY * labels.total())):
            renames[old] = name
    return renames


def renamed(label: str | None, renamings: Iterable[tuple[str, str]]) -> str | None:
    """The label after each rename has been applied in turn."""
    for old, new in renamings:
        if label and _key(label) == old:
            label = new
    return label


_key = lru_cache(maxsize=20_000)(name_key)
