"""Where batches of files are worked on: this process's threads, or a Dask cluster. Both are executors."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TypeVar

from samekind.errors import InputError
from samekind.formats import UnreadableFile
from samekind.progress import SILENT, Progress

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8
_PATIENCE_SECONDS = 15


@cache
def cores() -> int:
    """Those that this process may use, within a container's quota."""
    from joblib import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) else int(cpu_count(only_physical_cores=True))


@dataclass(frozen=True)
class Workers:
    scheduler: str | None = None
    progress: Progress = SILENT

    def each(
        self, work: Callable[[Sequence[T]], list[R]], files: Sequence[T], batch_size: int
    ) -> Iterator[list[tuple[T, R]]]:
        """Batches of files with their results, as they finish. Only a few are ever in flight."""
        if not files or (self.scheduler is None and len(files) <= batch_size):
            yield list(zip(files, work(files) if files else [], strict=True))
            return
        batches = (files[start : start + batch_size] for start in range(0, len(files), batch_size))
        running: dict[Future[list[R]], Sequence[T]] = {}
        with self._executor() as (executor, width):
            try:
                while True:
                    room = max(2 * width() - len(running), 0)
                    running |= {executor.submit(work, batch): batch for batch in islice(batches, room)}
                    if not running:
                        return
                    for future in wait(running, _PATIENCE_SECONDS, FIRST_COMPLETED).done:
                        done = list(zip(running.pop(future), future.result(), strict=True))
                        self._check_is_no_fault_of_the_worker(work, done)
                        yield done
            finally:
                for future in running:
                    future.cancel()

    def _executor(self) -> AbstractContextManager[tuple[Executor, Callable[[], int]]]:
        """With a function that tells how many batches it can work on at once."""
        if self.scheduler is None:
            return _threads()
        from samekind.encoders.cluster import connected

        return connected(self.scheduler, self.progress)

    def _check_is_no_fault_of_the_worker(
        self, work: Callable[[Sequence[T]], list[R]], done: Sequence[tuple[T, R]]
    ) -> None:
        """A worker that lacks a disk or a package would otherwise have sound files left out."""
        for file, result in done if self.scheduler else ():
            if isinstance(result, UnreadableFile) and not isinstance(work([file])[0], UnreadableFile):
                path = file[0] if isinstance(file, tuple) else file
                raise InputError(
                    f"A worker cannot read {path}, which this machine can: {result}. Give all workers the "
                    "same packages, and the same files under the same paths."
                )


@contextmanager
def _threads() -> Iterator[tuple[Executor, Callable[[], int]]]:
    """Two at least, so that one reads while the other waits for the disk."""
    count = min(max(cores(), 2), _MOST_THREADS)
    with ThreadPoolExecutor(count) as executor:
        yield executor, lambda: count
