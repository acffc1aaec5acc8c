"""The command that reports wrong labels and other findings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import samekind
from samekind.cli.options import (
    LibraryPath,
    Overwrite,
)
from samekind.cli.summaries import MAX_ROWS, show_clashes, show_doubtful, show_flag_counts
from samekind.cli.terminal import say, say_table
from samekind.errors import InputError
from samekind.phrases import counted

if TYPE_CHECKING:
    from samekind.library import Audit, Entry


def audit(
    library: LibraryPath,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every item's verdict.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with thumbnails.")] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="A spot check: N labels to judge, which recalibrate the rest.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Tell which labels are wrong, and what they should be. List duplicates, leaks and outliers."""
    if sample is not None and html:
        raise InputError(
            "--sample does not go with --html. To see a spot check's items, run `samekind serve`."
        )
    report = samekind.Library(library).audit()
    if csv:
        report.to_csv(csv, sample=sample, overwrite=overwrite)
    if sample is not None:
        show_spot_check(report.sample(sample), sample, csv)
        return
    if html:
        report.to_html(html, overwrite=overwrite)
    show_audit(report)
    written = " and ".join(str(file) for file in (csv, html) if file)
    say()
    say(f"Wrote {written}." if written else "--html FILE shows the items; --csv FILE lists every item.")


def show_spot_check(entries: Sequence["Entry"], wanted: int, file: Path | None) -> None:
    """Prints the items of a spot check, or the file that they were written to, and how to answer it."""
    if len(entries) < wanted:
        say(f"You asked for {wanted:,}, but only {counted(len(entries), 'label')} can still be checked.")
    if file:
        say(f"Wrote a spot check of {counted(len(entries), 'label')} to {file}.")
        say("Look at each file, and decide every row, the right ones too: keep, accept or a class.")
        say(f"Then `samekind review LIBRARY {file}` recalibrates the other labels.")
        return
    say(f"A spot check of {counted(len(entries), 'label')}:")
    rows = [(entry.label, entry.suggested_label if entry.flagged else "", entry.path) for entry in entries]
    say_table(("filed as", "looks like", "path"), rows)
    say("To answer it, add --csv FILE, decide every row, and run `samekind review LIBRARY FILE`.")
    say('Or run `samekind serve LIBRARY`, and open "Spot check" under Review.')


def show_audit(audit: "Audit") -> None:
    """Prints the estimate, and the first confusions, flags, duplicates and other findings."""
    show_flag_counts(audit)
    if suggested := sum(entry.suggested_label is not None for entry in audit.unlabelled):
        say(f"A class is suggested for {counted(suggested, 'unlabelled item')}.")
    if flagged := audit.flagged:
        say()
        say("Classes most confused:")
        confusions = [(one.given_label, one.suggested_label, len(one.entries)) for one in audit.confusions()]
        say_table(("filed as", "looks like", "items"), confusions[:MAX_ROWS])
        say()
        say("Most doubtful:")
        show_doubtful(flagged)
    if groups := audit.duplicates():
        exact = sum(group.exact for group in groups)
        conflicts = [group for group in groups if group.conflict]
        say()
        say(
            f"{counted(len(groups), 'group')} of duplicates ({exact:,} exact, {len(groups) - exact:,} near); "
            f"the labels conflict in {len(conflicts):,}."
        )
        copies = [entry for group in conflicts or groups for entry in group.entries[:3]]
        rows = [(entry.duplicate_group, entry.label or "", entry.path) for entry in copies[:MAX_ROWS]]
        say_table(("group", "filed as", "path"), rows)
    if other_sizes := audit.other_sizes():
        say()
        say(f"Other sizes: {counted(len(other_sizes), 'shape')} in several sizes.")
        sized = [entry for sizes in other_sizes for entry in sizes[:3]][:MAX_ROWS]
        say_table(("group", "size", "path"), [(one.shape_group, one.dimensions, one.path) for one in sized])
    if leaks := audit.leaks:
        say()
        say(f"Leaks: {counted(len(leaks), 'item')} with a copy in another split, or listed in several.")
        say_table(("split", "path"), [(entry.split or "", entry.path) for entry in leaks[:MAX_ROWS]])
    if of_no_class := audit.no_class:
        say()
        say(f"Like none of the classes: {counted(len(of_no_class), 'item')}.")
        say_table(("filed as", "path"), [(one.label or "", one.path) for one in of_no_class[:MAX_ROWS]])
    show_clashes(audit)
