"""What the parts share."""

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

from samekind.collection import Item
from samekind.progress import Progress

T = TypeVar("T")


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    outcome: str


@dataclass(frozen=True)
class Setting:
    pictures: Sequence[Item]
    """With true labels. Empty if no data was named."""
    encoders: Sequence[str]
    most_items: int
    scratch: Path
    progress: Progress

    def size(self, usual: int) -> int:
        return min(usual, self.most_items)


def timed(work: Callable[..., T], *arguments: Any) -> tuple[float, T]:
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def alone(work: Callable[..., T], *arguments: Any) -> tuple[T, str]:
    """In a new process, with that process's peak memory in words."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., T], *arguments: Any) -> tuple[T, str]:
    result, status = work(*arguments), Path("/proc/self/status")
    # Not getrusage, whose peak is inherited from the parent.
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return result, f"{int(peak[1]) * 1024 / 1e9:.1f} GB" if peak else "memory not measured"


@contextmanager
def cache_in(folder: Path) -> Iterator[None]:
    before = os.environ.get("SAMEKIND_CACHE", "")
    os.environ["SAMEKIND_CACHE"] = str(folder)
    try:
        yield
    finally:
        os.environ["SAMEKIND_CACHE"] = before
