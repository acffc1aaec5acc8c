"""Splits a domain that holds several kinds of item into one domain for each kind."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from samekind.collection.items import Item
from samekind.collection.names import loose_key
from samekind.errors import InputError


def split_by_kind(items: Sequence[Item]) -> list[Item]:
    """The items in their order, with each mixed domain split by kind. Items without a domain keep none.

    >>> items = [Item("/1.jpg", "image", "shop"), Item("/1.stl", "mesh", "shop")]
    >>> [item.domain for item in split_by_kind(items)]
    ['shop/image', 'shop/mesh']
    """
    kinds: defaultdict[str, set[str]] = defaultdict(set)
    for item in items:
        if item.domain is not None:
            kinds[item.domain].add(item.kind)
    taken = set(map(loose_key, kinds))
    parts: dict[tuple[str | None, str], str] = {
        (domain, kind): _free_name(domain, kind, taken)
        for domain, held in kinds.items()
        if len(held) > 1
        for kind in sorted(held)
    }
    return [
        replace(item, domain=parts[item.domain, item.kind]) if (item.domain, item.kind) in parts else item
        for item in items
    ]


def fitted_domain(domain: str, kind: str, kinds_by_domain: Mapping[str, str]) -> str | None:
    """The library's domain that holds the items of this source domain and kind, or None if there is none.

    >>> fitted_domain("shop", "mesh", {"shop/image": "image", "shop/mesh": "mesh"})
    'shop/mesh'
    """
    fitted = {loose_key(name): name for name, held in kinds_by_domain.items() if held == kind}
    usual, fallback = _part_names(domain, kind)
    keys = map(loose_key, (domain, fallback, usual))
    return next((fitted[key] for key in keys if key in fitted), None)


def _part_names(domain: str, kind: str) -> tuple[str, str]:
    """The usual name of one kind's part of a mixed domain, and the name to use if that one is taken."""
    return f"{domain}/{kind}", f"{domain}/{kind} (2)"


def _free_name(domain: str, kind: str, taken: set[str]) -> str:
    """A name for one kind's part of a mixed domain that no domain of the user's has already."""
    names = _part_names(domain, kind)
    for name in names:
        if loose_key(name) not in taken:
            return name
    raise InputError(
        f'The domain "{domain}" holds several kinds and must be split, but "{names[0]}" and "{names[1]}" '
        "are domains already. Rename one of the three."
    )
