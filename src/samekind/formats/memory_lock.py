"""Lets one thread at a time hold a file that decodes to much memory, so threads do not multiply the peak."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LARGE_BYTES = 250 * 10**6
"""A file that needs more takes the lock. A 24-megapixel photo needs less, and 8 threads then take 2 GB."""

_LOCK = threading.Lock()


class _ThreadState(threading.local):
    """How many `limiting_memory` blocks a thread is inside, and whether it has the lock."""

    depth = 0
    has_lock = False


_thread = _ThreadState()


@contextmanager
def limiting_memory() -> Iterator[None]:
    """Marks the block in which one file is read and its content is worked on.

    If the file turns out to be large, the thread takes the lock, and keeps it until the outermost block ends.

    >>> with limiting_memory():
    ...     reserve_memory(10**9)
    ...     _LOCK.locked()
    True
    >>> _LOCK.locked()
    False
    """
    _thread.depth += 1
    try:
        yield
    finally:
        _thread.depth -= 1
        if _thread.has_lock and not _thread.depth:
            _thread.has_lock = False
            _LOCK.release()


def reserve_memory(size: int) -> None:
    """Waits for the lock and takes it, if `size` bytes are many. Readers call this before they allocate."""
    if size > _LARGE_BYTES and _thread.depth and not _thread.has_lock:
        _thread.has_lock = _LOCK.acquire()
