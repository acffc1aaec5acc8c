"""What a table or a figure is made of."""

from dataclasses import dataclass, replace
from typing import Literal

from samekind.errors import InputError


@dataclass(frozen=True)
class Contender:
    """A method, and the settings in which it differs from the bench's."""

    method: str
    settings: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Contender":
        """From `NAME[,KEY=VALUE]...`."""
        method, *settings = (part.strip() for part in text.split(","))
        if not all("=" in setting for setting in settings):
            raise InputError(f'The method is "{text}". Write it as NAME or NAME,KEY=VALUE.')
        return cls(method, tuple(setting.partition("=")[::2] for setting in settings))

    def but(self, **settings: object) -> "Contender":
        changed = dict(self.settings) | {key: str(value) for key, value in settings.items()}
        return replace(self, settings=tuple(changed.items()))

    def __str__(self) -> str:
        return ",".join([self.method, *map("=".join, self.settings)])


@dataclass(frozen=True)
class Run:
    """One fit for each seed."""

    contender: Contender
    domains: tuple[str, ...]
    noise: Literal["sym", "pair"]
    rate: float
    is_trial: bool = False
    """Scored on a part of the training items and their spoilt labels, with no test item."""


@dataclass(frozen=True)
class Cell:
    """The mean of some figures of some runs. In a plot, a row is a line and a column a place along it."""

    row: str
    column: str
    terms: tuple[tuple[Run, str], ...]
    """A figure is `last a>b`, `best a>b`, `accuracy a` or `relabelled a`, for domains a and b."""
    panel: str = ""
