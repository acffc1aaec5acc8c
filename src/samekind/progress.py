"""The interface through which long work reports its progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Receives the notes and the progress of long work, and shows nothing. Subclass it to show them.

    >>> class Printing(Progress):
    ...     def note(self, message):
    ...         print("Note:", message)
    ...
    ...     @contextmanager
    ...     def task(self, name, steps):
    ...         yield lambda finished: print(f"{name}: {finished} more of {steps}")
    >>> progress = Printing()  # pass it to samekind.fit as `progress`
    >>> progress.note("Two files are copies.")
    Note: Two files are copies.
    >>> with progress.task("Encoding", 20) as advance:
    ...     advance(8)
    Encoding: 8 more of 20
    """

    def note(self, message: str) -> None:
        """Receive a message that the user should see, such as a warning about the input."""

    @contextmanager
    def task(self, name: str, steps: int) -> Iterator[Callable[[int], None]]:
        """Begin a task of so many steps, and yield a function to call with the number just finished."""
        yield lambda finished: None


SILENT = Progress()
