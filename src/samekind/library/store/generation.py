"""Reading and writing the files of one generation, which is what one fit or update leaves."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Ints
from samekind.collection import name_key
from samekind.library.sources import Source
from samekind.library.store.arrays import SPACE, Arrays
from samekind.library.store.catalogue import Catalogue, Verdict
from samekind.library.store.checksums import COMPLETE, Checksums, Damaged, reading
from samekind.library.store.class_renames import renamed_record, renamer
from samekind.library.store.indexes import StoredIndex, is_index_file, load_indexes
from samekind.library.store.record import FitRecord, Record, read_record, write_record
from samekind.library.store.relocation import FILES_SAMPLED, Relocation
from samekind.library.store.reviews.database import ReviewStore
from samekind.library.store.reviews.item_lookup import CatalogueLookup
from samekind.library.store.reviews.matching import MatchedReviews, match
from samekind.library.store.tables import ItemTable, Tables, write_tables
from samekind.methods.noise import NoiseModel
from samekind.methods.spaces import Space, load_space, save_space

_RECORD = "record.json"
_CATALOGUE = "items.sqlite"
_NOISE = "noise.safetensors"
_BACKBONES = "backbones.safetensors"


@dataclass(frozen=True)
class Generation:
    """An open generation, with the reviews matched to its items."""

    record: Record
    catalogue: Catalogue
    matched: MatchedReviews
    """The review log, matched with the catalogue's items."""
    space: Space
    noise: NoiseModel | None
    arrays: Arrays
    sources: list[Source]
    """The record's sources, at the places where they are now."""
    label_files: list[Source]
    """The record's label files, at the places where they are now."""
    copied_from: Mapping[Path, Path]
    """In a copied library, the original of each file or folder that was copied along with it."""
    backbones: NDArray[np.uint8] | None
    """The content of the weights file of the fine-tuned backbones or the adapted networks, if any."""
    indexes: Mapping[str, StoredIndex]
    """The search indexes, by the name of the view that each is of."""
    damaged_index: list[Path]
    """The index's damaged files. If there are any, search does without the index and is exact."""
    format_version: int

    @property
    def source_paths(self) -> list[Path]:
        return [Path(source.path) for source in self.sources]

    def class_names(self) -> list[str]:
        """The classes of the fit, the reviews and the sources, each in its latest spelling."""
        reviewed = dict.fromkeys(review.label for review in self.matched.in_force.values())
        names = [*self.record.fit.classes, *reviewed, *self.record.classes]
        return sorted({name_key(name): name for name in names if name}.values())


@dataclass(frozen=True)
class Computed:
    """What a fit or an update has computed for the next generation."""

    fit: FitRecord
    space: Space
    noise: NoiseModel | None
    backbones: NDArray[np.uint8] | None
    arrays: Arrays
    verdicts: Sequence[Verdict]
    """The verdict on each item's label as its source gives it, whatever its review says."""


class Revision(NamedTuple):
    """How the items of an update come from those of the live generation."""

    live: Generation
    tables: Tables
    """The live generation's tables."""
    origins: Ints
    """Each item's live position, if it has kept its path, its content and its domain, or else NEW."""


class Draft(NamedTuple):
    """A generation that is yet to be written."""

    record: Record
    computed: Computed
    tables: Tables


def write_generation(folder: Path, draft: Draft, revision: Revision | None = None) -> None:
    """Write all of the draft's files into the folder, but for the index and the checksums."""
    computed = draft.computed
    write_record(folder / _RECORD, draft.record)
    write_tables(folder / _CATALOGUE, draft.tables, revision.tables if revision else None)
    save_space(computed.space, folder / SPACE)
    if computed.noise is not None:
        computed.noise.save(folder / _NOISE)
    if computed.backbones is not None:
        (folder / _BACKBONES).write_bytes(computed.backbones.data)
    computed.arrays.save(folder)


def read_generation(folder: Path, library: Path, format_version: int, thorough: bool) -> Generation:
    """Open every file at once, so that a later writer cannot take one away, or raise `Damaged`."""
    checksums = Checksums.read(folder, thorough)
    damaged_index = []
    for name in checksums.files:
        try:
            checksums.check(name)
        except Damaged:
            if not is_index_file(name):
                raise
            damaged_index.append(folder / name)
    with reading(folder / _RECORD) as file:
        record = read_record(file)
    relocation = _relocation(folder, library, record)
    catalogue = Catalogue(folder / _CATALOGUE, relocation.locate if relocation.has_moved else None)
    with reading(folder / _BACKBONES) as file:
        backbones = np.memmap(file, np.uint8, "r") if record.fit.tuned or record.fit.adapted else None
    with reading(folder / SPACE) as file:
        space = load_space(file)
    with reading(folder / _NOISE) as file:
        noise = NoiseModel.load(file) if file.exists() else None
    if not checksums.files:
        catalogue.check(thorough)
        if not catalogue.is_format_1:
            raise Damaged(folder / COMPLETE, "it is empty")
    arrays = Arrays.load(folder, checksums.files, len(catalogue))
    if not checksums.files:
        arrays.check_against(space, len(record.fit.kinds), folder)
    store = ReviewStore(library)
    store.check()
    log = store.read()
    if pending := [one.pair for one in log.requested if one.batch not in record.renamings]:
        rename = renamer(pending, record.classes)
        record, catalogue = renamed_record(record, rename), catalogue.renamed(rename)
    return Generation(
        record=record,
        catalogue=catalogue,
        matched=match(store, log, CatalogueLookup(catalogue, record, arrays.features, format_version == 1)),
        space=space,
        noise=noise,
        arrays=arrays,
        sources=_located(record.sources, relocation),
        label_files=_located(record.label_files, relocation),
        copied_from=relocation.copied_from,
        backbones=backbones,
        indexes={} if damaged_index else load_indexes(folder, checksums.files),
        damaged_index=damaged_index,
        format_version=format_version,
    )


def salvage(folder: Path, library: Path) -> tuple[ItemTable, int, list[Source]]:
    """A damaged generation's items, its next id and its sources, as far as their own files are sound."""
    items = ItemTable.empty()
    next_id, sources = 1, []
    relocation = Relocation(library, library, [], [])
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
            items = catalogue.item_table()
    return items, max(next_id, max(items.ids, default=0) + 1), _located(sources, relocation)


def _relocation(folder: Path, library: Path, record: Record) -> Relocation:
    files = []
    if Path(record.home) != library:
        with closing(Catalogue(folder / _CATALOGUE)) as catalogue:
            files = catalogue.some_files(FILES_SAMPLED)
    return Relocation(Path(record.home), library, record.sources, files)


def _located(sources: Sequence[Source], relocation: Relocation) -> list[Source]:
    return [replace(source, path=str(relocation.locate(Path(source.path)))) for source in sources]
