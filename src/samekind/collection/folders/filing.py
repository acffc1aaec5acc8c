"""What a file's place among folders says about it."""

from typing import NamedTuple


class Filing(NamedTuple):
    domain: str | None = None
    label: str | None = None
    object: str | None = None
    split: str | None = None
