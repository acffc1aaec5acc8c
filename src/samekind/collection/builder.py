"""Gathers the items, skipped files and notes of all sources into one `Collection`."""

from collections import Counter
from os.path import normcase
from pathlib import Path

from samekind.collection.items import Collection, Item, Listing, Skipped
from samekind.collection.repeated_files import Mention, Origin, merge_mentions
from samekind.collection.spelling_variants import merge_spellings
from samekind.collection.split_names import is_known
from samekind.collection.votes import DISAGREEMENT_COLUMN
from samekind.phrases import counted, some_of


class CollectionBuilder:
    """What the readers of folders and manifests have found so far. `build` makes a collection of it."""

    def __init__(self) -> None:
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []
        self.listings: list[Listing] = []
        self.titles: dict[str, str] = {}
        self.label_files: dict[Path, str] = {}
        self._mentions: dict[str, list[Mention]] = {}  # by location, in any case on Windows
        self._repeats: list[Origin] = []
        self._unknown_formats: set[Path] = set()

    def add(self, item: Item, origin: Origin) -> None:
        """Records that a source lists the item. A file that is listed several times becomes one item."""
        mentions = self._mentions.setdefault(normcase(item.location), [])
        if mentions and not origin.annotator:
            self._repeats.append(origin)
        mentions.append((item, origin))

    def add_unknown_format(self, path: Path) -> None:
        """Counts a file whose format is not read, for a note."""
        self._unknown_formats.add(path)

    def discard_unknown_format(self, path: Path) -> None:
        """Stops counting a file as unread, since it has proved to be a manifest."""
        self._unknown_formats.discard(path)

    def __contains__(self, location: str) -> bool:
        """Whether some source has listed this file as an item."""
        return normcase(location) in self._mentions

    def label_of(self, location: str) -> str | None:
        """The first label that a source has given this file, if any has."""
        mentions = self._mentions.get(normcase(location), ())
        return next((item.label for item, _ in mentions if item.label), None)

    def listed_in_manifests(self) -> set[Path]:
        """The files that have their label from a manifest or, if they have none, were first listed in one."""
        listed = (mentions for mentions in self._mentions.values() if _label_origin(mentions).row is not None)
        return {mentions[0][0].path for mentions in listed}

    def build(self) -> Collection:
        """The collection, with each file once and each class and domain in one spelling."""
        notes = list(self.notes)
        items = merge_spellings(list(map(merge_mentions, self._mentions.values())), notes)
        if self._repeats:
            notes.append(
                f"A file listed more than once is one item ({counted(len(self._repeats), 'repeat')}, "
                f"the first in {self._repeats[0]})."
            )
        if voted := [item for item in items if item.votes]:
            disputed = sum(DISAGREEMENT_COLUMN in item.columns for item in voted)
            notes.append(
                f"Several annotators have labelled {counted(len(voted), 'file')}, and disagree on "
                f"{disputed:,}. Each label is a vote, and a file is shown under the one with the most."
            )
        if self._unknown_formats:
            suffixes = sorted(path.suffix.lower() or "without a suffix" for path in self._unknown_formats)
            counts = [f"{count:,} {suffix}" for suffix, count in Counter(suffixes).most_common()]
            notes.append(f"Files in formats that are not read: {some_of(counts, limit=20)}.")
        if unknown := Counter(item.split for item in items if item.split and not is_known(item.split)):
            notes.append(
                "Held out as test items, since their splits are not known to be for training: "
                f"{counted(unknown.total(), 'file')} in {some_of(sorted(unknown))}. "
                'To fit them, call their split "train", or pass --split all.'
            )
        return Collection(
            items, self.skipped, notes, self._all_listings(items), self.titles, self.label_files
        )

    def _all_listings(self, items: list[Item]) -> list[Listing]:
        """The manifests' rows, with their items' splits filled in, and then a row for every other item."""
        listings = self.listings
        if splits := {normcase(item.location): item.split for item in items if item.split}:
            listings = [
                row if row.cells.get("split") else row.in_split(splits.get(normcase(row.location or "")))
                for row in listings
            ]
        listed = {normcase(row.location) for row in listings if row.location}
        return listings + [_as_listing(item) for item in items if normcase(item.location) not in listed]


def _label_origin(mentions: list[Mention]) -> Origin:
    """The source and row that first gave the file a label, or else the first that listed it."""
    return next((origin for item, origin in mentions if item.label), mentions[0][1])


def _as_listing(item: Item) -> Listing:
    """The row that a manifest would have for the item."""
    cells = {"path": item.location, "label": item.label, "domain": item.domain, "object": item.object}
    cells["split"] = item.split
    return Listing(item.location, {role: cell for role, cell in cells.items() if cell is not None})
