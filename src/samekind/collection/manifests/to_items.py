"""Turns the rows of a manifest into items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from samekind.collection.builder import CollectionBuilder
from samekind.collection.items import Item, KindOf, Listing, Skipped
from samekind.collection.manifests.embedded import PictureFolder
from samekind.collection.manifests.frame_files import base_of
from samekind.collection.manifests.header import Header, HeaderFinder, notes_on_roles
from samekind.collection.manifests.implied_splits import in_split, with_implied_splits
from samekind.collection.manifests.json_files import JSON_SUFFIXES, read_json_rows
from samekind.collection.manifests.locating import Locator
from samekind.collection.manifests.one_hot import with_label_column
from samekind.collection.manifests.parquet_files import PARQUET_SUFFIX, read_parquet_rows
from samekind.collection.manifests.rows import read_rows
from samekind.collection.manifests.searching import WEB_ADDRESS, FileIndex, find_by_name
from samekind.collection.manifests.tables import TABLE_SUFFIXES, Row
from samekind.collection.manifests.unsupported import check_boxes, single_label
from samekind.collection.repeated_files import Origin
from samekind.errors import InputError
from samekind.formats import is_shape
from samekind.formats.unreadable import NOT_A_CLOUD
from samekind.phrases import counted

MANIFEST_SUFFIXES = (*TABLE_SUFFIXES, *JSON_SUFFIXES, PARQUET_SUFFIX)

_MINUS_ONE = re.compile(r"-1(?:\.0+)?")
_PLUS_ONE = re.compile(r"\+?1(?:\.0+)?")
_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class ManifestReader:
    """Adds the items, rows and skipped files of manifests to a builder."""

    kind_of: KindOf
    finder: HeaderFinder
    pictures: PictureFolder
    builder: CollectionBuilder

    def header(self, manifest: Path) -> Header:
        """The manifest's header. Nothing is added to the builder, and no picture is unpacked."""
        return replace(self, builder=CollectionBuilder())._open(manifest)[0]

    def read(
        self, manifest: Path, split: str | None, given: FileIndex, below: FileIndex, domain: str | None = None
    ) -> None:
        """Reads one manifest, whose `split` and `domain` hold for the rows that state none.

        A file that is not where its row says is looked for in the `given` folders, and `below` the manifest.
        """
        builder = self.builder
        header, rows = self._table(manifest)
        further = header.further_columns()
        positions = dict(sorted((header.roles | further).items(), key=lambda pair: pair[1]))
        titles = {role: header.titles[position] for role, position in header.roles.items()}
        builder.titles = titles | builder.titles
        places = self._places(manifest, header, rows, given, below)
        items, origins, listings = [], [], []
        for number, cells in rows:
            values = {name: cells[position] for name, position in positions.items()}
            origin = Origin(manifest, number, values.get("annotator") or None)
            for role, default in (("split", split), ("domain", domain)):
                if default and not values.get(role):
                    values[role] = default
            if not values["path"]:
                listings.append(Listing(None, values))
                builder.skipped.append(Skipped(manifest.resolve(), f"{origin} has no path"))
                continue
            path, exists = places[values["path"]]
            listings.append(Listing(path, values))
            if kind := self._kind(path, exists, origin):
                columns = {name: values[name] for name in further}
                if "annotator" in titles:
                    columns[titles["annotator"]] = values["annotator"]
                item = Item(
                    path,
                    kind,
                    domain=values.get("domain") or None,
                    label=values.get("label") or None,
                    object=values.get("object") or None,
                    columns=columns,
                )
                items.append(in_split(item, values.get("split") or None))
                origins.append(origin)
        if split is None and "split" not in header.roles:
            items, listings = with_implied_splits(items, listings, manifest, builder.notes)
        builder.listings += listings
        for item, origin in zip(_without_minus_one(items, manifest, builder.notes), origins, strict=True):
            builder.add(item, origin)

    def _open(self, manifest: Path) -> tuple[Header, Iterator[Row]]:
        """The manifest's header and its rows, which are read lazily."""
        if manifest.suffix.lower() in JSON_SUFFIXES:
            return read_json_rows(manifest, self.finder)
        if manifest.suffix.lower() == PARQUET_SUFFIX:
            return read_parquet_rows(manifest, self.finder, self.pictures, self.builder)
        return read_rows(manifest, self.kind_of, self.finder, self.builder.notes)

    def _table(self, manifest: Path) -> tuple[Header, list[Row]]:
        """The manifest's header and rows, with at most one label in each row, in the label's column."""
        notes = self.builder.notes
        header, lazy_rows = self._open(manifest)
        rows = []
        for row in lazy_rows:
            if (position := header.roles.get("label")) is not None:
                row.cells[position] = single_label(row.cells[position], Origin(manifest, row.number))
            rows.append(row)
        if not self.finder.is_chosen("label"):
            header, rows = with_label_column(header, rows, manifest, notes)
        check_boxes(header, rows, manifest, notes)
        notes.extend(notes_on_roles(header, manifest))
        return header, rows

    def _places(
        self, manifest: Path, header: Header, rows: Sequence[Row], given: FileIndex, below: FileIndex
    ) -> dict[str, tuple[Path, bool]]:
        """The path that each path cell stands for, and whether a file is there."""
        locator = Locator(base_of(manifest))
        places, missing = {}, {}
        for number, cells in rows:
            if (cell := cells[header.roles["path"]]) and cell not in places:
                places[cell] = locator.locate(cell)
                if not places[cell][1]:
                    missing[cell] = Origin(manifest, number)
        found = {path for path, exists in places.values() if exists}
        if by_name := find_by_name(missing, found, given, below):
            cell, path = next(iter(by_name.items()))
            self.builder.notes.append(
                f'Found by name for {manifest}: {counted(len(by_name), "file")}, such as "{cell}" at {path}.'
            )
        elif address := next(filter(WEB_ADDRESS.match, missing), None):
            raise InputError(
                f"{manifest} lists web addresses (row {missing[address].row}: {address}). "
                "Download the files first, and list their paths or give their folder as a source too."
            )
        return places | {cell: (path, True) for cell, path in by_name.items()}

    def _kind(self, path: Path, exists: bool, origin: Origin) -> str | None:
        """The kind of a listed file. If it cannot be an item, the builder is told why."""
        if not exists:
            self.builder.skipped.append(Skipped(path, f"there is no such file ({origin})"))
        elif kind := self.kind_of(path):
            return kind
        elif is_shape(path):
            self.builder.skipped.append(Skipped(path, f"{NOT_A_CLOUD} ({origin})"))
        else:
            self.builder.add_unknown_format(path)
        return None


def _without_minus_one(items: list[Item], manifest: Path, notes: list[str]) -> list[Item]:
    """The items with the label -1 taken to mean unlabelled, as in scikit-learn, unless it is plainly a class.

    It is a class where the only other label is 1, where other labels are negative, or where a folder has
    that name.
    """
    labels = {item.label for item in items if item.label}
    minus_ones = set(filter(_MINUS_ONE.fullmatch, labels))
    if not minus_ones:
        return items
    others = labels - minus_ones
    is_binary = bool(others) and all(map(_PLUS_ONE.fullmatch, others))
    is_scale = any(map(_NEGATIVE.fullmatch, others))
    if is_binary or is_scale or any(item.path.parent.name in minus_ones for item in items):
        return items
    rows = counted(sum(item.label in minus_ones for item in items), "row")
    notes.append(f"In {manifest}, the label -1 means unlabelled ({rows}). If it is a class, rename it.")
    return [replace(item, label=None) if item.label in minus_ones else item for item in items]
