"""Spreads batches of files over this process's threads, or over a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from samekind.encoders.cluster import cluster_executor
from samekind.errors import InputError
from samekind.formats import UnreadableFile
from samekind.progress import SILENT, Progress

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8
_POLL_SECONDS = 15  # so that workers that join a cluster get batches even while none finishes


@cache
def cores() -> int:
    """The number of cores to use: OMP_NUM_THREADS, or else the physical cores within a container's quota."""
    from joblib import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) else int(cpu_count(only_physical_cores=True))


def idle_cores(batches: int) -> int:
    """The number of cores that the local threads leave idle while they work on so many batches."""
    return max(cores() - min(batches, _thread_count()), 0)


def _thread_count() -> int:
    """There are at least two, so that one works while the other waits for the disk."""
    return min(max(cores(), 2), _MOST_THREADS)


@dataclass(frozen=True)
class Workers:
    """The workers of the Dask scheduler at an address, or local threads if the address is None."""

    scheduler: str | None = None
    progress: Progress = SILENT

    def map_batches(
        self, work: Callable[[Sequence[T]], list[R]], files: Sequence[T], batch_size: int
    ) -> Iterator[list[tuple[T, R]]]:
        """Run `work` on batches of the files, and yield each batch's (file, result) pairs as it finishes.

        At most two batches for each thread are in flight at a time.
        """
        if not files:
            return
        if self.scheduler is None and len(files) <= batch_size:
            yield list(zip(files, work(files), strict=True))
            return
        batches = (files[start : start + batch_size] for start in range(0, len(files), batch_size))
        running: dict[Future[list[R]], Sequence[T]] = {}
        pool = _thread_pool() if self.scheduler is None else cluster_executor(self.scheduler, self.progress)
        with pool as (executor, count_threads):
            try:
                while True:
                    room = max(2 * count_threads() - len(running), 0)
                    running |= {executor.submit(work, batch): batch for batch in islice(batches, room)}
                    if not running:
                        return
                    for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                        done = list(zip(running.pop(future), future.result(), strict=True))
                        if self.scheduler:
                            _check_worker_errors(work, done)
                        yield done
            finally:
                for future in running:
                    future.cancel()


def _check_worker_errors(work: Callable[[Sequence[T]], list[R]], done: Sequence[tuple[T, R]]) -> None:
    """Raise `InputError` if a worker could not read a file that this machine can.

    Otherwise, a worker that lacks a disk or a package would have good files left out of the library.
    """
    for file, result in done:
        if isinstance(result, UnreadableFile) and not isinstance(work([file])[0], UnreadableFile):
            path = file[0] if isinstance(file, tuple) else file
            raise InputError(
                f"A worker cannot read {path}, which this machine can: {result}. Give all workers the "
                "same packages, and the same files under the same paths."
            )


@contextmanager
def _thread_pool() -> Iterator[tuple[Executor, Callable[[], int]]]:
    """Yield a pool of local threads and a function that counts them, as `cluster_executor` does.

    Meanwhile the BLAS in NumPy's wheels gets no threads of its own, which would spin on the same cores
    between small products. Any other BLAS is left alone, since PyTorch may run its network on it.
    """
    count = _thread_count()
    blas = ThreadpoolController().select(prefix="libscipy_openblas")
    with blas.limit(limits=1), ThreadPoolExecutor(count) as executor:
        yield executor, lambda: count
