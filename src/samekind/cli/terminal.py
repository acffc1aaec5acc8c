"""Prints plain text on stdout, and notes and progress on stderr."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len

from samekind.phrases import counted
from samekind.progress import Progress

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LINES = 20


def say(line: str = "") -> None:
    """Prints a line on stdout, with its control characters escaped."""
    print(_escape_controls(line), flush=True)


def warn(line: str) -> None:
    """Prints a line on stderr, with its control characters escaped."""
    print(_escape_controls(line), file=sys.stderr, flush=True)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints aligned columns that are never wrapped or cut, so that a path can be copied from them."""
    table = [[_escape_controls(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        say("  " + "  ".join(cells).rstrip())


def duration(seconds: float) -> str:
    """A length of time in rounded words.

    >>> duration(42), duration(600), duration(9000)
    ('42 seconds', '10 minutes', '2.5 hours')
    """
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    return counted(round(seconds / 60), "minute") if seconds < 7200 else f"{seconds / 3600:.1f} hours"


class TerminalProgress(Progress):
    """Shows progress as a bar with the time left or, where stderr is a log, as a line now and then."""

    def note(self, message: str) -> None:
        warn(message)

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        from rich import progress as bars  # slow to import, and most commands have no task
        from rich.console import Console

        console = Console(stderr=True)
        if not console.is_interactive:
            yield _log_lines(name, steps)
            return
        columns = (name, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn(), "left")
        with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(name, total=steps)
            yield lambda finished: bar.advance(task, finished)


def _log_lines(name: str, steps: int) -> Callable[[int], None]:
    """A function to call with each number of finished steps, which logs the time left now and then."""
    started = logged = time.monotonic()
    done = 0

    def advance(finished: int) -> None:
        nonlocal done, logged
        done, now = done + finished, time.monotonic()
        if now - logged >= _SECONDS_BETWEEN_LINES and 0 < done < steps:
            logged = now
            warn(f"{name}: {done:,} of {steps:,}, {duration((now - started) * (steps / done - 1))} left")

    return advance


def _escape_controls(text: str) -> str:
    """The text with control characters escaped, so that a label cannot move the cursor or set colours."""
    return _CONTROLS.sub(lambda control: repr(control[0])[1:-1], text)


def say_json(value: object) -> None:
    """Prints the value as one line of JSON."""
    print(json.dumps(value, default=str))
