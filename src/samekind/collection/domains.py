"""A domain holds one kind of item, so a mixed one is split."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from samekind.collection.items import Item
from samekind.collection.names import loose_key
from samekind.errors import InputError


def domain_of_kind(domain: str, kind: str) -> str:
    """The name of one kind's part of a mixed domain: `cad/mesh`."""
    return f"{domain}/{kind}"


def split_by_kind(items: Sequence[Item]) -> list[Item]:
    """The items in their order, with each mixed domain split. Items without a domain keep none."""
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
        replace(item, domain=part) if (part := parts.get((item.domain, item.kind))) else item
        for item in items
    ]


def fitted_domain(domain: str, kind: str, kinds_by_domain: Mapping[str, str]) -> str | None:
    """Which of a library's domains took the items of this domain and kind, if any did."""
    fitted = {loose_key(name): name for name, held in kinds_by_domain.items() if held == kind}
    keys = map(loose_key, (domain, _spare_name(domain, kind), domain_of_kind(domain, kind)))
    return next((fitted[key] for key in keys if key in fitted), None)


def _spare_name(domain: str, kind: str) -> str:
    return f"{domain_of_kind(domain, kind)} (2)"


def _free_name(domain: str, kind: str, taken: set[str]) -> str:
    """A domain that a person named keeps its name, so the part gives way."""
    names = domain_of_kind(domain, kind), _spare_name(domain, kind)
    for name in names:
        if loose_key(name) not in taken:
            return name
    raise InputError(
        f'The domain "{domain}" holds several kinds and must be split, but "{names[0]}" and "{names[1]}" '
        "are domains already. Rename one of the three."
    )
