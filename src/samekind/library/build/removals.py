"""Telling files that were deleted from files that are out of reach, as on an unplugged disk."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from samekind.collection import Skipped
from samekind.errors import InputError
from samekind.library.sources import Source, exists
from samekind.library.store.catalogue import Entry
from samekind.phrases import counted
from samekind.progress import Progress

_FEW = 10
"""This many items may all be deleted from a domain without it looking like an accident."""


_ADVICE = (
    "If a disk is unplugged, plug it in. If a source has moved, fit it onto this library, which keeps the "
    "reviews. If the files are gone for good, run this again with --allow-removals."
)


class OutOfReach(InputError):
    """Files seem to be out of reach rather than deleted, so the library was left as it was.

    >>> _ = Path("photos").rename("unplugged")
    >>> try:
    ...     library.update()
    ... except OutOfReach as error:
    ...     error.cause.endswith("photos is not there")
    True
    """

    def __init__(self, cause: str, advice: str = _ADVICE) -> None:
        super().__init__(f"{cause}. The library is unchanged. {advice}")
        self.cause = cause


def present_sources(sources: Sequence[Source], allow_removals: bool, progress: Progress) -> list[Path]:
    """The paths of the sources that are still there.

    Without `allow_removals`, only a single file may be gone, and only from a folder that is still there.
    """
    present = []
    for source in sources:
        path = Path(source.path)
        if exists(path):
            present.append(path)
        elif not allow_removals and (source.form != "file" or not exists(path.parent)):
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
    """Raise `OutOfReach` if the removed items look like an unplugged disk.

    `skipped` holds the folders, links and manifests' rows that lead nowhere now.
    """
    if not removed:
        return
    folders_lost = Counter(folder for entry in removed for folder in entry.path.parents)
    paths_lost = {entry.path for entry in removed}
    holds_anything = cache(_holds_anything)
    for one in skipped:
        target = Path(os.path.realpath(one.path))
        if target in folders_lost or (one.path in paths_lost and not holds_anything(target.parent)):
            raise OutOfReach(f"{one.path} cannot be reached: {one.reason}")
    folders_held = Counter(folder for entry in before for folder in entry.path.parents)
    for folder in (Path(os.path.realpath(source.path)) for source in sources if source.form == "folder"):
        if 0 < folders_lost[folder] == folders_held[folder]:
            raise OutOfReach(
                f"The source {folder} has lost all of its {counted(folders_lost[folder], 'item')}"
            )
    sizes = Counter(entry.domain for entry in before if not entry.held_out)
    for domain, count in Counter(entry.domain for entry in removed if not entry.held_out).items():
        if count > max(_FEW, sizes[domain] / 2) or count == sizes[domain] > 1:
            raise OutOfReach(
                f"The domain {domain} has lost {count:,} of its {counted(sizes[domain], 'item')}"
            )


def check_copies(
    before: Sequence[Entry], staying: Mapping[int, tuple[str, str | None]], copied_from: Mapping[Path, Path]
) -> None:
    """Raise `OutOfReach` if a copied library's files differ from those that it was fitted on.

    A copied library reads what lies beside it, which may be an older collection with the same name. `staying`
    has each item's present digest and label by id, and `copied_from` the original of each copied folder.
    """
    if copied_from and (count := sum(staying.get(e.id) != (e.digest, e.label) for e in before)):
        copy, original = next(iter(copied_from.items()))
        raise OutOfReach(
            f"This library is a copy, and {copy} beside it differs in {counted(count, 'item')} from what it "
            "was fitted on",
            f"To go on with {original}, fit that onto this library, which keeps the reviews. To follow "
            f"{copy}, run this again with --allow-removals.",
        )


def _holds_anything(folder: Path) -> bool:
    """Whether the folder exists and is not empty. An unplugged disk leaves none, or an empty one."""
    _, folders, files = next(os.walk(folder), (None, [], []))
    return bool(folders or files)
