"""The papers' data sets as their publishers lay them out, or any others from manifests."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from samekind.bench.datasets import mnist3d, modelnet, pictures, rgbd
from samekind.bench.datasets.derived import Derived
from samekind.bench.datasets.splits import split_at_random, split_by_lists
from samekind.collection import Item, read_collection, split_by_kind
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.progress import Progress

READERS: dict[str, Callable[[Path, Derived], list[Item]]] = {
    "office31": pictures.read,
    "office-home": pictures.read,
    "adaptiope": pictures.read,
    "modelnet10": modelnet.read,
    "modelnet40": modelnet.read,
    "3d-mnist": mnist3d.read,
    "rgbd-object": rgbd.read,
}


def load(
    name: str, sources: Sequence[Path], work: Path, lists: Path | None, split_seed: int, progress: Progress
) -> list[Item]:
    """Labelled items, each with a domain and a side of the split. Derived files go into `work`."""
    if name in READERS and len(sources) == 1 and sources[0].is_dir():
        folder = sources[0].resolve()
        own = work / f"{name}-{zlib.crc32(bytes(folder)):08x}"  # another copy of the data may differ
        items = READERS[name](folder, Derived(own, progress))
    else:
        collection = read_collection(sources, kind_of)
        if collection.skipped:
            raise InputError(f"{collection.skipped[0].path} cannot be used: {collection.skipped[0].reason}.")
        items = collection.items
    items = split_by_kind([replace(item, domain=item.domain or name) for item in items if item.label])
    if len({item.label for item in items}) < 2:
        raise InputError(
            f"{sources[0]} is not laid out as {name} is, or has under two classes. See docs/bench.md."
        )
    if lists is not None:
        return split_by_lists(items, lists)
    return items if any(item.held_out for item in items) else split_at_random(items, split_seed)
