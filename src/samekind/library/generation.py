"""The files of one fit or update. docs/library-format.md describes them."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samekind.collection import Listing, Skipped, name_key
from samekind.library.arrays import SPACE, Arrays
from samekind.library.catalogue import Catalogue, Entry, write_catalogue
from samekind.library.damage import COMPLETE, Checksums, Damaged, reading
from samekind.library.graphs import Earlier, Graph, graph_files, write_graph
from samekind.library.holdings import StoredHoldings
from samekind.library.matching import Matched, match
from samekind.library.record import Record, read_record, write_record
from samekind.library.relocation import FILES_SAMPLED, Relocation
from samekind.library.renaming import renamed_record, renamer
from samekind.library.reviews import Review, Reviews
from samekind.library.shelves import Shelves, write_shelves
from samekind.library.sources import Source
from samekind.methods.noise import NoiseModel
from samekind.methods.spaces import Space, load_space, save_space
from samekind.progress import Progress

_RECORD = "record.json"
_CATALOGUE = "items.sqlite"
_INDEX_FILES = ("graph-", "shelves", "shelf-")
"""How the names start of the files that search can do without."""
_NOISE = "noise.safetensors"
_BACKBONES = "backbones.safetensors"
FEWEST_INDEXED = 100_000
"""In a smaller library, comparing a query with every item takes less time than encoding the query."""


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
    twins: Mapping[Path, Path]
    """In a copied library: what was copied along with it, and the originals."""
    backbones: NDArray[np.uint8] | None
    """The bytes of their file."""
    graphs: Mapping[str, Graph]
    """By domain. A small one has none."""
    shelves: Shelves | None
    damaged_index: list[Path]
    """Search does without these files, and is exact."""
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
    alternatives: Sequence[tuple[str | None, float | None]]
    skipped: Sequence[Skipped]
    listings: Sequence[Listing]
    space: Space
    arrays: Arrays
    noise: NoiseModel | None = None
    backbones: NDArray[np.uint8] | None = None


def write_generation(folder: Path, draft: Draft, progress: Progress, earlier: Earlier | None = None) -> None:
    write_record(folder / _RECORD, draft.record)
    write_catalogue(
        folder / _CATALOGUE,
        draft.entries,
        draft.stamps,
        draft.alternatives,
        draft.skipped,
        draft.listings,
    )
    save_space(draft.space, folder / SPACE)
    if draft.noise is not None:
        draft.noise.save(folder / _NOISE)
    if draft.backbones is not None:
        (folder / _BACKBONES).write_bytes(draft.backbones.data)
    draft.arrays.save(folder)
    if len(draft.entries) - draft.record.test_items >= FEWEST_INDEXED:
        _write_index(folder, draft, progress, earlier or Earlier({}, np.empty(0, np.int64)))


def _write_index(folder: Path, draft: Draft, progress: Progress, earlier: Earlier) -> None:
    numbers = {name: number for number, name in enumerate(draft.record.kinds)}
    ids, domains = np.array([(e.id, numbers[e.domain]) for e in draft.entries if not e.held_out]).T
    if draft.space.ranking == "blend":
        write_shelves(folder, draft.arrays.vectors[: len(ids)], domains, len(draft.record.fit.classes))
        return
    for domain, file in graph_files(folder, draft.record.kinds):
        rows, start = np.flatnonzero(domains == numbers[domain]), earlier.graphs.get(domain)
        write_graph(file, draft.arrays.vectors, rows, ids, start, earlier.kept, progress)


def read_generation(folder: Path, library: Path, format_version: int, thorough: bool) -> Generation:
    """Opens every file now, so that a later writer cannot take one away. Raises `Damaged`."""
    checksums, damaged_index = Checksums.read(folder, thorough), []
    for name in checksums.files:
        try:
            checksums.check(name)
        except Damaged:
            if not name.startswith(_INDEX_FILES):
                raise
            damaged_index.append(folder / name)
    with reading(folder / _RECORD) as file:
        record = read_record(file)
    relocation = _relocation(folder, library, record)
    catalogue = Catalogue(folder / _CATALOGUE, relocation.locate)
    with reading(folder / _BACKBONES) as file:
        backbones = np.memmap(file, np.uint8, "r") if record.fit.tuned else None
    with reading(folder / SPACE) as file:
        space = load_space(file)
    with reading(folder / _NOISE) as file:
        noise = NoiseModel.load(file) if file.exists() else None
    if not checksums.files:
        catalogue.check(thorough)
        if not catalogue.is_format_1:
            raise Damaged(folder / COMPLETE, "it is empty")
    arrays = Arrays.load(folder, len(catalogue))
    if not checksums.files:
        arrays.check_against(space, len(record.fit.kinds), folder)
    (store := Reviews(library)).check()
    log = store.read()
    if pending := [one.pair for one in log.requested if one.batch not in record.renamings]:
        rename = renamer(pending, record.classes)
        record, catalogue = renamed_record(record, rename), catalogue.renamed(rename)
    graphs = {name: file for name, file in graph_files(folder, record.kinds) if file not in damaged_index}
    return Generation(
        record=record,
        catalogue=catalogue,
        matched=match(store, log, StoredHoldings(catalogue, record, arrays.features, format_version == 1)),
        space=space,
        noise=noise,
        arrays=arrays,
        sources=_located(record.sources, relocation),
        twins=relocation.twins,
        backbones=backbones,
        graphs={name: graph for name, file in graphs.items() if (graph := Graph.open(file))},
        shelves=None if damaged_index else Shelves.open(folder, len(record.fit.classes)),
        damaged_index=damaged_index,
        format_version=format_version,
    )


def salvage(folder: Path, library: Path) -> tuple[list[Entry], int, list[Source]]:
    """A damaged generation's items, its next id and its sources, as far as their own files are sound."""
    entries: list[Entry] = []
    next_id, sources, relocation = 1, [], Relocation(library, library, [], [])
    checksums = Checksums(folder, {}, thorough=True)
    with suppress(Damaged):
        checksums = Checksums.read(folder, thorough=True)
    with suppress(Damaged), reading(folder / _RECORD) as file:
        checksums.check(_RECORD)
        record = read_record(file)
        next_id, sources = record.next_id, record.sources
        relocation = _relocation(folder, library, record)
    with suppress(Damaged), reading(folder / _CATALOGUE) as file:
        checksums.check(_CATALOGUE)
        with closing(Catalogue(file, relocation.locate)) as catalogue:
            catalogue.check(thorough=True)
            entries = catalogue.entries()
    return entries, max([next_id, *(entry.id + 1 for entry in entries)]), _located(sources, relocation)


def _relocation(folder: Path, library: Path, record: Record) -> Relocation:
    files = []
    if Path(record.home) != library:
        with closing(Catalogue(folder / _CATALOGUE, lambda recorded: recorded)) as catalogue:
            files = catalogue.some_files(FILES_SAMPLED)
    return Relocation(Path(record.home), library, record.sources, files)


def _located(sources: Sequence[Source], relocation: Relocation) -> list[Source]:
    return [replace(source, path=str(relocation.locate(Path(source.path)))) for source in sources]
