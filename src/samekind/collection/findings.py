"""Gathers what the sources hold, each file once."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from samekind.collection.items import Collection, Item, Listing, Skipped
from samekind.collection.repeats import Mention, Place, combined
from samekind.collection.spellings import merge_spellings
from samekind.collection.splits import is_known
from samekind.phrases import counted, some_of


class Findings:
    def __init__(self) -> None:
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []
        self.listings: list[Listing] = []
        self.titles: dict[str, str] = {}
        self._listed: defaultdict[Path, list[Mention]] = defaultdict(list)
        self._repeats: list[Place] = []
        self._unread: set[Path] = set()

    def add(self, item: Item, place: Place) -> None:
        if item.path in self._listed:
            self._repeats.append(place)
        self._listed[item.path].append((item, place))

    def add_unread(self, path: Path) -> None:
        """Counts a file whose format is not read."""
        self._unread.add(path)

    def listed_in_manifests(self) -> set[Path]:
        return {path for path, mentions in self._listed.items() if _labelling(mentions).row is not None}

    def collection(self) -> Collection:
        notes = list(self.notes)
        items = merge_spellings(list(map(combined, self._listed.values())), notes)
        if self._repeats:
            notes.append(
                f"A file listed more than once is one item ({counted(len(self._repeats), 'repeat')}, "
                f"the first in {self._repeats[0]})."
            )
        if self._unread:
            suffixes = Counter(sorted(path.suffix.lower() or "without a suffix" for path in self._unread))
            counts = [f"{count:,} {suffix}" for suffix, count in suffixes.most_common()]
            notes.append(f"Files in formats that are not read: {some_of(counts, limit=20)}.")
        if unknown := Counter(item.split for item in items if item.split and not is_known(item.split)):
            notes.append(
                "Held out as test items, since their splits are not known to be for training: "
                f"{counted(unknown.total(), 'file')} in {some_of(sorted(unknown))}. "
                'To fit them, call their split "train", or pass --split all.'
            )
        return Collection(items, self.skipped, notes, self._all_listings(items), self.titles)

    def _all_listings(self, items: list[Item]) -> list[Listing]:
        splits = {item.path: item.split for item in items}
        listings = []
        for listing in self.listings:
            split = listing.path and not listing.cells.get("split") and splits.get(listing.path)
            listings.append(replace(listing, cells={**listing.cells, "split": split}) if split else listing)
        in_manifests = {listing.path for listing in listings}
        return listings + [_listing(item) for item in items if item.path not in in_manifests]


def _labelling(mentions: list[Mention]) -> Place:
    """Where a file was first given a label, or else first listed."""
    return next((place for item, place in mentions if item.label), mentions[0][1])


def _listing(item: Item) -> Listing:
    cells = {"path": str(item.path), "label": item.label, "domain": item.domain, "object": item.object}
    cells["split"] = item.split
    return Listing(item.path, {role: cell for role, cell in cells.items() if cell is not None})
