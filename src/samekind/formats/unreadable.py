"""The error that every reader raises."""

from samekind.errors import InputError


class UnreadableFile(InputError):
    """One file cannot be read. The message is the reason alone: the caller lists it beside the path."""


def truncated(evidence: str) -> UnreadableFile:
    return UnreadableFile(f"the file is truncated ({evidence}); copy or export it again")
