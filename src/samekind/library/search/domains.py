"""Deciding which of a library's domains, and which of its fitted domains, an item is in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from samekind.arrays import Floats, Ints
from samekind.collection import Item, fitted_domain, split_by_kind
from samekind.methods.samples import ABSENT
from samekind.methods.spaces import Space
from samekind.phrases import KIND_NAMES
from samekind.progress import Progress


def with_one_kind_a_domain(items: Sequence[Item]) -> list[Item]:
    """Split mixed domains by kind, so that a test item of another kind renames no fitted domain.

    The test items must come last, and they stay last.
    """
    fitted = split_by_kind([item for item in items if not item.held_out])
    if len(fitted) == len(items):
        return fitted
    kinds = {str(item.domain): item.kind for item in fitted}
    given, apart = items[len(fitted) :], split_by_kind(items)[len(fitted) :]
    names = {pair: _fitted_name(*pair, kinds) for pair in {(str(item.domain), item.kind) for item in given}}
    return fitted + [
        replace(item, domain=names[str(item.domain), item.kind] or split.domain)
        for item, split in zip(given, apart, strict=True)
    ]


def named_domains(items: Sequence[Item], kinds: Mapping[str, str], progress: Progress) -> Ints:
    """The index of each item's domain in `kinds`, the fitted domains. It is ABSENT for any other domain."""
    numbers = {name: number for number, name in enumerate(kinds)}
    named = {(item.domain, item.kind) for item in items if item.domain}
    fitted = {(domain, kind): _fitted_name(domain, kind, kinds) for domain, kind in sorted(named)}
    if new := [f"{domain} of {KIND_NAMES[kind]}" for (domain, kind), name in fitted.items() if not name]:
        progress.note(f"The fit had no domain {', '.join(new)}; each file's is inferred.")
    return np.array([numbers.get(fitted.get((i.domain or "", i.kind)) or "", ABSENT) for i in items])


def inferred_domains(
    items: Sequence[Item], features: Floats, named: Ints, kinds: Mapping[str, str], space: Space
) -> Ints:
    """A copy of `named` in which each ABSENT is inferred, among the domains of the item's kind if any."""
    domains = named.copy()
    domain_kinds = np.array(list(kinds.values()))
    for kind in {item.kind for item in items}:
        rows = (domains == ABSENT) & [item.kind == kind for item in items]
        among = domain_kinds == kind if kind in domain_kinds else None
        domains[rows] = space.domains_of(features[rows], domains[rows], among)
    return domains


def _fitted_name(domain: str, kind: str, kinds: Mapping[str, str]) -> str | None:
    """The fitted domain with this name and kind, if any. An exact spelling spares a pass over them all."""
    return domain if kinds.get(domain) == kind else fitted_domain(domain, kind, kinds)
