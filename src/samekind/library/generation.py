"""The files of one fit or update. docs/library-format.md describes them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints
from samekind.collection import Listing, Skipped, name_key
from samekind.library.catalogue import Catalogue, Entry, write_catalogue
from samekind.library.graphs import Earlier, Graph, graph_files, write_graph
from samekind.library.holdings import StoredHoldings
from samekind.library.matching import Matched, match
from samekind.library.record import Record, read_record, write_record
from samekind.library.renaming import renamed_record, renamer
from samekind.library.reviews import Review, Reviews
from samekind.library.shelves import Shelves, write_shelves
from samekind.library.sources import Source
from samekind.methods.noise import NoiseModel
from samekind.methods.spaces import Space, load_space, save_space
from samekind.progress import Progress

_NOISE = "noise.safetensors"
_BACKBONES = "backbones.safetensors"
FEWEST_INDEXED = 100_000
"""In a smaller library, comparing a query with every item takes less time than encoding the query."""


@dataclass(frozen=True)
class Arrays:
    """A row for each item."""

    features: Floats
    domains: Ints
    """The domain of the space that the item is taken to be from."""
    vectors: Floats


@dataclass(frozen=True)
class Generation:
    record: Record
    catalogue: Catalogue
    matched: Matched
    """The store of reviews, laid over the items."""
    space: Space
    noise: NoiseModel | None
    arrays: Arrays
    sources: list[Source]
    """Where the record's sources are now."""
    backbones: NDArray[np.uint8] | None
    """The bytes of their file."""
    graphs: Mapping[str, Graph]
    """By domain. A small one has none."""
    shelves: Shelves | None
    format_version: int

    @property
    def reviews(self) -> Mapping[int, Review]:
        """Those in force, by item id."""
        return self.matched.reviews

    def class_names(self) -> list[str]:
        """Those of the fit, the reviews and the sources, each in its latest spelling."""
        reviewed = dict.fromkeys(review.label for review in self.matched.in_force.values())
        names = [*self.record.fit.classes, *reviewed, *self.record.classes]
        return sorted({name_key(name): name for name in names if name}.values())


@dataclass(frozen=True)
class Draft:
    """A generation that is yet to be written."""

    record: Record
    entries: Sequence[Entry]
    stamps: Sequence[str]
    alternative_labels: Sequence[str | None]
    skipped: Sequence[Skipped]
    listings: Sequence[Listing]
    space: Space
    arrays: Arrays
    noise: NoiseModel | None = None
    backbones: NDArray[np.uint8] | None = None


def write_generation(folder: Path, draft: Draft, progress: Progress, earlier: Earlier | None = None) -> None:
    write_record(folder / "record.json", draft.record)
    write_catalogue(
        folder / "items.sqlite",
        draft.entries,
        draft.stamps,
        draft.alternative_labels,
        draft.skipped,
        draft.listings,
    )
    save_space(draft.space, folder / "space.safetensors")
    if draft.noise is not None:
        draft.noise.save(folder / _NOISE)
    if draft.backbones is not None:
        (folder / _BACKBONES).write_bytes(draft.backbones.data)
    np.save(folder / "features.npy", draft.arrays.features)
    np.save(folder / "domains.npy", draft.arrays.domains)
    np.save(folder / "vectors.npy", draft.arrays.vectors)
    if len(draft.entries) >= FEWEST_INDEXED:
        _write_index(folder, draft, progress, earlier or Earlier({}, np.empty(0, np.int64)))


def _write_index(folder: Path, draft: Draft, progress: Progress, earlier: Earlier) -> None:
    numbers = {name: number for number, name in enumerate(draft.record.kinds)}
    ids, domains = np.array([(entry.id, numbers[entry.domain]) for entry in draft.entries]).T
    if draft.space.ranking == "blend":
        write_shelves(folder, draft.arrays.vectors, domains, len(draft.record.fit.classes))
        return
    for domain, file in graph_files(folder, draft.record.kinds):
        rows, start = np.flatnonzero(domains == numbers[domain]), earlier.graphs.get(domain)
        write_graph(file, draft.arrays.vectors, rows, ids, start, earlier.kept, progress)


def read_generation(folder: Path, library: Path, format_version: int) -> Generation:
    """Opens every file now, so that a later writer cannot take one away."""
    record = read_record(folder / "record.json")
    backbones = np.memmap(folder / _BACKBONES, np.uint8, "r") if record.fit.tuned else None
    locate = partial(_locate, old_home=Path(record.home), home=library)
    space = load_space(folder / "space.safetensors")
    noise = NoiseModel.load(folder / _NOISE) if (folder / _NOISE).exists() else None
    arrays = Arrays(
        features=np.load(folder / "features.npy", mmap_mode="r"),
        domains=np.load(folder / "domains.npy", mmap_mode="r"),
        vectors=np.load(folder / "vectors.npy", mmap_mode="r"),
    )
    catalogue = Catalogue(folder / "items.sqlite", locate)
    if {len(arrays.features), len(arrays.domains), len(arrays.vectors)} != {len(catalogue)}:
        raise ValueError("its files disagree on the number of items")
    log = (store := Reviews(library)).read()
    if pending := [one.pair for one in log.requested if one.batch not in record.renamings]:
        rename = renamer(pending, record.classes)
        record, catalogue = renamed_record(record, rename), catalogue.renamed(rename)
    matched = match(store, log, StoredHoldings(catalogue, record, arrays.features, format_version == 1))
    sources = [replace(source, path=str(locate(Path(source.path)))) for source in record.sources]
    graphs = {name: Graph(file) for name, file in graph_files(folder, record.kinds) if file.exists()}
    shelves = Shelves.open(folder, len(record.fit.classes))
    return Generation(
        record, catalogue, matched, space, noise, arrays, sources, backbones, graphs, shelves, format_version
    )


def _locate(recorded: Path, old_home: Path, home: Path) -> Path:
    """A file that moved along with the library is at the same relative place. Any other has stayed."""
    if home == old_home or recorded.anchor != old_home.anchor:
        return recorded
    moved = Path(os.path.normpath(home / os.path.relpath(recorded, old_home)))
    return moved if os.path.exists(moved) else recorded  # noqa: PTH110 - this one never raises
