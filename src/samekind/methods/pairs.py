"""What a method that treats each domain as a view asks of the items. Importing this loads no torch."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from samekind.errors import InputError

MOST_VIEWS = 16


def check_views(method: object, domains: Sequence[Hashable], objects: Sequence[Hashable]) -> None:
    """For a method that has `NEEDS_PAIRS`, be it true or false. `objects` has None for an item on its own."""
    if not hasattr(method, "NEEDS_PAIRS"):
        return
    name, views = type(method).__name__, set(domains)
    if len(views) > MOST_VIEWS:
        raise InputError(
            f"{name} learns something for each domain, and takes {MOST_VIEWS} at most. There are "
            f"{len(views):,}. Choose another --method."
        )
    if not method.NEEDS_PAIRS:
        return
    seen_in = defaultdict(set)
    for domain, thing in zip(domains, objects, strict=True):
        seen_in[thing].add(domain)
    seen_in.pop(None, None)
    if alone := views.difference(*(some for some in seen_in.values() if len(some) > 1)):
        whose = "no item" if alone == views else f"no item of {min(alone, key=str)}"
        raise InputError(
            f"{name} learns from pairs, and {whose} shares an object with an item of another domain. Name "
            "the objects in a manifest's object column or with --pair-by-stem, or choose another --method."
        )
