"""The command that reports wrong labels and other findings."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import samekind
from samekind.cli.options import AsJson, LibraryPath, Overwrite
from samekind.cli.summaries import MAX_ROWS, show_clashes, show_doubtful, show_flag_counts
from samekind.cli.terminal import say, say_json, say_table, warn
from samekind.errors import InputError
from samekind.phrases import counted

if TYPE_CHECKING:
    from samekind.library import Audit, Entry

_CHECK_FAILED = 1
"""The exit status of `--fail-above`. That of bad input is 2."""


def audit(
    library: LibraryPath,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every item's verdict.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with thumbnails.")] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="A spot check: N labels to judge, which recalibrate the rest.")
    ] = None,
    fail_above: Annotated[
        str | None,
        Option(metavar="SHARE", help="Exit with status 1 if more labels are wrong than this, such as 0.05."),
    ] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Tell which labels are wrong, and what they should be. List duplicates, leaks and outliers."""
    if sample is not None and html:
        raise InputError(
            "--sample does not go with --html. To see a spot check's items, run `samekind serve`."
        )
    limit = None if fail_above is None else _share(fail_above)
    report = samekind.Library(library).audit()
    if csv:
        report.to_csv(csv, sample=sample, overwrite=overwrite)
    if html:
        report.to_html(html, overwrite=overwrite)
    if as_json:
        say_json(report.to_dict(sample=sample))
    elif sample is not None:
        show_spot_check(report.sample(sample), sample, csv)
    else:
        show_audit(report)
        written = " and ".join(str(file) for file in (csv, html) if file)
        say()
        say(f"Wrote {written}." if written else "--html FILE shows the items; --csv FILE lists every item.")
    if limit is not None:
        _fail_above(report, limit)


def _share(text: str) -> float:
    """The value of `--fail-above`, from 0 to 1."""
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise InputError(f'--fail-above is "{text}". Give a share from 0 to 1, such as 0.05, or else 5%.')
    return share


def _fail_above(report: "Audit", limit: float) -> None:
    """Exits with the status of a failed check if the estimated share of wrong labels is above the limit."""
    if report.estimated_noise is None:
        reason = report.caveat or "No item has a label."
        raise InputError(f"--fail-above cannot be checked, since no label was judged. {reason}")
    if report.estimated_noise > limit:
        warn(
            f"Failed: about {report.estimated_noise:.2%} of the labels are wrong, which is above {limit:.2%}."
        )
        raise Exit(_CHECK_FAILED)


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
    show_flag_counts(audit.summary)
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
        if varied := sum(group.varied for group in groups):
            say(f"Mirrored or cropped copies are in {counted(varied, 'group')}.")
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
    if defective := audit.defective:
        counts = ", ".join(f"{len(entries):,} {name}" for name, entries in audit.defects().items())
        say()
        say(f"Defects: {counted(len(defective), 'picture')} ({counts}).")
        say_table(("defect", "path"), [(", ".join(one.defects), one.path) for one in defective[:MAX_ROWS]])
    show_clashes(audit)
