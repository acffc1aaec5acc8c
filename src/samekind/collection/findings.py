"""Gathers what the sources hold, each file once."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from samekind.collection.items import Collection, Item, Listing, Skipped
from samekind.collection.names import merge_spellings, name_key
from samekind.errors import InputError
from samekind.phrases import counted, some_of


class Place(NamedTuple):
    """Where a file was listed."""

    source: Path
    row: int | None = None

    def __str__(self) -> str:
        return str(self.source) if self.row is None else f"row {self.row} of {self.source}"


class Findings:
    def __init__(self) -> None:
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []
        self.listings: list[Listing] = []
        self.titles: dict[str, str] = {}
        self._listed: dict[Path, tuple[Item, Place]] = {}
        self._repeats: list[Place] = []
        self._unread: set[Path] = set()

    def add(self, item: Item, place: Place) -> None:
        if earlier := self._listed.get(item.path):
            self._listed[item.path] = _combined(*earlier, item, place)
            self._repeats.append(place)
        else:
            self._listed[item.path] = item, place

    def add_unread(self, path: Path) -> None:
        """Counts a file whose format is not read."""
        self._unread.add(path)

    def listed_in_manifests(self) -> set[Path]:
        return {path for path, (_, place) in self._listed.items() if place.row is not None}

    def collection(self) -> Collection:
        notes = list(self.notes)
        items = merge_spellings([item for item, _ in self._listed.values()], notes)
        if self._repeats:
            notes.append(
                f"A file listed more than once is one item ({counted(len(self._repeats), 'repeat')}, "
                f"the first in {self._repeats[0]})."
            )
        if self._unread:
            suffixes = Counter(sorted(path.suffix.lower() or "without a suffix" for path in self._unread))
            counts = [f"{count:,} {suffix}" for suffix, count in suffixes.most_common()]
            notes.append(f"Files in formats that are not read: {some_of(counts, limit=20)}.")
        in_manifests = {listing.path for listing in self.listings}
        listings = self.listings + [_listing(item) for item in items if item.path not in in_manifests]
        return Collection(items, self.skipped, notes, listings, self.titles)


def _listing(item: Item) -> Listing:
    cells = {"path": str(item.path), "label": item.label, "domain": item.domain, "object": item.object}
    cells["split"] = "test" if item.held_out else None
    return Listing(item.path, {role: cell for role, cell in cells.items() if cell is not None})


def _combined(first: Item, first_place: Place, second: Item, second_place: Place) -> tuple[Item, Place]:
    """One item from two listings, of which either may say what the other leaves empty."""
    for field in ("label", "domain", "object"):
        one, other = getattr(first, field), getattr(second, field)
        if one and other and name_key(one) != name_key(other):
            raise InputError(
                f'{first.path} is listed twice with different {field}s: "{one}" in {first_place} '
                f'and "{other}" in {second_place}. Keep one of the two.'
            )
    item = replace(
        first,
        label=first.label or second.label,
        domain=first.domain or second.domain,
        object=first.object or second.object,
        held_out=first.held_out or second.held_out,
        columns={
            name: first.columns.get(name) or cell
            for name, cell in {**first.columns, **second.columns}.items()
        },
    )
    return item, second_place if second.label and not first.label else first_place
