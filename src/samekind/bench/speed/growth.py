"""The time and memory of every command and route on a library, against those on a tenth of the items."""

import shlex
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samekind.bench.speed.commands import COMMANDS
from samekind.bench.speed.libraries import class_count
from samekind.bench.speed.measuring import Row, Setting, alone, cache_in
from samekind.bench.speed.mixed_sources import write_mixed_sources
from samekind.bench.speed.processes import SAMEKIND, Cost, cost_of, serving
from samekind.bench.speed.routes import (
    LAST_REQUESTS,
    REQUESTS,
    SEARCH_BY_PICTURE,
    SEARCH_BY_WORDS,
    Request,
    Visitor,
)
from samekind.encoders import DEFAULT_ENCODER, PRESETS, Encoder
from samekind.encoders.cache import cache_folder

_FACTOR = 10
_FEWEST_ITEMS = 100
"""A smaller library would lack some of what the routes list."""
_LATER_ROUNDS = 5
_NOTICEABLE_SECONDS = 0.05


class Timing(NamedTuple):
    """One piece of work's cost in the small library and in the large one."""

    work: str
    small: Cost
    large: Cost

    @property
    def ratios(self) -> list[float]:
        return [large / small for large, small in zip(self.large, self.small, strict=True)]


def growth(setting: Setting) -> Iterator[Row]:
    """Time both libraries in turns. They have the same classes, and a feature cache each."""
    if sys.platform != "linux":
        yield Row("every command and route", "not measured", "", "this part needs Linux")
        return
    small = max(setting.size(100_000) // _FACTOR, _FEWEST_ITEMS)
    folders = [setting.scratch / "small", setting.scratch / "large"]
    for folder, items in zip(folders, (small, _FACTOR * small), strict=True):
        alone(prepare_folder, folder, items, class_count(small))
    yield Row("every command and route", f"{_FACTOR * small:,} items", f"{small:,} items", "ratios")
    timings = []
    for time_all in (time_commands, time_routes):
        for timing in time_all(folders):
            timings.append(timing)
            yield Row(
                timing.work, _cost_text(timing.large), _cost_text(timing.small), _ratio_text(timing.ratios)
            )
    largest = np.max([timing.ratios for timing in timings], axis=0)
    yield Row("the largest ratios", "", "", _ratio_text(largest.tolist()))


def prepare_folder(folder: Path, items: int, classes: int) -> None:
    """Write the sources and their cache, which gets the converted encoder from the usual cache."""
    weights = PRESETS[DEFAULT_ENCODER]
    pipeline = Encoder(weights).pipeline
    pipeline.load()
    (folder / "cache").mkdir(parents=True)
    for graph in cache_folder().glob(f"{weights.key}-*.graph"):
        shutil.copy(graph, folder / "cache")
    with cache_in(folder / "cache"):
        encoder = Encoder(weights)
        encoder.pipeline = pipeline
        write_mixed_sources(folder, items, classes, encoder)


def time_commands(folders: Sequence[Path]) -> Iterator[Timing]:
    """Run each command once in each folder, as a process of its own."""
    for command in COMMANDS:
        costs = []
        for folder in folders:
            if command.prepare:
                command.prepare(folder)
            with cache_in(folder / "cache"):
                costs.append(cost_of([*SAMEKIND, *shlex.split(command.line)], folder))
        yield Timing(f"`{command.line}`", *costs)


def time_routes(folders: Sequence[Path]) -> Iterator[Timing]:
    """Serve both libraries. Each request gets its cost in the first round, and its median in later ones."""
    with ExitStack() as servers:
        visitors, starts = zip(*(_started(folder, servers) for folder in folders), strict=True)
        yield Timing("`serve library`, until it has searched by a picture and by words", *starts)
        for visitor in visitors:
            visitor.choose_items()
        rounds = [_costs(REQUESTS, visitors) for _ in range(1 + _LATER_ROUNDS)]
        last = _costs(LAST_REQUESTS, visitors)
    for request, first, later in zip(REQUESTS, rounds[0], np.median(rounds[1:], axis=0), strict=True):
        timing = Timing(f"`{request}`", *(Cost(*one) for one in later))
        yield timing
        if _is_slower_at_first(first[-1], timing.large):
            yield Timing(f"`{request}`, the first time", *first)
    for request, costs in zip(LAST_REQUESTS, last, strict=True):
        yield Timing(f"`{request}`", *costs)


def _costs(requests: Sequence[Request], visitors: Sequence[Visitor]) -> list[list[Cost]]:
    """Send each request to each server, and return the costs by request and then by server."""
    return [[one.server.measured(one.send, request)[0] for one in visitors] for request in requests]


def _started(folder: Path, servers: ExitStack) -> tuple[Visitor, Cost]:
    """Start a server that lasts as long as `servers`, and wait until it has loaded both of its networks."""
    started = time.perf_counter()
    with cache_in(folder / "cache"):
        server = servers.enter_context(serving(folder / "library"))
    visitor = Visitor(server, folder)
    visitor.send(SEARCH_BY_PICTURE)
    visitor.send(SEARCH_BY_WORDS)
    return visitor, Cost(time.perf_counter() - started, server.cpu_seconds(), server.peak_bytes())


def _is_slower_at_first(first: Cost, later: Cost) -> bool:
    """Whether a person would notice that the first answer took longer, so that it deserves a row."""
    return first.cpu_seconds > max(2 * later.cpu_seconds, later.cpu_seconds + _NOTICEABLE_SECONDS)


def _cost_text(cost: Cost) -> str:
    if cost.seconds < 1:
        times = f"{1000 * cost.seconds:.1f} ms, {1000 * cost.cpu_seconds:.1f} of CPU"
    else:
        times = f"{cost.seconds:.1f} s, {cost.cpu_seconds:.2f} of CPU"
    return f"{times}, {cost.peak_bytes / 1e9:.2f} GB"


def _ratio_text(ratios: Sequence[float]) -> str:
    return "time {:.1f}, CPU {:.1f}, memory {:.1f}".format(*ratios)
