"""What the parts of the speed benchmark share: their input, their output, a timer and a memory gauge."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from samekind.collection import Item
from samekind.progress import Progress

T = TypeVar("T")

TURNS = 3
"""The two sides take this many turns, so that a change in the machine's load slows both."""


class Row(NamedTuple):
    """One line of the table: a piece of work, samekind's figures, the peer's, and how they compare."""

    work: str
    ours: str
    peer: str
    outcome: str


@dataclass(frozen=True)
class Setting:
    """What a part is given to work with."""

    items: Sequence[Item]
    """The items of the data that was named, if any, with their true labels."""
    encoders: Sequence[str]
    most_items: int
    scratch: Path
    progress: Progress

    def size(self, usual: int) -> int:
        """The usual number of items, or fewer if `--most-items` says so."""
        return min(usual, self.most_items)

    def some_paths(self, count: int, kind: str = "image") -> list[Path]:
        """A fixed random sample of the files of one kind."""
        paths = [item.path for item in self.items if item.kind == kind]
        return [paths[row] for row in np.random.default_rng(0).permutation(len(paths))[: self.size(count)]]


def timed(work: Callable[..., T], *arguments: Any) -> tuple[float, T]:
    """Call `work`, and return the seconds that it took and its result."""
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def cpu_timed(work: Callable[..., T], *arguments: Any) -> tuple[float, T]:
    """Like `timed`, in CPU time. On a busy machine, long work is interrupted more often than short work."""
    started = time.process_time()
    result = work(*arguments)
    return time.process_time() - started, result


def alone(work: Callable[..., T], *arguments: Any) -> tuple[T, str]:
    """Call `work` in a new process, and return its result and that process's peak memory in words."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., T], *arguments: Any) -> tuple[T, str]:
    result, status = work(*arguments), Path("/proc/self/status")
    # Not getrusage, whose peak is inherited from the parent.
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return result, f"{int(peak[1]) * 1024 / 1e9:.1f} GB" if peak else "memory not measured"


@contextmanager
def cache_in(folder: Path) -> Iterator[None]:
    """Use another feature cache within the block."""
    before = os.environ.get("SAMEKIND_CACHE", "")
    os.environ["SAMEKIND_CACHE"] = str(folder)
    try:
        yield
    finally:
        os.environ["SAMEKIND_CACHE"] = before
