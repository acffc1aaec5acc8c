"""The rule by which a new decision is accepted, whether it comes from a sheet, the page or a program."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from samekind.collection import name_key
from samekind.errors import InputError
from samekind.library.store.catalogue import Entry
from samekind.library.store.reviews.database import Decision, Origin, Review, SheetDecision
from samekind.library.store.reviews.writes import NewReview, add_reviews
from samekind.library.store.snapshot import Snapshot
from samekind.phrases import counted, some_of
from samekind.progress import Progress


class Stale(InputError):
    """An item is no longer as the person saw it, so nothing was recorded.

    >>> seen = {8: library.item(8)}
    >>> _ = library.decide({8: "red"})
    >>> library.decide({8: "blue"}, seen=seen)  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    Stale: Someone else has decided otherwise on misfiled.png meanwhile. Look again.
    """


class Seen(NamedTuple):
    """The state of an item when a person looked at it. An `Entry` can be given in its place.

    >>> seen = Seen(digest=None, reviewed=False, label="blue")
    >>> library.decide({8: "red"}, seen={8: seen}).corrected
    1
    """

    digest: str | None
    reviewed: bool
    label: str | None


class Proposal(NamedTuple):
    """A decision on an item that has yet to be checked against the item's present review."""

    entry: Entry
    decision: Decision
    saw_current: bool = True
    """Whether the person saw the decision that is in force, if there is one."""
    origin: Origin | None = None

    @classmethod
    def after(
        cls, seen: Seen | Entry | None, entry: Entry, decision: Decision, origin: Origin | None = None
    ) -> "Proposal":
        """The proposal of a person who saw the item as `seen`. If that is None, they saw it as it is now."""
        if seen is None:
            return cls(entry, decision, True, origin)
        if seen.digest not in (None, entry.digest):
            raise Stale(f"{entry.path.name} has changed since it was shown. Look again.")
        return cls(entry, decision, seen.reviewed and seen.label == entry.label, origin)


@dataclass(frozen=True)
class Reviewed:
    """The number of decisions of each sort that were taken.

    >>> reviewed = library.decide({1: "blue", 8: "red"})
    >>> reviewed.confirmed, reviewed.corrected
    (1, 1)
    """

    corrected: int
    confirmed: int
    set_aside: int
    cleared: int
    unchanged: int
    """The number of decisions that were in force already."""
    batch: int | None
    """The number to pass to `Library.undo_review`. None if nothing was recorded."""
    stale: list[int]
    """The ids of the items whose rows were passed over, because they were decided or changed since."""


def record_decisions(snapshot: Snapshot, proposals: Sequence[Proposal], progress: Progress) -> Reviewed:
    """Record the proposals as one batch. The caller must hold the store's lock.

    A decision never replaces one that its maker did not see. One that agrees with another's is recorded
    beside it, so that either may be undone and leave the other.
    """
    store, matched = snapshot.review_store, snapshot.generation.matched
    taken = store.sheet_decisions(matched.log) if any(proposal.origin for proposal in proposals) else {}
    new, stale, revised = [], [], []
    counts = Counter[str]()
    for proposal in proposals:
        entry, origin = proposal.entry, proposal.origin
        action, label = proposal.decision
        is_repeated = _is_repeated(proposal, taken)
        earlier = _from_the_same_row(proposal, taken, matched.last_decision(entry.id))
        agrees = not entry.reviewed if action == "clear" else entry.reviewed and entry.label == label
        if agrees and not entry.clashes:  # deciding again settles a clash
            counts["unchanged"] += 1
            if is_repeated or action == "clear" or (proposal.saw_current and origin is None):
                continue
        elif not agrees and (is_repeated or (entry.reviewed and not proposal.saw_current and not earlier)):
            if origin is None:
                raise Stale(f"Someone else has decided otherwise on {entry.path.name} meanwhile. Look again.")
            stale.append(entry)
            continue
        else:
            counts["confirmed" if action == "label" and label == entry.label else action] += 1
            if not proposal.saw_current and earlier and origin and earlier.sheet != origin.sheet:
                revised.append(entry)
        new.append(NewReview(entry.id, entry.digest, Review(action, label, entry.source_label), origin))
    batch = add_reviews(store, matched, new) if new else None
    if stale:
        progress.note(
            f"Passed over {counted(len(stale), 'row')}. Decided or changed meanwhile, and left as now: "
            f"{_listed(stale)}. To change that, decide in a new audit or on the page."
        )
    if revised:
        progress.note(f"Replaced what another copy of this table had decided on: {_listed(revised)}.")
    return Reviewed(
        corrected=counts["label"],
        confirmed=counts["confirmed"],
        set_aside=counts["aside"],
        cleared=counts["clear"],
        unchanged=counts["unchanged"],
        batch=batch,
        stale=[entry.id for entry in stale],
    )


def _is_repeated(proposal: Proposal, taken: Mapping[str, Sequence[SheetDecision]]) -> bool:
    """Whether the row has been taken before, and says what it said then."""
    if proposal.origin is None:
        return False
    sheet, subject = proposal.origin
    history = taken.get(subject, [])
    if from_this_sheet := [one for one in history if one.sheet == sheet]:
        history = from_this_sheet[-1:]
    elif subject == str(proposal.entry.path):
        return False  # without a key, another table is no copy of the earlier one
    return any(_is_same(one.decision, proposal.decision) for one in history)


def _from_the_same_row(
    proposal: Proposal, taken: Mapping[str, Sequence[SheetDecision]], number: int
) -> SheetDecision | None:
    """The decision with this number, if it came from the proposal's own row, which may then replace it."""
    history = taken.get(proposal.origin.subject, []) if proposal.origin else []
    return next((one for one in history if one.number == number), None)


def _is_same(one: Decision, other: Decision) -> bool:
    return one[0] == other[0] and name_key(one[1] or "") == name_key(other[1] or "")


def _listed(entries: Sequence[Entry]) -> str:
    return some_of([f"{entry.path} ({entry.label or 'no label'})" for entry in entries])
