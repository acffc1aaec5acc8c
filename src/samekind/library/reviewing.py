"""Recording decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samekind.library.catalogue import Entry
from samekind.library.reviews import Review, Reviews
from samekind.library.sheet_rows import Decision


@dataclass(frozen=True)
class Reviewed:
    """How many decisions of each sort were taken."""

    corrected: int
    confirmed: int
    set_aside: int
    cleared: int
    unchanged: int
    """Those that were in force already."""
    batch: int | None
    """For `undo_review`. None if nothing was new."""


def record_decisions(library: Path, decisions: Sequence[tuple[Entry, Decision]]) -> Reviewed:
    """As one batch. Deciding again on a clash settles it, even if the decision is the same."""
    new = [
        (entry, Review(action, label, entry.source_label))
        for entry, (action, label) in decisions
        if (
            entry.reviewed
            if action == "clear"
            else not entry.reviewed or entry.clashes or entry.label != label
        )
    ]
    batch = Reviews(library).add(new) if new else None
    actions = [review.action for _, review in new]
    confirmed = sum(review.action == "label" and review.label == entry.label for entry, review in new)
    return Reviewed(
        corrected=actions.count("label") - confirmed,
        confirmed=confirmed,
        set_aside=actions.count("aside"),
        cleared=actions.count("clear"),
        unchanged=len(decisions) - len(new),
        batch=batch,
    )
