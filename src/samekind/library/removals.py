"""Telling files that were deleted from files that are out of reach, as on an unplugged disk."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from samekind.collection import Skipped
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.sources import Source
from samekind.phrases import counted
from samekind.progress import Progress

_FEW = 10
"""So few items may all be deleted without it looking like an accident."""


class OutOfReach(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}. The library is unchanged. If a disk is unplugged, plug it in. If a source has moved, "
            "fit it onto this library, which keeps the reviews. If the files are gone for good, run this "
            "again with --allow-removals."
        )
        self.cause = cause


def present_sources(sources: Sequence[Source], allow_removals: bool, progress: Progress) -> list[Path]:
    """Only a single file may be gone, and only from a folder that is still there."""
    present = []
    for source in sources:
        path = Path(source.path)
        if os.path.exists(path):  # noqa: PTH110 - this one never raises
            present.append(path)
        elif not allow_removals and (source.form != "file" or not path.parent.is_dir()):
            raise OutOfReach(f"The source {path} is not there")
        elif source.form != "file":
            progress.note(
                f"{path} is no longer a source. To bring it back, fit all sources onto the library."
            )
    if not present:
        raise InputError("None of the library's sources is there. Bring them back, or fit it on others.")
    return present


def check_removals(
    before: Sequence[Entry], removed: Sequence[Entry], sources: Sequence[Source], skipped: Sequence[Skipped]
) -> None:
    """`skipped` are the folders, links and manifests' rows that lead nowhere now."""
    if not removed:
        return
    folders_lost = Counter(folder for entry in removed for folder in entry.path.parents)
    paths_lost = {entry.path for entry in removed}
    for one in skipped:
        target = Path(os.path.realpath(one.path))
        if target in folders_lost or (one.path in paths_lost and not _holds_anything(target.parent)):
            raise OutOfReach(f"{one.path} cannot be reached: {one.reason}")
    for folder in (Path(os.path.realpath(source.path)) for source in sources if source.form == "folder"):
        if folders_lost[folder] and folders_lost[folder] == sum(
            folder in entry.path.parents for entry in before
        ):
            raise OutOfReach(
                f"The source {folder} has lost all of its {counted(folders_lost[folder], 'item')}"
            )
    sizes = Counter(entry.domain for entry in before)
    for domain, count in Counter(entry.domain for entry in removed).items():
        if count > max(_FEW, sizes[domain] / 2) or count == sizes[domain] > 1:
            raise OutOfReach(
                f"The domain {domain} has lost {count:,} of its {counted(sizes[domain], 'item')}"
            )


def _holds_anything(folder: Path) -> bool:
    """An unplugged disk leaves no folder, or an empty one."""
    _, folders, files = next(os.walk(folder), (None, [], []))
    return bool(folders or files)
