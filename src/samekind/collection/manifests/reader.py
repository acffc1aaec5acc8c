"""A manifest's rows to items."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from samekind.collection.cells import unprotect_cell
from samekind.collection.findings import Findings
from samekind.collection.folders.scanning import KindOf
from samekind.collection.items import Item, Listing, Skipped
from samekind.collection.manifests.header import Header, HeaderFinder, merit_of
from samekind.collection.manifests.implied import in_split, with_implied_splits, without_minus_one
from samekind.collection.manifests.locating import Locator
from samekind.collection.manifests.remarks import is_comment, without_remarks
from samekind.collection.manifests.tables import Row, Table, read_table
from samekind.collection.repeats import Place
from samekind.errors import InputError
from samekind.phrases import some_of

_WEB_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9]+://|www\.[^/]+/", re.IGNORECASE)
_PATH_AND_LABEL = re.compile(r"(.+?\.\w+) +(\S+)")


def read_rows(
    manifest: Path, kind_of: KindOf, finder: HeaderFinder, notes: list[str]
) -> tuple[Header, Iterator[Row]]:
    """The header, and each row below it with a cell for every title. Reading the rows adds to `notes`."""
    table = read_table(manifest, merit=lambda opening: _merit(opening, finder, kind_of))
    if not table.opening:
        raise InputError(f'{manifest} is empty. Write a "path" header, and one row for each file.')
    _refuse_binary(table.opening[0][1], Place(manifest, table.opening[0][0]))
    header, rows = _header_and_rows(manifest, table, finder, kind_of)
    notes.extend(_notes_on(header, manifest, table.sheet))
    return header, _fitted(without_remarks(rows, header, finder, manifest, notes), header, manifest, notes)


def read_manifest(
    manifest: Path, split: str | None, kind_of: KindOf, finder: HeaderFinder, findings: Findings
) -> None:
    """`split` is that of the manifest as a whole. It holds for the rows that state none."""
    header, rows = read_rows(manifest, kind_of, finder, findings.notes)
    locator = Locator(manifest.parent)
    further = header.further_columns()
    positions = dict(sorted((header.roles | further).items(), key=lambda pair: pair[1]))
    findings.titles = {
        role: header.titles[position] for role, position in header.roles.items()
    } | findings.titles
    items, places, listings = [], [], []
    for number, cells in rows:
        place = Place(manifest, number)
        values = {name: cells[position] for name, position in positions.items()}
        if split and not values.get("split"):
            values["split"] = split
        if not (listed := values["path"]):
            listings.append(Listing(None, values))
            findings.skipped.append(Skipped(manifest.resolve(), f"{place} has no path"))
            continue
        path, exists = locator.locate(listed)
        listings.append(Listing(path, values))
        if not exists:
            if _WEB_ADDRESS.match(listed):
                raise InputError(
                    f"{manifest} lists web addresses (row {number}: {listed}). "
                    "Download the files first, and list their paths."
                )
            findings.skipped.append(Skipped(path, f"there is no such file ({place})"))
        elif (kind := kind_of(path)) is None:
            findings.add_unread(path)
        else:
            item = Item(
                path,
                kind,
                domain=values.get("domain") or None,
                label=values.get("label") or None,
                object=values.get("object") or None,
                columns={name: values[name] for name in further},
            )
            items.append(in_split(item, values.get("split") or None))
            places.append(place)
    if split is None and "split" not in header.roles:
        items, listings = with_implied_splits(items, listings, manifest, findings.notes)
    findings.listings += listings
    for item, place in zip(without_minus_one(items, manifest, findings.notes), places, strict=True):
        findings.add(item, place)


def _merit(opening: list[Row], finder: HeaderFinder, kind_of: KindOf) -> tuple[int, ...]:
    """The right delimiter or sheet shows column titles or, in a bare list, starts with a file's name."""
    header = finder.likeliest(_above_the_files(opening, kind_of))
    roles, width = merit_of(header)
    first = next(dropwhile(is_comment, opening), None)
    starts_with_file = first is not None and kind_of(Path(first[1][0])) is not None
    return "path" in header.roles, roles, starts_with_file, 0 if starts_with_file else width


def _above_the_files(opening: list[Row], kind_of: KindOf) -> list[Row]:
    """Where the header can be. Further down, `file` or `class` is somebody's label."""
    return list(takewhile(lambda row: is_comment(row) or kind_of(Path(row[1][0])) is None, opening))


def _header_and_rows(
    manifest: Path, table: Table, finder: HeaderFinder, kind_of: KindOf
) -> tuple[Header, Iterator[Row]]:
    header = finder.likeliest(_above_the_files(table.opening, kind_of))
    if "path" not in header.roles and (bare := _as_bare_list(manifest, table, finder, kind_of)):
        return bare
    finder.check(header, manifest)
    return header, (row for row in table.rows if row[0] > header.row)


def _as_bare_list(
    manifest: Path, table: Table, finder: HeaderFinder, kind_of: KindOf
) -> tuple[Header, Iterator[Row]] | None:
    """Reads lines of `path` or `path label`, as benchmarks publish them, mostly without a header."""

    def split(cells: list[str]) -> list[str]:
        spaced = len(cells) == 1 and kind_of(Path(cells[0])) is None and _PATH_AND_LABEL.fullmatch(cells[0])
        return list(spaced.groups()) if spaced else cells

    if not (opening := [row for row in table.opening if not is_comment(row)]):
        return None
    top, first = opening[0][0], split(opening[0][1])
    rows = ((number, split(cells)) for number, cells in table.rows if number >= top)
    header = finder.likeliest([(top, first[0].split())])
    if len(first) == 1 and len(header.titles) == 2 and header.roles == {"path": 0, "label": 1}:
        return header, (row for row in rows if row[0] > top)
    if not any(kind_of(Path(cell)) for cell in first):
        return None
    if kind_of(Path(first[0])) is None or any(first[2:]):
        raise InputError(
            f'{manifest} has no header. Add a first row that names the columns, such as "path,label,domain".'
        )
    titles = ["path", "label"][: max(len(split(cells)) for _, cells in opening)]
    header = Header(0, titles, {title: position for position, title in enumerate(titles)})
    return header, rows


def _fitted(rows: Iterator[Row], header: Header, manifest: Path, notes: list[str]) -> Iterator[Row]:
    # The first column is left out: pandas puts its index there.
    untitled = [position for position, title in enumerate(header.titles) if position and not title]
    for number, typed in rows:
        cells = _fitted_to(header, typed, Place(manifest, number))
        if lost := next((cells[position] for position in untitled if cells[position]), None):
            notes.append(
                f'In {manifest}, cells under no title are not read, such as "{lost}" in row {number}.'
            )
            untitled = []
        yield number, cells


def _fitted_to(header: Header, cells: list[str], place: Place) -> list[str]:
    width = len(header.titles)
    if any(cells[width:]):
        raise InputError(
            f"There are {len(cells)} cells in {place}, and {width} in the header. "
            "Put quotation marks around a cell that holds the separator, or name the further column."
        )
    _refuse_binary(cells, place)
    return [unprotect_cell(cell) for cell in cells] + [""] * (width - len(cells))


def _refuse_binary(cells: list[str], place: Place) -> None:
    if "\0" in "".join(cells):
        raise InputError(f'There is binary data in {place}. Save the manifest again as "CSV UTF-8".')


def _notes_on(header: Header, manifest: Path, sheet: str | None) -> Iterator[str]:
    if sheet is not None:
        yield f'Of {manifest}, only the sheet "{sheet}" is read.'
    if header.row == 0:
        yield f"{manifest} has no header, and its rows are read as: {', '.join(header.titles)}."
    renamed = [
        f'"{header.titles[position]}" is the {role}'
        for role, position in header.roles.items()
        if header.titles[position].lower() != role
    ]
    if renamed:
        yield f"In {manifest}, {', '.join(renamed)}."
    if "label" not in header.roles and (further := header.further_columns()):
        yield (
            f'{manifest} has no "label" column (found: {some_of(further)}), so its files are unlabelled. '
            "If one of these holds the labels, pass --columns label=NAME."
        )
