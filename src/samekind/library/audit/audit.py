"""The audit that `Library.audit` returns: the findings, and writing them to a file."""

from typing import Any

from samekind.arguments import checked_methods
from samekind.library.audit.csv_report import audit_rows, is_unedited_audit
from samekind.library.audit.findings import Findings
from samekind.library.audit.json_report import audit_record, item_records
from samekind.library.data_frames import Backend, audit_columns, data_frame
from samekind.library.notebook import audit_summary, flagged_tile, grid_html
from samekind.library.outputs import write_table, writing
from samekind.library.sources import PathLike


@checked_methods()
class Audit(Findings):
    """Which labels are wrong and what they should be, with the library's other findings.

    >>> [(entry.path.name, entry.suggested_label) for entry in library.audit().flagged]
    [('misfiled.png', 'red')]
    """

    def __repr__(self) -> str:
        return f"<Audit: {audit_summary(len(self.entries), len(self.flagged), self.estimated_noise)}>"

    def _repr_html_(self) -> str:
        flagged = self.flagged
        summary = audit_summary(len(self.entries), len(flagged), self.estimated_noise)
        return grid_html(f"{summary}. {self.caveat or ''}", map(flagged_tile, flagged), len(flagged))

    def to_frame(self, backend: Backend = "pandas") -> Any:
        """The ids and the CSV's columns, as a frame of pandas, polars or pyarrow. `review` takes it back.

        >>> library.audit().to_frame().query("flagged").id.tolist()
        [8]
        """
        rows = audit_rows(self, self.entries, self._snapshot.generation.matched)
        return data_frame(audit_columns(self.entries, rows), backend)

    def to_csv(self, file: PathLike, *, sample: int | None = None, overwrite: bool = False) -> None:
        """Write a row for every item or, with `sample`, for a spot check of that size.

        >>> library.audit().to_csv("check.csv", sample=5)
        >>> len(Path("check.csv").read_text().splitlines())
        6
        """
        generation = self._snapshot.generation
        rows = audit_rows(self, self.entries if sample is None else self.sample(sample), generation.matched)
        write_table(file, rows, generation.source_paths, overwrite, is_unedited_audit)

    def to_dict(self, *, sample: int | None = None) -> dict[str, Any]:
        """The estimate and the findings as values that JSON can hold. `sample` adds a spot check's items.

        >>> record = library.audit().to_dict()
        >>> record["counts"]["flagged"], record["flagged"][0]["suggested_label"]
        (1, 'red')
        """
        spot_check = {} if sample is None else {"sample": item_records(self, self.sample(sample))}
        return audit_record(self) | spot_check

    def to_html(self, file: PathLike, *, overwrite: bool = False) -> None:
        """Write the audit as one page, which holds its own thumbnails and loads nothing else.

        >>> library.audit().to_html("audit.html")
        >>> "misfiled.png" in Path("audit.html").read_text()
        True
        """
        from samekind.library.audit.html_report import is_report, render_report  # jinja2 is slow to import

        page = render_report(self)
        with writing(file, self._snapshot.generation.source_paths, overwrite, is_report) as output:
            output.write(page.encode(errors="replace"))
