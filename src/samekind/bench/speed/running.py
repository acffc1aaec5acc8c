"""Run the parts of the speed benchmark in turn, and write their table."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from samekind.bench.datasets import load
from samekind.bench.report import cpu_name, markdown_row
from samekind.bench.speed import auditing, encoding, growth, scaling, searching, updating
from samekind.bench.speed.measuring import Row, Setting
from samekind.encoders import PRESETS
from samekind.encoders.train_extra import require_train_extra
from samekind.encoders.workers import cores
from samekind.errors import InputError
from samekind.library.outputs import opens_with, writing
from samekind.library.sources import PathLike, Sources, source_paths
from samekind.progress import SILENT, Progress


def _feeding(setting: Setting) -> Iterator[Row]:
    from samekind.bench.speed.feeding import feeding  # torch would add to the other parts' peak memory

    return feeding(setting)


_ON_PICTURES = {
    "encoding": encoding.encoding,
    "shapes": encoding.shapes,
    "precision": encoding.precision,
    "cluster": encoding.cluster,
    "feeding": _feeding,
}
PARTS: dict[str, Callable[[Setting], Iterator[Row]]] = _ON_PICTURES | {
    "audit": auditing.audit,
    "tail": auditing.tail,
    "scale": scaling.scale,
    "search": searching.search,
    "update": updating.update,
    "evaluation": scaling.evaluation,
    "start": scaling.start,
    "growth": growth.growth,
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
    """Yield the lines of a Markdown table as they are measured, and save the table in `output`.

    The arguments are those of `samekind bench speed`. Without data, no part that needs pictures is run.

    >>> with TemporaryDirectory() as folder:
    ...     lines = list(run_speed(folder, parts=["evaluation"], most_items=200))
    >>> lines[-1].split(" | ")[0]
    '| mAP@All of 40 queries by 200 items'
    """
    parts = parts or [part for part in PARTS if data or part not in _ON_PICTURES]
    if unknown := set(parts) - PARTS.keys():
        raise InputError(f'There is no part "{min(unknown)}". Choose among: {", ".join(PARTS)}.')
    if most_items < _FEWEST_ITEMS:
        raise InputError(f"--most-items is {most_items}. It must be at least {_FEWEST_ITEMS}.")
    require_train_extra("The speed benchmark")
    folder = Path(output).expanduser().resolve()
    items = load(data, source_paths(sources), folder / "data", None, 0, progress) if data else []
    needy = _ON_PICTURES.keys() & parts
    if needy and not any(item.kind == "image" for item in items):
        raise InputError(f"The part {min(needy)} needs pictures: samekind bench speed DATA SOURCE...")
    encoders = [encoder] if encoder else list(PRESETS)
    header = [markdown_row(["work", "samekind", "peer", ""]), markdown_row(["---"] * 4)]
    lines = [f"On {cores()} cores ({cpu_name()}).", "", *header]
    yield from lines
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for part in parts:
            rows = []
            with TemporaryDirectory(dir=folder) as scratch:
                for row in PARTS[part](Setting(items, encoders, most_items, Path(scratch), progress)):
                    rows.append(row._asdict())
                    lines.append(markdown_row(row))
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
