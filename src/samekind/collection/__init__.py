"""From folders and manifests to items."""

from samekind.collection.cells import protect_cell
from samekind.collection.domains import domain_of_kind, fitted_domain, split_by_kind
from samekind.collection.folders.scanning import LIBRARY_MARKER
from samekind.collection.items import VALUE_SEPARATOR, Collection, Item, Listing, Skipped
from samekind.collection.names import find_name, loose_key, name_key
from samekind.collection.sources import NothingToRead, read_collection

__all__ = [
    "LIBRARY_MARKER",
    "VALUE_SEPARATOR",
    "Collection",
    "Item",
    "Listing",
    "NothingToRead",
    "Skipped",
    "domain_of_kind",
    "find_name",
    "fitted_domain",
    "loose_key",
    "name_key",
    "protect_cell",
    "read_collection",
    "split_by_kind",
]
