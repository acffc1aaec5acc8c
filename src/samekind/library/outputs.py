"""Writing a result where the person asked, but never over their own work."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from samekind.collection import LIBRARY_MARKER, has_values, protect_cell
from samekind.collection.header import HeaderFinder
from samekind.collection.manifests import read_rows
from samekind.collection.tables import TABLE_SUFFIXES
from samekind.errors import InputError
from samekind.formats import kind_of
from samekind.library.reviews import REVIEWS
from samekind.library.row_keys import AUDIT_COLUMNS, mark
from samekind.library.sources import PathLike


@contextmanager
def writing(file: PathLike, sources: Sequence[Path], overwrite: bool = False) -> Iterator[BinaryIO]:
    """`overwrite` gives up a table that may hold someone's edits, but no source, item or library."""
    path = Path(file).expanduser()
    try:
        if path.is_file() and (reason := _why_kept(path.resolve(), sources)):
            raise InputError(f"{path} {reason}, and is not overwritten. Name another file.")
        if path.is_file() and not overwrite and (reason := _typing_in(path)):
            raise InputError(
                f"{path} {reason}, and is not overwritten. Name another file, or pass --overwrite."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as output:
            yield output
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Name another file.") from error


def _why_kept(path: Path, sources: Sequence[Path]) -> str | None:
    if any(source.exists() and path.samefile(source) for source in sources):
        return "is one of the sources"
    if kind_of(path):
        return "is a picture or a 3D file"
    is_stored = path.parent.parent.name == "generations" and (path.parents[2] / LIBRARY_MARKER).exists()
    if is_stored or path.name in (LIBRARY_MARKER, REVIEWS):
        return "is part of a library"
    return None


def _typing_in(path: Path) -> str | None:
    """Of tables, only an audit that is as samekind wrote it can be made again."""
    if path.suffix.lower() not in TABLE_SUFFIXES or not path.stat().st_size:
        return None
    if has_values(path, "decision"):
        return "holds decisions that someone has filled in"
    if not has_values(path, "p_wrong"):
        return "is a table that may be someone's work"
    header, rows = read_rows(path, kind_of, HeaderFinder({}), notes=[])
    if tuple(header.titles) != AUDIT_COLUMNS:
        return "has had its columns edited"
    for row in (dict(zip(header.titles, cells, strict=False)) for _, cells in rows):
        if not row["key"].endswith(f"-{mark(row['given_label'])}-{mark(row['suggested_label'])}"):
            return "holds labels that have been edited"
    return None


def write_table(
    file: PathLike, rows: Iterable[Sequence[object]], sources: Sequence[Path], overwrite: bool
) -> None:
    if Path(file).suffix.lower().startswith(".xls"):
        raise InputError(
            f"{file} would be a CSV under a workbook's name. End it in .csv, which Excel opens too."
        )
    content = table_bytes(rows)
    with writing(file, sources, overwrite) as output:
        output.write(content)


def table_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """As CSV, with every text protected from being run as a formula."""
    table = io.StringIO()
    csv.writer(table).writerows(
        ["" if cell is None else protect_cell(str(cell)) for cell in row] for row in rows
    )
    text = table.getvalue()
    # Excel misreads UTF-8 that has no byte order mark; plain ASCII is spared one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="surrogateescape")
