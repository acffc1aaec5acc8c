"""A Dask cluster as an executor. Its scheduler hands a lost worker's batches to the other workers."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from samekind.errors import InputError
from samekind.progress import Progress

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5
_RETRY = "Run this again: it goes on where it stopped."


@contextmanager
def cluster_executor(address: str, progress: Progress) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """Connect to a scheduler, and yield its executor and a function that counts the workers' threads.

    The count changes as workers come and go. A failure of the cluster is raised as an `InputError`.
    """
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise InputError("--scheduler needs an extra package: pip install distributed") from error
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("The scheduler's address is empty. Write it as tcp://HOST:PORT.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Start one, or correct the address."
        ) from error
    threads, counted_at = -1, -float("inf")

    def count_threads() -> int:
        nonlocal threads, counted_at
        if time.monotonic() - counted_at > _RECOUNT_SECONDS:
            before, threads = threads, sum(client.nthreads().values())
            counted_at = time.monotonic()
            if before != 0 and threads == 0:
                progress.note(f"The scheduler at {address} has no workers. Waiting for one.")
        return max(threads, 1)

    try:
        with client:
            yield client.get_executor(pure=False), count_threads
    except KilledWorker as error:
        raise InputError(
            f"Workers keep dying on one batch of files, perhaps for lack of memory. {_RETRY}"
        ) from error
    except (CommClosedError, CancelledError) as error:
        raise InputError(f"The scheduler at {address} was lost ({error}). {_RETRY}") from error
    except (OSError, RuntimeError, MemoryError, ImportError) as error:
        raise InputError(
            f"The cluster at {address} failed ({type(error).__name__}: {str(error).strip()[:300]}). Check "
            f"its log, and that the scheduler and all workers have this version of samekind. {_RETRY}"
        ) from error
