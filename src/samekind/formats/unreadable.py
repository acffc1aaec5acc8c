"""The error that every reader raises."""

from samekind.errors import InputError


class UnreadableFile(InputError):
    """One file cannot be read. The message is the reason alone: the caller lists it beside the path."""
