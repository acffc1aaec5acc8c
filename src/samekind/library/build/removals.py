"""Telling files that were deleted from files that are out of reach, as on an unplugged disk."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from samekind.collection import Skipped
from samekind.errors import InputError
from samekind.library.sources import Source, exists
from samekind.library.store.tables import ItemTable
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
    before: ItemTable, removed: Sequence[int], sources: Sequence[Source], skipped: Sequence[Skipped]
) -> None:
    """Raise `OutOfReach` if the items at the `removed` positions look like an unplugged disk.

    `skipped` holds the folders, links and manifests' rows that lead nowhere now.
    """
    if not removed:
        return
    paths_lost = {Path(before.locations[position]) for position in removed}
    folders_lost = Counter(folder for path in paths_lost for folder in path.parents)
    holds_anything = cache(_holds_anything)
    for one in skipped:
        target = Path(os.path.realpath(one.path))
        if target in folders_lost or (one.path in paths_lost and not holds_anything(target.parent)):
            raise OutOfReach(f"{one.path} cannot be reached: {one.reason}")
    for folder in (Path(os.path.realpath(source.path)) for source in sources if source.form == "folder"):
        if folders_lost[folder] and folders_lost[folder] == _count_below(folder, before.locations):
            raise OutOfReach(
                f"The source {folder} has lost all of its {counted(folders_lost[folder], 'item')}"
            )
    sizes = Counter(
        domain for domain, held_out in zip(before.domains, before.held_out, strict=True) if not held_out
    )
    lost = Counter(before.domains[position] for position in removed if not before.held_out[position])
    for domain, count in lost.items():
        if count > max(_FEW, sizes[domain] / 2) or count == sizes[domain] > 1:
            raise OutOfReach(
                f"The domain {domain} has lost {count:,} of its {counted(sizes[domain], 'item')}"
            )


def check_copies(differing: int, copied_from: Mapping[Path, Path]) -> None:
    """Raise `OutOfReach` if a copied library's files differ from those that it was fitted on.

    A copied library reads what lies beside it, which may be an older collection with the same name.
    `differing` counts the items that have gone or have another content or label, and `copied_from`, which is
    not empty, has the original of each copied folder.
    """
    if differing:
        copy, original = next(iter(copied_from.items()))
        raise OutOfReach(
            f"This library is a copy, and {copy} beside it differs in {counted(differing, 'item')} from what "
            "it was fitted on",
            f"To go on with {original}, fit that onto this library, which keeps the reviews. To follow "
            f"{copy}, run this again with --allow-removals.",
        )


def _count_below(folder: Path, locations: Sequence[str]) -> int:
    start = str(folder).rstrip(os.sep) + os.sep
    return sum(location.startswith(start) for location in locations)


def _holds_anything(folder: Path) -> bool:
    """Whether the folder exists and is not empty. An unplugged disk leaves none, or an empty one."""
    _, folders, files = next(os.walk(folder), (None, [], []))
    return bool(folders or files)
