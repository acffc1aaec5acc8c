"""The commands that record people's decisions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import samekind
from samekind.cli.options import (
    Columns,
    LibraryPath,
    column_names,
)
from samekind.cli.summaries import show_estimate
from samekind.cli.terminal import TerminalProgress, say
from samekind.errors import InputError
from samekind.phrases import counted

if TYPE_CHECKING:
    from samekind.library import Renamed, Reviewed


def review(
    library: LibraryPath,
    file: Annotated[Path | None, Argument(help="An edited audit or export, or paths and labels.")] = None,
    columns: Columns = None,
    new_classes: Annotated[
        bool, Option("--new-classes", help="Take labels that are not yet classes.")
    ] = False,
    undo: Annotated[bool, Option("--undo", help="Take back the last review or rename.")] = False,
) -> None:
    """Take people's decisions on labels. Later fits trust them."""
    if (file is None) != undo:
        raise InputError("Name a file of decisions, or give --undo.")
    opened = samekind.Library(library, TerminalProgress())
    if file is None:
        show_undone(opened.undo_review())
    else:
        show_reviewed(opened.review(file, columns=column_names(columns), new_classes=new_classes))
    show_estimate(opened.info())


def rename(
    library: LibraryPath,
    old: Annotated[str, Argument(help="A class.")],
    new: Annotated[str, Argument(help="Its new name. If that is a class too, the two are merged.")],
) -> None:
    """Rename a class, or merge it into another. Its reviews go along."""
    show_renamed(samekind.Library(library, TerminalProgress()).rename(old, new))


def show_reviewed(reviewed: "Reviewed") -> None:
    """Prints how many decisions of each sort a review has recorded."""
    counts = {
        "corrected": reviewed.corrected,
        "confirmed": reviewed.confirmed,
        "set aside": reviewed.set_aside,
        "no longer reviewed": reviewed.cleared,
        "as already decided": reviewed.unchanged,
        "passed over": len(reviewed.stale),
    }
    say(f"Reviews: {', '.join(f'{count:,} {what}' for what, count in counts.items() if count)}.")
    if sum(counts.values()) > reviewed.unchanged + len(reviewed.stale):
        say("`samekind update --refit` learns from them; `samekind review --undo` takes them back.")


def show_undone(count: int) -> None:
    if count:
        say(f"Took back {counted(count, 'decision')}.")
    else:
        say("Nothing changed: there was no review to take back, or other reviews or the sources agree.")


def show_renamed(renamed: "Renamed") -> None:
    items = counted(renamed.items, "item")
    if renamed.merged:
        merged = f"Merged {renamed.old} into {renamed.new}: {items}."
        say(f"{merged} `samekind update --refit` learns them as one.")
    else:
        say(f"Renamed {renamed.old} to {renamed.new}: {items}.")
    say("The sources are not edited; `samekind export` has the new name.")
    say("`samekind review --undo` takes it back.")
