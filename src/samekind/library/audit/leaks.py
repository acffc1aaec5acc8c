"""Finding leaks: pictures or shapes that occur in several splits."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from samekind.collection import Listing, loose_key
from samekind.collection.split_names import is_known, split_within


def cross_splits(splits: Iterable[str | None]) -> bool:
    """Whether these splits serve different purposes. `train`, `Training` and no split serve the same."""
    return len(set(map(_purpose, splits))) > 1


def listed_across_splits(listings: Iterable[Listing]) -> set[str]:
    """The locations with rows in several splits. Each is one item, so no duplicate reveals the leak."""
    splits = defaultdict(list)
    for listing in listings:
        if listing.location and (split := listing.cells.get("split")):
            splits[listing.location].append(split)
    return {location for location, names in splits.items() if len(names) > 1 and cross_splits(names)}


@lru_cache(maxsize=1024)
def _purpose(split: str | None) -> str:
    if split is None:
        return "train"
    if not is_known(split):
        return loose_key(split)
    return split_within(split)[0] or ("val" if loose_key(split).startswith("dev") else "train")
