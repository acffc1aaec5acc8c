"""The methods of `Library` that write the reviewed collection out."""

import os
from pathlib import Path
from typing import BinaryIO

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
            write_table(file, rows, snapshot.generation.source_paths, overwrite)
        else:
            file.write(table_bytes(exported_rows(snapshot, None)))
