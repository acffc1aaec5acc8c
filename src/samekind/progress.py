"""How long work reports to whoever waits for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Reports nothing. Subclass it to show notes and bars, as the command line does."""

    def note(self, message: str) -> None:
        """Something that the person should know."""

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        """Yield a function to call with the number of steps just finished."""
        yield lambda finished: None


SILENT = Progress()
