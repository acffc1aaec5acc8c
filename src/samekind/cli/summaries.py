"""The summaries that several commands print for a person to read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from samekind.cli.terminal import say, say_table
from samekind.phrases import counted, some_of

if TYPE_CHECKING:
    from samekind.collection import Skipped
    from samekind.library import Audit, Entry, Info, Summary

MAX_ROWS = 10


def show_fitted(summary: "Summary") -> None:
    """Prints what a fit or an update ends with: the noise estimate, and reviews that clash with a source."""
    show_flag_counts(summary)
    show_clashes(summary)


def show_flag_counts(summary: "Summary") -> None:
    """Prints the estimated share of wrong labels, how many labels are flagged, and the caveats."""
    if summary.estimated_noise is not None and summary.noise_range:
        share = f"About {summary.estimated_noise:.1%} of the {counted(summary.labels, 'label')} are wrong"
        say(f"{share}; {summary.flagged:,} flagged.")
        show_range(summary.noise_range)
        if summary.test_labels:
            labels = counted(summary.test_labels, "label")
            say(f"Of the test items' {labels}, {summary.test_flagged:,} flagged.")
    show_caveats(summary)


def show_estimate(info: "Info") -> None:
    """Prints the estimated share of wrong labels and its range, if the labels were judged."""
    if info.estimated_noise is not None and info.noise_range:
        say(f"Estimated share of wrong labels: {info.estimated_noise:.1%}")
        show_range(info.noise_range)


def show_clashes(audit: "Audit | Summary") -> None:
    """Prints the reviewed items whose label in the source has since changed to another one."""
    if clashes := audit.clashes:
        say()
        items = counted(len(clashes), "item")
        say(f"The source's label has changed and clashes with the review for {items}.")
        rows = [(entry.label or "(set aside)", entry.source_label or "", entry.path) for entry in clashes]
        say_table(("reviewed as", "source says", "path"), rows[: 5 * MAX_ROWS])
        say("The reviews stand. Review these items again to settle it; `audit --csv` marks them all.")


def show_range(noise_range: tuple[float, float]) -> None:
    """Prints the 90% range of the share of wrong labels, and suggests a spot check if it is wide."""
    from samekind.methods.calibration import WIDE_RANGE  # not at the top, so that `--help` starts quickly

    low, high = noise_range
    say(f"The share is probably between {low:.1%} and {high:.1%} (a 90% range).")
    if high - low > WIDE_RANGE:
        say("A spot check narrows that: `samekind audit LIBRARY --sample 50 --csv check.csv`.")


def show_caveats(judged: "Audit | Info | Summary") -> None:
    """Prints the classes that cannot be told apart, and any other caveat on the estimate."""
    if pairs := [f"{one} / {other}" for one, other in judged.indistinguishable]:
        listed = some_of(pairs, MAX_ROWS, separator="; ")
        say(f"These classes cannot be told apart, so labels are not judged between them: {listed}")
    if judged.caveat:
        say(judged.caveat)


def show_doubtful(entries: Sequence["Entry"]) -> None:
    rows = [(f"{one.p_wrong:.3f}", one.label, one.suggested_label, one.path) for one in entries[:MAX_ROWS]]
    say_table(("p_wrong", "filed as", "looks like", "path"), rows)


def show_skipped(skipped: Sequence["Skipped"], limit: int) -> None:
    if skipped:
        say(f"{counted(len(skipped), 'file')} skipped:")
    for one in skipped[:limit]:
        say(f"  {one.path}: {one.reason}")
    if len(skipped) > limit:
        say(f"  and {len(skipped) - limit:,} more, which `samekind info` lists after the fit")
