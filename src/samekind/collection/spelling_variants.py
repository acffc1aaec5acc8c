"""Replaces the variant spellings of each class and each domain by the commonest one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from samekind.collection.items import Item
from samekind.collection.names import loose_key, name_key
from samekind.phrases import some_of


def merge_spellings(items: list[Item], notes: list[str]) -> list[Item]:
    """The items with one spelling for each class and domain. A note lists the spellings that were merged."""
    labels = _chosen_spellings([item.label for item in items], name_key, "class", notes)
    domains = _chosen_spellings([item.domain for item in items], loose_key, "domain", notes)
    classes = {name_key(label): label for label in labels.values() if label}

    def respelt(item: Item) -> Item:
        if labels[item.label] == item.label and domains[item.domain] == item.domain and not item.votes:
            return item
        votes = tuple(classes.get(name_key(vote), vote) for vote in item.votes)
        return replace(item, label=labels[item.label], domain=domains[item.domain], votes=votes)

    return list(map(respelt, items))


def _chosen_spellings(
    names: Iterable[str | None], key: Callable[[str], str], noun: str, notes: list[str]
) -> dict[str | None, str | None]:
    """Maps each name to the commonest name that has the same key."""
    spellings_by_key: defaultdict[str, list[str]] = defaultdict(list)
    for name, _ in Counter(names).most_common():
        if name is not None:
            spellings_by_key[key(name)].append(name)

    chosen: dict[str | None, str | None] = {None: None}
    merges = []
    for commonest, *others in spellings_by_key.values():
        chosen.update(dict.fromkeys([commonest, *others], commonest.strip() or None))
        if others:
            quoted = ", ".join(f'"{other}"' for other in others)
            merges.append(f'"{commonest.strip()}" (also {quoted})')
    if merges:
        notes.append(f"Spellings of one {noun} were merged: {some_of(merges, limit=10, separator='; ')}.")
    return chosen
