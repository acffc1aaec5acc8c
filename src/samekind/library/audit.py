"""Which labels are wrong, and what they should be."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from samekind.library.catalogue import Entry
from samekind.library.outputs import write_table, writing
from samekind.library.row_keys import AUDIT_COLUMNS, RowKey
from samekind.library.sources import PathLike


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


@dataclass(frozen=True)
class Audit:
    library: Path
    entries: list[Entry]
    """Every item, most doubtful first."""
    estimated_noise: float | None
    """The expected share of wrong labels, from 0 to 1; None if they could not be judged."""
    caveat: str | None
    """What a person should know before relying on the verdicts."""
    _sources: Sequence[Path]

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

    def to_csv(self, file: PathLike, *, overwrite: bool = False) -> None:
        groups = {entry.id: group for group in self.duplicates() for entry in group.entries}

        def row(entry: Entry) -> list[object]:
            group = groups.get(entry.id)
            verdict = [entry.label, entry.suggested_label, f"{entry.p_wrong:.9g}", str(entry.flagged).lower()]
            found = ["; ".join(_findings(entry, group)), group and entry.duplicate_group]
            key = RowKey.of(entry, str(entry.path), entry.label, entry.suggested_label)
            return [entry.path, entry.domain, *verdict, *found, entry.object, key, None]

        write_table(file, [AUDIT_COLUMNS, *map(row, self.entries)], self._sources, overwrite)

    def to_html(self, file: PathLike) -> None:
        """One page that holds its own thumbnails and loads nothing else."""
        from samekind.library.report import render_report

        page = render_report(self)
        with writing(file, self._sources) as output:
            output.write(page.encode(errors="replace"))


def _findings(entry: Entry, group: Duplicates | None) -> list[str]:
    findings = {
        "exact duplicate": group and entry.digest in group.copied,
        "near duplicate": group and entry.digest not in group.copied,
        "labels conflict": group and group.conflict,
        "no class": entry.no_class,
        "set aside" if entry.set_aside else "reviewed": entry.reviewed,
        f"source now says {entry.source_label or 'nothing'}": entry.clashes,
    }
    return [finding for finding, holds in findings.items() if holds]
