"""Turns the rows of a manifest into items."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from samekind.collection.builder import CollectionBuilder
from samekind.collection.items import Item, KindOf, Listing, Skipped
from samekind.collection.manifests.embedded import PictureFolder
from samekind.collection.manifests.frame_files import base_of
from samekind.collection.manifests.header import Header, HeaderFinder, notes_on_roles
from samekind.collection.manifests.implied_splits import with_implied_splits
from samekind.collection.manifests.json_files import JSON_SUFFIXES, read_json_rows
from samekind.collection.manifests.locating import Locator
from samekind.collection.manifests.one_hot import with_label_column
from samekind.collection.manifests.parquet_files import PARQUET_SUFFIX, read_parquet_rows
from samekind.collection.manifests.rows import read_rows
from samekind.collection.manifests.searching import WEB_ADDRESS, FileIndex, find_by_name
from samekind.collection.manifests.tables import TABLE_SUFFIXES, Row
from samekind.collection.manifests.unsupported import check_boxes, single_label
from samekind.collection.repeated_files import Origin
from samekind.collection.split_names import is_held_out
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
        found, missing = self._locations(manifest, header, rows, given, below)
        defaults = {role: default for role, default in (("split", split), ("domain", domain)) if default}
        items, origins, listings = [], [], []
        for number, cells in rows:
            values = {name: cells[position] for name, position in positions.items()}
            for role in defaults:
                values[role] = values.get(role) or defaults[role]
            origin = Origin(manifest, number, values.get("annotator") or None)
            location = found.get(values["path"])
            if location is None:
                location = missing.get(values["path"])
                self._skip(location, origin)
            elif kind := self._kind(location, origin):
                columns = {name: values[name] for name in further} if further else {}
                if "annotator" in titles:
                    columns[titles["annotator"]] = values["annotator"]
                items.append(_item(location, kind, values, columns))
                origins.append(origin)
            listings.append(Listing(location, values))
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
        position = header.roles.get("label")
        rows, labels = [], {}
        for row in lazy_rows:
            if position is not None:
                if (cell := row.cells[position]) not in labels:
                    labels[cell] = single_label(cell, Origin(manifest, row.number))
                row.cells[position] = labels[cell]
            rows.append(row)
        if not self.finder.is_chosen("label"):
            header, rows = with_label_column(header, rows, manifest, notes)
        check_boxes(header, rows, manifest, notes)
        notes.extend(notes_on_roles(header, manifest))
        return header, rows

    def _locations(
        self, manifest: Path, header: Header, rows: Sequence[Row], given: FileIndex, below: FileIndex
    ) -> tuple[dict[str, str], dict[str, str]]:
        """The absolute paths by path cell: first of the files that are there, and then of the missing."""
        locator, position = Locator(base_of(manifest)), header.roles["path"]
        found = locator.listed_files(cells[position] for _, cells in rows)
        missing, origins = {}, {}
        for number, cells in rows:
            if (cell := cells[position]) and cell not in found and cell not in missing:
                path, exists = locator.locate(cell)
                if exists:
                    found[cell] = str(path)
                else:
                    missing[cell] = str(path)
                    origins[cell] = Origin(manifest, number)
        if by_name := find_by_name(origins, set(found.values()), given, below):
            cell, path = next(iter(by_name.items()))
            self.builder.notes.append(
                f'Found by name for {manifest}: {counted(len(by_name), "file")}, such as "{cell}" at {path}.'
            )
        elif address := next(filter(WEB_ADDRESS.match, missing), None):
            raise InputError(
                f"{manifest} lists web addresses (row {origins[address].row}: {address}). "
                "Download the files first, and list their paths or give their folder as a source too."
            )
        found.update({cell: str(path) for cell, path in by_name.items()})
        return found, missing

    def _skip(self, location: str | None, origin: Origin) -> None:
        """Tells the builder of a row whose file is missing, or that has no path."""
        if location is None:
            self.builder.skipped.append(Skipped(origin.source.resolve(), f"{origin} has no path"))
        else:
            self.builder.skipped.append(Skipped(Path(location), f"there is no such file ({origin})"))

    def _kind(self, location: str, origin: Origin) -> str | None:
        """The kind of a listed file. If it cannot be an item, the builder is told why."""
        if kind := self.kind_of(location):
            return kind
        if is_shape(location):
            self.builder.skipped.append(Skipped(Path(location), f"{NOT_A_CLOUD} ({origin})"))
        else:
            self.builder.add_unknown_format(Path(location))
        return None


def _item(location: str, kind: str, values: Mapping[str, str], columns: Mapping[str, str]) -> Item:
    """The item of a row, whose cells are in `values` by their roles."""
    split = values.get("split") or None
    return Item(
        location,
        kind,
        domain=values.get("domain") or None,
        label=values.get("label") or None,
        object=values.get("object") or None,
        held_out=is_held_out(split),
        columns=columns,
        split=split,
    )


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
