"""Files that decode to much memory take turns, so that more threads do not multiply the peak."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LARGE_BYTES = 250 * 10**6
"""A photo of 24 megapixels is below this, and eight threads that each need as much take 2 GB."""

_TURN = threading.Lock()


class _Thread(threading.local):
    depth = 0
    has_turn = False


_thread = _Thread()


@contextmanager
def holding_a_file() -> Iterator[None]:
    """Around the reading of one file and the work on its content. The outermost block ends the turn."""
    _thread.depth += 1
    try:
        yield
    finally:
        _thread.depth -= 1
        if _thread.has_turn and not _thread.depth:
            _thread.has_turn = False
            _TURN.release()


def about_to_take(size: int) -> None:
    """Readers call this with the bytes that they expect to need. If those are many, it waits its turn."""
    if size > _LARGE_BYTES and _thread.depth and not _thread.has_turn:
        _thread.has_turn = _TURN.acquire()
