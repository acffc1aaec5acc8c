"""The outcome of reading a library's sources and hashing their files, for a fit or an update."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from samekind.arrays import Floats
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


@dataclass(frozen=True)
class SourceScan:
    """One reading of a library's sources. `survey` loses files as they prove unreadable."""

    library: Path
    sources: list[Source]
    options: ReadOptions
    collection: Collection
    encoder: Encoder
    survey: Survey
    stored: ItemTable = field(default_factory=ItemTable.empty)
    unchanged: Mapping[str, int] = field(default_factory=dict)
    """The position in `stored`, by location, of each file that has kept its stamp, and so is not surveyed."""

    @property
    def skipped(self) -> list[Skipped]:
        unreadable = (Skipped(path, reason) for path, reason in self.survey.unreadable.items())
        return [*self.collection.skipped, *unreadable]

    def readable(self, items: Sequence[Item]) -> list[Item]:
        """The items that have proved readable so far, with one kind in each domain."""
        items = [
            item for item in items if item.location in self.unchanged or item.path in self.survey.digests
        ]
        if all(item.held_out for item in items):
            first, which = self.skipped[0], "files to fit" if items else "files"
            raise InputError(f"None of the {which} can be read. The first is {first.path}: {first.reason}.")
        return with_one_kind_a_domain(items)

    def digests(self, items: Sequence[Item]) -> list[str]:
        """The digest of each of these readable items."""
        return self._stored_or_surveyed(items, self.stored.digests, self.survey.digests)

    def stamps(self, items: Sequence[Item]) -> list[str]:
        """The stamp of each of these readable items."""
        return self._stored_or_surveyed(items, self.stored.stamps, self.survey.stamps)

    def files(self, items: Sequence[Item]) -> list[tuple[Path, str]]:
        """The path and the digest of each item."""
        return list(zip((item.path for item in items), self.digests(items), strict=True))

    def measurements(self, items: Sequence[Item]) -> dict[str, Floats]:
        """The 3D items' measurements by digest. A file that cannot be read any more has none."""
        files = self.files([item for item in items if item.kind != "image"])
        found = self.encoder.measurer.measurements(files)
        results = ((digest, found[path]) for path, digest in files)
        return {digest: result for digest, result in results if not isinstance(result, UnreadableFile)}

    def survey_by(self, encoder: Encoder, paths: Sequence[Path]) -> Survey:
        """Survey some of the readable files for another encoder, without reading them again."""
        known = {(path, self.survey.stamps[path]): self.survey.digests[path] for path in paths}
        return encoder.survey(paths, known)

    def _stored_or_surveyed(
        self, items: Sequence[Item], stored: Sequence[str], surveyed: Mapping[Path, str]
    ) -> list[str]:
        positions = [self.unchanged.get(item.location) for item in items]
        return [
            surveyed[item.path] if position is None else stored[position]
            for item, position in zip(items, positions, strict=True)
        ]
