"""When two spellings are one name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from samekind.collection.items import Item
from samekind.phrases import some_of

_SPACING = re.compile(r"[\s_\u200b\ufeff]+")
# Only a hyphen that joins two words. At a word's edge it carries meaning: -5, A-, C--.
_JOINING_HYPHEN = re.compile(r"(?<=[^ /-])-(?=[^ /-])| - ")
_TO_ASCII = str.maketrans("\u2010\u2011\u2013", "---")
# The full-width letters and digits that East Asian keyboards type.
_TO_ASCII |= {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def name_key(text: str) -> str:
    """The same for `Alarm_Clock` and `alarm-clock `, and different for `007` and `7`, or `A+` and `A-`."""
    # Not casefold or NFKC, which would join "Maße" to "Masse" and "m²" to "m2".
    lowered = unicodedata.normalize("NFC", text.lower()).translate(_TO_ASCII)
    spaced = "/".join(level.strip() for level in _SPACING.sub(" ", lowered).split("/"))
    return _JOINING_HYPHEN.sub(" ", spaced) or text.strip()


def folded(file_name: str) -> str:
    """The same for the names that Windows and macOS take for one file's."""
    return unicodedata.normalize("NFC", file_name.lower())


def merge_spellings(items: list[Item], notes: list[str]) -> list[Item]:
    """Gives each class, and each domain, its commonest spelling."""
    labels = _chosen_spellings((item.label for item in items), "class", notes)
    domains = _chosen_spellings((item.domain for item in items), "domain", notes)
    return [
        item
        if labels[item.label] == item.label and domains[item.domain] == item.domain
        else replace(item, label=labels[item.label], domain=domains[item.domain])
        for item in items
    ]


def _chosen_spellings(
    names: Iterable[str | None], noun: str, notes: list[str]
) -> dict[str | None, str | None]:
    spellings_by_key: defaultdict[str, list[str]] = defaultdict(list)
    for name, _ in Counter(names).most_common():
        if name is not None:
            spellings_by_key[name_key(name)].append(name)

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
