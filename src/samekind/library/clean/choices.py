"""Deciding which items a clean collection keeps, and under which labels.

The rules apply in this order: reviews, accepted suggestions, flags, leaks, and surplus duplicates.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from samekind.collection import name_key
from samekind.collection.split_names import is_held_out
from samekind.errors import InputError
from samekind.library.audit.findings import Findings
from samekind.library.audit.groups import Duplicates
from samekind.library.audit.leaks import cross_splits
from samekind.library.store.catalogue import Entry

Reason = Literal[
    "review",
    "suggestion",
    "set aside",
    "flagged",
    "leak",
    "duplicate",
    "unreadable",
    "labels conflict",
]
"""Why an item was relabelled or left out, or is listed although it was kept as it is."""

_TRAINING = 0
_VALIDATION = 1
_TEST = 2


@dataclass(frozen=True)
class Choice:
    """What becomes of one item."""

    entry: Entry
    label: str | None
    is_kept: bool = True
    reason: Reason | None = None
    """It is None for an item that is kept as its source has it, with nothing to tell."""
    detail: str = ""

    @property
    def is_relabelled(self) -> bool:
        return name_key(self.label or "") != name_key(self.entry.source_label or "")

    def left_out(self, reason: Reason, detail: str) -> "Choice":
        return replace(self, is_kept=False, reason=reason, detail=detail)

    def noted(self, reason: Reason, detail: str) -> "Choice":
        """The same choice with one more remark. An earlier reason stays."""
        details = "; ".join(filter(None, (self.detail, detail)))
        return replace(self, reason=self.reason or reason, detail=details)


def choose(findings: Findings, accept: float | None) -> list[Choice]:
    """The choice for every item, in the order of their ids. `accept` is the least confidence to act on."""
    if accept is not None:
        _check_accept(accept, findings)
    groups = [_distinct_pictures(group) for group in findings.duplicates()]
    conflicting = {entry.id for sets in groups if len(sets) > 1 for copies in sets for entry in copies}
    choices = {}
    for entry in sorted(findings.entries, key=lambda entry: entry.id):
        choice = _by_label(entry, findings.confidence.get(entry.id, 0), accept, entry.id in conflicting)
        if choice.is_kept and entry.listed_across_splits:
            choice = choice.noted("leak", f"listed in several splits, and kept only in {entry.split}")
        choices[entry.id] = choice
    for sets in groups:
        for copies in sets:
            for choice in _without_surplus(_without_leaks([choices[entry.id] for entry in copies])):
                choices[choice.entry.id] = choice
        for entry, other in _conflicts(sets):
            if choices[entry.id].is_kept:
                detail = f"a mirrored or cropped copy, {other.path}, is labelled {other.label}"
                choices[entry.id] = choices[entry.id].noted("labels conflict", detail)
    return list(choices.values())


def _check_accept(accept: float, findings: Findings) -> None:
    if not 0 <= accept <= 1:
        raise InputError(f"--accept is {accept}. It must be a confidence from 0 to 1, such as 0.9.")
    has_suggestions = any(entry.id in findings.confidence for entry in findings.unlabelled)
    if findings.estimated_noise is None and not has_suggestions:
        raise InputError(f"There are no verdicts to accept, so leave --accept out. {findings.caveat}")


def _by_label(entry: Entry, confidence: float, accept: float | None, keeps_flagged: bool) -> Choice:
    """The choice that follows from the item's own review and verdict."""
    choice = Choice(entry, entry.label)
    if entry.set_aside:
        return choice.left_out("set aside", "set aside by a review")
    if entry.reviewed:
        return choice.noted("review", "corrected by a review") if choice.is_relabelled else choice
    if accept is None or entry.suggested_label is None or not (entry.flagged or entry.label is None):
        return choice
    looks = f"looks like {entry.suggested_label}, with a confidence of {confidence:.3f}"
    if entry.no_class:
        looks = "looks like none of the classes"
    elif confidence >= accept:
        return Choice(entry, entry.suggested_label).noted("suggestion", looks)
    return choice.left_out("flagged", looks) if entry.flagged and not keeps_flagged else choice


def _distinct_pictures(group: Duplicates) -> list[list[Entry]]:
    """The group in sets of which one member is enough.

    A mirrored or cropped copy under another label may be another thing, as a left turn is beside a right one.
    So it is in a set with only the copies that share its label.
    """
    if not (group.varied and group.conflict):
        return [group.entries]
    plain = [entry for entry in group.entries if entry.variation is None]
    plain_labels = {entry.label for entry in plain} - {None}
    by_label = defaultdict(list)
    for entry in group.entries:
        if entry.variation and {entry.label} == plain_labels:
            plain.append(entry)
        elif entry.variation:
            by_label[entry.label].append(entry)
    return [copies for copies in (plain, *by_label.values()) if copies]


def _conflicts(sets: Sequence[Sequence[Entry]]) -> Iterable[tuple[Entry, Entry]]:
    """Yield each entry of these sets with an entry of another set, if there are several."""
    if len(sets) > 1:
        for number, copies in enumerate(sets):
            other = sets[1 if number == 0 else 0][0]
            yield from ((entry, other) for entry in copies)


def _without_leaks(copies: Sequence[Choice]) -> list[Choice]:
    """Leave out the copies that a model would see before it is scored on another of them."""
    last = max((choice.entry for choice in copies), key=_stage)
    detail = f"a copy is in {last.split}: {last.path}"
    return [
        choice.left_out("leak", detail) if choice.is_kept and _stage(choice.entry) < _stage(last) else choice
        for choice in copies
    ]


def _without_surplus(copies: Sequence[Choice]) -> list[Choice]:
    """Leave out all kept copies but the best in each test split. A review's label is never lost."""
    best: dict[str | None, Choice] = {}
    reviewed: set[tuple[str | None, str | None]] = set()
    choices = [choice for choice in copies if not choice.is_kept]
    for choice in _best_first([choice for choice in copies if choice.is_kept]):
        entry = choice.entry
        split = entry.split if _stage(entry) == _TEST else None
        kept = best.setdefault(split, choice)
        if kept is choice:
            choices.append(choice)
        elif entry.reviewed and (split, choice.label) not in reviewed:
            detail = f"its copy {kept.entry.path} was reviewed as {kept.label}"
            choices.append(choice.noted("labels conflict", detail))
        else:
            under = f", as {kept.label}" if kept.label != choice.label else ""
            choices.append(choice.left_out("duplicate", f"a copy is kept{under}: {kept.entry.path}"))
        if entry.reviewed:
            reviewed.add((split, choice.label))
    return choices


def _best_first(copies: Sequence[Choice]) -> list[Choice]:
    """The copies with reviewed ones first, then by how sure their label is, and then the originals."""
    doubts: dict[str | None, float] = defaultdict(lambda: 1.0)
    for choice in copies:
        if choice.entry.label is not None and choice.label == choice.entry.label:
            doubts[choice.label] = min(doubts[choice.label], choice.entry.p_wrong)

    def rank(choice: Choice) -> tuple[object, ...]:
        entry = choice.entry
        by_label = (not entry.reviewed, choice.label is None, doubts[choice.label], choice.is_relabelled)
        return (*by_label, entry.variation is not None, len(entry.defects), -_bytes(entry), entry.id)

    return sorted(copies, key=rank)


def _bytes(entry: Entry) -> int:
    """The size of the item's file. Of two copies, the larger has usually lost less."""
    try:
        return entry.path.stat().st_size
    except OSError:
        return 0


def _stage(entry: Entry) -> int:
    """Whether the item's split is for training, validation or testing, in that order."""
    if is_held_out(entry.split):
        return _TEST
    return _VALIDATION if cross_splits([entry.split, None]) else _TRAINING
