"""Keeps other libraries' log messages from the user, where they would only mislead."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_logged_warnings() -> Iterator[None]:
    """Drop all log records below the level of an error."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
