"""Which labels are wrong, and what they should be."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from samekind.collection import protect_cell
from samekind.library.catalogue import Entry
from samekind.library.outputs import writing
from samekind.library.sources import PathLike

COLUMNS = ("path", "domain", "given_label", "suggested_label", "p_wrong", "flagged", "decision")


@dataclass(frozen=True)
class Confusion:
    """The flagged items that are filed as one class and look like another, most doubtful first."""

    given_label: str
    suggested_label: str
    entries: list[Entry]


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
        return [entry for entry in self.entries if entry.label is None]

    def confusions(self) -> list[Confusion]:
        """Largest first."""
        groups = defaultdict(list)
        for entry in self.flagged:
            groups[str(entry.label), str(entry.suggested_label)].append(entry)
        return [Confusion(*pair, group) for pair, group in sorted(groups.items(), key=lambda g: -len(g[1]))]

    def to_csv(self, file: PathLike) -> None:
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerow(COLUMNS)
        for entry in self.entries:
            names = (protect_cell(name or "") for name in (entry.domain, entry.label, entry.suggested_label))
            writer.writerow([entry.path, *names, f"{entry.p_wrong:.9g}", str(entry.flagged).lower(), ""])
        text = table.getvalue()
        with writing(file, self._sources) as output:
            # Excel misreads UTF-8 that has no byte order mark; plain ASCII is spared one.
            output.write(text.encode("ascii" if text.isascii() else "utf-8-sig", errors="surrogateescape"))

    def to_html(self, file: PathLike) -> None:
        """One page that holds its own thumbnails and loads nothing else."""
        from samekind.library.report import render_report

        page = render_report(self)
        with writing(file, self._sources) as output:
            output.write(page.encode(errors="replace"))
