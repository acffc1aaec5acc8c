"""The methods of `Library` that write the reviewed collection out."""

import os
from pathlib import Path
from typing import BinaryIO

from samekind.library.audit.findings import Findings
from samekind.library.clean.export import Exported, export_folder
from samekind.library.facade.opened import OpenLibrary
from samekind.library.outputs import table_bytes, write_table
from samekind.library.review.export import exported_rows
from samekind.library.sources import PathLike


class ExportMethods(OpenLibrary):
    """Exporting."""

    def export(self, file: PathLike | BinaryIO, *, overwrite: bool = False) -> None:
        """Write the sources as one CSV manifest, with their columns and the reviewed labels.

        A stream may end up anywhere, so it gets absolute paths.

        >>> _ = library.decide({8: "red"})
        >>> library.export("clean.csv")
        >>> "misfiled.png,red" in Path("clean.csv").read_text()
        True
        """
        snapshot = self._reopen()
        if isinstance(file, str | os.PathLike):
            rows = exported_rows(snapshot, Path(file).expanduser().parent)
            label_files = [Path(source.path) for source in snapshot.generation.label_files]
            write_table(file, rows, [*snapshot.generation.source_paths, *label_files], overwrite)
        else:
            file.write(table_bytes(exported_rows(snapshot, None)))

    def export_folder(self, folder: PathLike, *, accept: float | None = None, link: bool = False) -> Exported:
        """Write the clean collection into a new folder, as `[split/][domain/]class/file`.

        Reviews are applied. Items set aside, surplus duplicates and the training side of leaks are left out.
        `accept` also applies the suggestions of that confidence, and leaves out the other flagged items.
        `link` writes symbolic links in place of copies.

        >>> library.export_folder("clean", accept=0.9).items
        13
        >>> Path("clean/red/misfiled.png").exists()
        True
        """
        snapshot = self._reopen()
        findings = Findings.of(self.path, snapshot)
        target = Path(folder).expanduser()
        return export_folder(findings, snapshot.generation, target, accept, link, self._progress)
