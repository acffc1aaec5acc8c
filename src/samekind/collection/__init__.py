"""Reads folders, manifests and single files as one collection of items.

`read_collection` in `sources.py` is the entry point. It hands folders to `folders/` and manifests to
`manifests/`, and gathers what they find in a `CollectionBuilder`. Pixels and geometry are read by
`samekind.formats`.
"""

from samekind.collection.folders.scanning import LIBRARY_MARKER
from samekind.collection.formula_escaping import protect_cell
from samekind.collection.items import Collection, Item, Listing, Skipped
from samekind.collection.mixed_domains import fitted_domain, split_by_kind
from samekind.collection.names import find_name, loose_key, name_key
from samekind.collection.sources import NothingToRead, read_collection
from samekind.collection.titles import check_title_column, title_of
from samekind.collection.votes import DISAGREEMENT_COLUMN

__all__ = [
    "DISAGREEMENT_COLUMN",
    "LIBRARY_MARKER",
    "Collection",
    "Item",
    "Listing",
    "NothingToRead",
    "Skipped",
    "check_title_column",
    "find_name",
    "fitted_domain",
    "loose_key",
    "name_key",
    "protect_cell",
    "read_collection",
    "split_by_kind",
    "title_of",
]
