"""The parts in turn, and their table."""

import json
import platform
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from samekind.bench.datasets import load
from samekind.bench.speed import auditing, encoding, scaling
from samekind.bench.speed.measuring import Row, Setting
from samekind.encoders import PRESETS
from samekind.encoders.workers import cores
from samekind.errors import InputError
from samekind.library.outputs import opens_with, writing
from samekind.library.sources import PathLike, Sources, source_paths
from samekind.progress import SILENT, Progress

_ON_PICTURES = {"encoding": encoding.encoding, "precision": encoding.precision, "cluster": encoding.cluster}
PARTS: dict[str, Callable[[Setting], Iterator[Row]]] = _ON_PICTURES | {
    "audit": auditing.audit,
    "tail": auditing.tail,
    "scale": scaling.scale,
    "evaluation": scaling.evaluation,
    "start": scaling.start,
}
_FEWEST_ITEMS = 200


def run_speed(
    output: PathLike,
    data: str | None = None,
    sources: Sources = (),
    *,
    parts: Sequence[str] = (),
    encoder: str | None = None,
    most_items: int = 1_000_000,
    progress: Progress = SILENT,
) -> Iterator[str]:
    """The lines of a Markdown table, as they are measured. Without data, no part needs pictures."""
    parts = parts or [part for part in PARTS if data or part not in _ON_PICTURES]
    if unknown := set(parts) - PARTS.keys():
        raise InputError(f'There is no part "{min(unknown)}". Choose among: {", ".join(PARTS)}.')
    if most_items < _FEWEST_ITEMS:
        raise InputError(f"--most-items is {most_items}. It must be at least {_FEWEST_ITEMS}.")
    folder = Path(output).expanduser().resolve()
    items = load(data, source_paths(sources), folder / "data", None, 0, progress) if data else []
    pictures = [item for item in items if item.kind == "image"]
    if not pictures and (needy := _ON_PICTURES.keys() & parts):
        raise InputError(f"The part {min(needy)} needs pictures: samekind bench speed DATA SOURCE...")
    lines = [f"On {cores()} cores ({platform.machine()}).", "", _line(Row("work", "samekind", "peer", ""))]
    yield from (lines := [*lines, _line(Row(*["---"] * 4))])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for part in parts:
            rows = []
            with TemporaryDirectory(dir=folder) as scratch:
                encoders = [encoder] if encoder else list(PRESETS)
                for row in PARTS[part](Setting(pictures, encoders, most_items, Path(scratch), progress)):
                    rows.append(row._asdict())
                    lines.append(_line(row))
                    yield lines[-1]
            with writing(folder / f"speed-{part}.json", [], None, _is_figures) as file:
                file.write(json.dumps(rows, indent=1).encode())
        with writing(folder / "speed.md", [], None, _is_table) as file:
            file.write(("\n".join(lines) + "\n").encode())
    except OSError as error:
        raise InputError(
            f"The bench cannot go on ({error}). A million items need 15 GB in {folder}."
        ) from error


def _is_figures(file: Path) -> bool:
    return file.stat().st_size == len("[]") or opens_with(file, *(f'"{f}": '.encode() for f in Row._fields))


def _is_table(file: Path) -> bool:
    with file.open("rb") as text:
        return bool(re.fullmatch(rb"On \d+ cores \(.*\)\.\s*", text.readline(200)))


def _line(row: Row) -> str:
    return f"| {' | '.join(row)} |"
