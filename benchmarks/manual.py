"""Run the commands in docs/results.md, and put the tables that they print into that page and the README.

A table stands between `<!-- table: NAME -->` and `<!-- end -->`, below the code block that holds its
commands. One that is marked `<!-- table: NAME, on request -->` is measured only if `--only` matches its name.
The README repeats a table between the same markers.
"""

import argparse
import re
import shlex
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from samekind.library.outputs import writing

ROOT = Path(__file__).resolve().parents[1]
_COMMANDS_AND_MARKER = re.compile(r"```sh\n([^`]*)```\s*<!-- table: ([\w-]+)(, on request)? -->")


class Table(NamedTuple):
    name: str
    commands: list[list[str]]
    on_request: bool


def tables_in(page: str) -> list[Table]:
    tables = []
    for block, name, on_request in _COMMANDS_AND_MARKER.findall(page):
        lines = block.replace("\\\n", " ").splitlines()
        tables.append(Table(name, [shlex.split(line) for line in lines], bool(on_request)))
    return tables


def stacked(reports: list[str]) -> str:
    """Join what several commands printed. Tables with the same header become one, and titles are dropped."""
    rows_by_header: dict[str, list[str]] = {}
    notes = []
    for report in reports:
        for paragraph in report.strip().split("\n\n"):
            if paragraph.startswith("|"):
                header, rule, *rows = paragraph.splitlines()
                rows_by_header.setdefault(f"{header}\n{rule}", []).extend(rows)
            elif not paragraph.startswith("#") and paragraph not in notes:
                notes.append(paragraph)
    return "\n\n".join(["\n".join([header, *rows]) for header, rows in rows_by_header.items()] + notes)


def splice(file: Path, name: str, table: str) -> None:
    """Replace what stands between a table's markers, if the file has them."""
    markers = rf"(<!-- table: {name}(?:, on request)? -->\n).*?(<!-- end -->)"
    text = file.read_text(encoding="utf-8")
    text = re.sub(markers, lambda found: f"{found[1]}\n{table}\n\n{found[2]}", text, flags=re.DOTALL)
    with writing(file, [], overwrite=True) as output:
        output.write(text.encode())


def update_manual(root: Path, data: Path, output: Path, patterns: list[str]) -> None:
    """Measure the chosen tables one by one. Several processes may share `output`."""
    page = root / "docs" / "results.md"
    tables = tables_in(page.read_text(encoding="utf-8"))
    if patterns:
        chosen = [table for table in tables if any(fnmatch(table.name, pattern) for pattern in patterns)]
    else:
        chosen = [table for table in tables if not table.on_request]
    if not chosen:
        raise SystemExit(f"No table matches. There are: {', '.join(table.name for table in tables)}.")
    for table in chosen:
        print(f"Measuring {table.name}", flush=True)
        commands = [[sys.executable, "-m", *command, "-o", output] for command in table.commands]
        text = stacked([subprocess.check_output(one, cwd=data, encoding="utf-8") for one in commands])
        with FileLock(output / "manual.lock"):
            splice(page, table.name, text)
            splice(root / "README.md", table.name, re.sub(r" ± [\d.]+| ± standard deviation", "", text))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder in which the page's commands are run")
    parser.add_argument("output", type=Path, help="the bench's folder, from which it resumes")
    parser.add_argument("--only", action="append", default=[], metavar="PATTERN", help="such as 'office31-*'")
    options = parser.parse_args()
    update_manual(ROOT, options.data, options.output.resolve(), options.only)
