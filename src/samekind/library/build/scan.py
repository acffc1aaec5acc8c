"""The outcome of reading a library's sources and hashing their files, for a fit or an update."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from samekind.arrays import Floats, Ints
from samekind.collection import Collection, Item, Skipped
from samekind.encoders import Encoder, Survey
from samekind.errors import InputError
from samekind.formats import UnreadableFile
from samekind.library.search.domains import with_one_kind_a_domain
from samekind.library.sources import ReadOptions, Source
from samekind.library.store.tables import ItemTable
from samekind.methods.learning import check_limits


def check_item_limits(items: Sequence[Item], seed: int) -> None:
    """Raise `InputError` if there are too many classes or domains to fit, or the seed is out of range."""
    fitted = [item for item in items if not item.held_out]
    check_limits(len({item.label for item in fitted} - {None}), len({item.domain for item in fitted}), seed)


class Found(NamedTuple):
    """The readable items, with the state of each one's file."""

    items: list[Item]
    digests: list[str]
    stamps: list[str]
    positions: Ints
    """The position of the previous generation's item at each one's path, or NEW."""


@dataclass(frozen=True)
class SourceScan:
    """One reading of a library's sources.

    `survey` loses files as they prove unreadable. That of an update has only the files that may have changed.
    """

    library: Path
    sources: list[Source]
    options: ReadOptions
    collection: Collection
    encoder: Encoder
    survey: Survey

    @property
    def skipped(self) -> list[Skipped]:
        unreadable = (Skipped(path, reason) for path, reason in self.survey.unreadable.items())
        return [*self.collection.skipped, *unreadable]

    def readable(self, items: Sequence[Item]) -> list[Item]:
        """The items that have proved readable so far, with one kind in each domain."""
        return self.as_stored([item for item in items if item.path in self.survey.digests])

    def as_stored(self, readable: Sequence[Item]) -> list[Item]:
        """The readable items with one kind in each domain. Raises `InputError` if none can be fitted."""
        if all(item.held_out for item in readable):
            first, which = self.skipped[0], "files to fit" if readable else "files"
            raise InputError(f"None of the {which} can be read. The first is {first.path}: {first.reason}.")
        return with_one_kind_a_domain(readable)

    def files(self, items: Sequence[Item]) -> list[tuple[Path, str]]:
        """The path and the digest of each item."""
        return [(item.path, self.survey.digests[item.path]) for item in items]

    def found(self, items: Sequence[Item], previous: ItemTable) -> Found:
        """These surveyed items, with their files' states."""
        digests = [self.survey.digests[item.path] for item in items]
        stamps = [self.survey.stamps[item.path] for item in items]
        return Found(list(items), digests, stamps, previous.positions([item.location for item in items]))

    def measurements(self, found: Found) -> dict[str, Floats]:
        """The 3D items' measurements by digest. A file that cannot be read any more has none."""
        pairs = zip(found.items, found.digests, strict=True)
        files = [(item.path, digest) for item, digest in pairs if item.kind != "image"]
        by_path = self.encoder.measurer.measurements(files)
        results = ((digest, by_path[path]) for path, digest in files)
        return {digest: result for digest, result in results if not isinstance(result, UnreadableFile)}

    def survey_by(self, encoder: Encoder, paths: Sequence[Path]) -> Survey:
        """Survey some of the readable files for another encoder, without reading them again."""
        known = {(path, self.survey.stamps[path]): self.survey.digests[path] for path in paths}
        return encoder.survey(paths, known)
