"""Which labels are wrong, and what they should be."""

import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from samekind.collection.cells import unprotect_cell
from samekind.errors import InputError
from samekind.library.catalogue import Entry
from samekind.library.leaks import cross_splits
from samekind.library.outputs import opens_with, write_table, writing
from samekind.library.row_keys import AUDIT_COLUMNS, SET_ASIDE, RowKey, mark
from samekind.library.snapshot import Snapshot
from samekind.library.sources import PathLike

_COLUMNS_OF_FORMAT_1 = tuple(name for name in AUDIT_COLUMNS if name not in ("split", "confidence"))


@dataclass(frozen=True)
class Confusion:
    """The flagged items that are filed as one class and look like another, most doubtful first."""

    given_label: str
    suggested_label: str
    entries: list[Entry]


@dataclass(frozen=True)
class Duplicates:
    """One picture or shape, saved more than once."""

    entries: list[Entry]

    @cached_property
    def copied(self) -> set[str]:
        """The digests that occur more than once."""
        return {digest for digest, count in Counter(e.digest for e in self.entries).items() if count > 1}

    @cached_property
    def exact(self) -> bool:
        """All have the same bytes."""
        return len({entry.digest for entry in self.entries}) == 1

    @cached_property
    def conflict(self) -> bool:
        return len({entry.label for entry in self.entries} - {None}) > 1

    @cached_property
    def leak(self) -> bool:
        """They lie in several splits."""
        return cross_splits(entry.split for entry in self.entries)


@dataclass(frozen=True)
class Audit:
    library: Path
    entries: list[Entry]
    """Every item, most doubtful first. Test items are among them."""
    confidence: dict[int, float]
    """By id: the probability of `suggested_label`. An item whose label was not judged has none."""
    estimated_noise: float | None
    """The expected share of wrong labels, from 0 to 1, without the test items'. None if unjudged."""
    noise_range: tuple[float, float] | None
    """A 90% range for that share. Spot checks narrow it."""
    indistinguishable: list[tuple[str, str]]
    """Pairs of classes that cannot be told apart, so that labels are not judged between them."""
    caveat: str | None
    """What a person should know before relying on the verdicts."""
    _sources: Sequence[Path]
    _to_check: Sequence[Entry]
    """The labels that are still in question, in the order in which spot checks ask about them."""
    _last_decision: Callable[[int], int] = field(compare=False, repr=False)

    @classmethod
    def of(cls, library: Path, now: Snapshot, sources: Sequence[Path]) -> "Audit":
        ledger, fit, entries = now.ledger, now.generation.record.fit, now.ledger.entries()
        by_doubt, by_lot = ledger.fitted.by_doubt, ledger.fitted.by_lot
        # Verdicts that recalibration rounds to one value keep the order in which they are browsed.
        by_doubt = by_doubt[np.argsort(-ledger.p_wrong[by_doubt], kind="stable")]
        known = ~np.isnan(ledger.confidence)
        ids, confidence = ledger.fitted.ids[known].tolist(), ledger.confidence[known].tolist()
        return cls(
            library=library,
            entries=[entries[position] for position in by_doubt],
            confidence=dict(zip(ids, confidence, strict=True)),
            estimated_noise=ledger.estimated_noise,
            noise_range=ledger.noise_range,
            indistinguishable=fit.indistinguishable,
            caveat=fit.caveat,
            _sources=sources,
            _to_check=[entries[position] for position in by_lot[ledger.in_question[by_lot]]],
            _last_decision=now.generation.matched.last_decision,
        )

    @property
    def flagged(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.flagged]

    @property
    def unlabelled(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.label is None and not entry.set_aside]

    @property
    def no_class(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.no_class]

    @property
    def reviewed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.reviewed]

    @property
    def clashes(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.clashes]

    @property
    def leaks(self) -> list[Entry]:
        """The items that have a copy in another split, or are listed in several. Copies come together."""
        copies = [entry for group in self.duplicates() if group.leak for entry in group.entries]
        listed = [entry for entry in self.entries if entry.listed_across_splits and not entry.set_aside]
        return list({entry.id: entry for entry in (*copies, *listed)}.values())

    def confusions(self) -> list[Confusion]:
        """Largest first."""
        groups = defaultdict(list)
        for entry in self.flagged:
            groups[str(entry.label), str(entry.suggested_label)].append(entry)
        return [Confusion(*pair, group) for pair, group in sorted(groups.items(), key=lambda g: -len(g[1]))]

    def duplicates(self) -> list[Duplicates]:
        """Those whose labels conflict come first. Items that were set aside are left out."""
        groups = defaultdict(list)
        for entry in self.entries:
            if entry.duplicate_group is not None and not entry.set_aside:
                groups[entry.duplicate_group].append(entry)
        found = [
            Duplicates(sorted(group, key=lambda e: e.path))
            for _, group in sorted(groups.items())
            if len(group) > 1
        ]
        return sorted(found, key=lambda group: not group.conflict)

    def sample(self, count: int) -> list[Entry]:
        """A spot check: the next `count` labels for a person to judge, or as many as are left.

        The order is fixed, so the sample stays the same until its items are reviewed, and then goes on.
        """
        if count < 1:
            raise InputError(f"The sample's size is {count}. It must be at least 1.")
        if all(entry.label is None for entry in self.entries):
            raise InputError("No item has a label, so there is nothing to spot-check.")
        if self.estimated_noise is None:
            raise InputError(f"There are no verdicts for a spot check to correct. {self.caveat}")
        if not self._to_check:
            raise InputError("Every judged label has been reviewed, so there is nothing left to spot-check.")
        return list(self._to_check[:count])

    def to_csv(self, file: PathLike, *, sample: int | None = None, overwrite: bool = False) -> None:
        """Write every item or, with `sample`, the spot check of that size."""
        entries = self.entries if sample is None else self.sample(sample)
        groups = {entry.id: group for group in self.duplicates() for entry in group.entries}
        leaks = {entry.id for entry in self.leaks}

        def row(entry: Entry) -> list[object]:
            group = groups.get(entry.id)
            verdict = [entry.label, entry.suggested_label, f"{entry.p_wrong:.9g}", str(entry.flagged).lower()]
            found = ["; ".join(_findings(entry, group, entry.id in leaks)), group and entry.duplicate_group]
            confidence = f"{self.confidence[entry.id]:.9g}" if entry.id in self.confidence else None
            last = self._last_decision(entry.id)
            key = RowKey.of(entry, str(entry.path), entry.label, entry.suggested_label, last)
            return [
                entry.path,
                entry.domain,
                *verdict,
                *found,
                entry.object,
                entry.split,
                confidence,
                key,
                None,
            ]

        write_table(file, [AUDIT_COLUMNS, *map(row, entries)], self._sources, overwrite, _is_unedited_audit)

    def to_html(self, file: PathLike, *, overwrite: bool = False) -> None:
        """One page that holds its own thumbnails and loads nothing else."""
        from samekind.library.report import render_report

        page = render_report(self)
        with writing(file, self._sources, overwrite, _is_report) as output:
            output.write(page.encode(errors="replace"))


def _is_report(file: Path) -> bool:
    return opens_with(file, b"<title>Label audit of ", b"default-src 'none'; img-src data:")


def _is_unedited_audit(file: Path) -> bool:
    with file.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as text:
        try:
            header = tuple(text.readline(1000).strip().split(","))
            if header not in (AUDIT_COLUMNS, _COLUMNS_OF_FORMAT_1):
                return False
            return all(_is_unedited_row(header, cells) for cells in csv.reader(text))
        except (csv.Error, ValueError, InputError):
            return False


def _is_unedited_row(header: Sequence[str], cells: Sequence[str]) -> bool:
    row = dict(zip(header, map(unprotect_cell, cells), strict=True))
    if (key := RowKey.read(row["key"])) is None or row["decision"]:
        return False
    key = key.in_present_marks(row["given_label"], row["suggested_label"])
    return (key.label, key.other) == (mark(row["given_label"]), mark(row["suggested_label"]))


def _findings(entry: Entry, group: Duplicates | None, is_leak: bool) -> list[str]:
    findings = {
        "exact duplicate": group and entry.digest in group.copied,
        "near duplicate": group and entry.digest not in group.copied,
        "labels conflict": group and group.conflict,
        "leak": is_leak,
        "no class": entry.no_class,
        SET_ASIDE if entry.set_aside else "reviewed": entry.reviewed,
        f"source now says {entry.source_label or 'nothing'}": entry.clashes,
    }
    return [finding for finding, holds in findings.items() if holds]
