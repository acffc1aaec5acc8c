"""The steps of writing a clean collection: choose, check, copy, and describe."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from samekind.errors import InputError
from samekind.formats import content_digest
from samekind.library.audit.findings import Findings
from samekind.library.clean.choices import choose
from samekind.library.clean.destination import check_destination, new_folder
from samekind.library.clean.layout import CHANGES_FILE, LABELS_FILE, Placed, place_files
from samekind.library.clean.tables import Change, change_rows, label_rows, list_changes
from samekind.library.outputs import table_bytes
from samekind.library.review.export import SourceEdited, check_sources_unedited
from samekind.library.sources import exists
from samekind.library.store.generation import Generation
from samekind.progress import Progress


@dataclass(frozen=True)
class Exported:
    """What `Library.export_folder` wrote.

    >>> exported = library.export_folder("clean", accept=0.9)
    >>> [(change.path.name, change.action, change.reason) for change in exported.changes]
    [('copy.png', 'left out', 'duplicate'), ('misfiled.png', 'relabelled', 'suggestion')]
    """

    folder: Path
    items: int
    """The number of items in the folder."""
    unlabelled: int
    """The number of those that have no label."""
    still_flagged: int
    """The number of those whose label is flagged, and was kept."""
    test_items_changed: int
    """The number of test items that `accept` has relabelled or left out."""
    changes: list[Change]
    """The rows of `changes.csv`."""


def export_folder(
    findings: Findings,
    generation: Generation,
    folder: Path,
    accept: float | None,
    link: bool,
    progress: Progress,
) -> Exported:
    """Write the items that `choose` keeps into a new folder, with their labels and the list of changes."""
    choices = choose(findings, accept)
    kept = [choice for choice in choices if choice.is_kept]
    if not kept:
        raise InputError("Every item would be left out, so there is nothing to export.")
    try:
        check_destination(folder, generation, [entry.path for entry in findings.entries])
        check_sources_unedited(generation)
        if gone := next((choice.entry.path for choice in kept if not exists(choice.entry.path)), None):
            raise SourceEdited(f"{gone} is gone. Plug its disk in, or run `samekind update` first.")
        placed = place_files(kept)
        changes = list_changes(choices, placed, generation.catalogue.skipped())
        with new_folder(folder) as top, progress.task("Exporting", len(placed)) as advance:
            for one in placed:
                # What the library has unpacked into itself would leave a link dangling once that is deleted.
                _write_item(one, top, link and not one.choice.entry.path.is_relative_to(findings.library))
                advance(1)
            (top / CHANGES_FILE).write_bytes(table_bytes(change_rows(changes)))
            (top / LABELS_FILE).write_bytes(table_bytes(label_rows(placed)))
    except OSError as error:
        advice = "that its disk allows links" if link else "that there is free space"
        raise InputError(
            f"{folder} was not written ({error}). Check that you may write there, and {advice}."
        ) from error
    return Exported(
        folder=folder,
        items=len(kept),
        unlabelled=sum(choice.label is None for choice in kept),
        still_flagged=sum(choice.entry.flagged and choice.label == choice.entry.label for choice in kept),
        test_items_changed=sum(
            one.entry.held_out and one.reason in ("suggestion", "flagged") for one in choices
        ),
        changes=changes,
    )


def _write_item(placed: Placed, top: Path, link: bool) -> None:
    """Copy or link an item's file and its companions, and check that it is the one that was judged."""
    entry = placed.choice.entry
    for place, source in {**placed.companions, placed.place: entry.path}.items():
        target = top / place
        if place != placed.place and target.exists():  # models may share a material
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if link:
            target.symlink_to(source)
        else:
            target.touch(exist_ok=False)  # so that no copy can ever be written through a link
            shutil.copyfile(source, target)
    if content_digest(entry.path) != entry.digest:
        raise SourceEdited(
            f"{entry.path} has changed since the library read it, so its verdict is out of date. "
            "Run `samekind update` first."
        )
