"""The error that every reader raises."""

from samekind.errors import InputError


class UnreadableFile(InputError):
    """One file cannot be read. The message is the reason alone, which the caller lists beside the path.

    >>> from pathlib import Path
    >>> from samekind.formats import read_shape
    >>> try:
    ...     read_shape(Path("no-such-chair.stl"))
    ... except UnreadableFile as reason:
    ...     print(reason)
    the file does not exist
    """


def truncated(evidence: str) -> UnreadableFile:
    """The error for a file that ends too early, with the evidence for that."""
    return UnreadableFile(f"the file is truncated ({evidence}); copy or export it again")
