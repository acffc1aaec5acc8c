"""Keeps transformers from running a model's own code, and from asking whether it may."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from transformers import dynamic_module_utils

_LOCK = threading.RLock()


@contextmanager
def refusing_remote_code() -> Iterator[None]:
    """Refuse remote code in the calls that open_clip makes, which take no `trust_remote_code=False`.

    Given no time to wait for an answer, transformers raises an error in place of its question on stdin.
    """
    with _LOCK:
        seconds = dynamic_module_utils.TIME_OUT_REMOTE_CODE
        dynamic_module_utils.TIME_OUT_REMOTE_CODE = 0
        try:
            yield
        finally:
            dynamic_module_utils.TIME_OUT_REMOTE_CODE = seconds
