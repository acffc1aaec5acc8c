"""The one way in which a method's settings are checked: by the ranges and choices in their annotations."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, get_args, get_origin, get_type_hints

from samekind.errors import InputError


@dataclass(frozen=True)
class Range:
    """The finite numbers that a setting may have. None, which leaves a setting to the method, passes too."""

    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None

    def __contains__(self, value: float) -> bool:
        return (
            math.isfinite(value)
            and (self.at_least is None or value >= self.at_least)
            and (self.above is None or value > self.above)
            and (self.at_most is None or value <= self.at_most)
            and (self.below is None or value < self.below)
        )

    def __str__(self) -> str:
        if self.at_least is not None and self.at_most is not None:
            return f"{self.at_least:g} to {self.at_most:g}"
        bounds = {
            "at least": self.at_least,
            "above": self.above,
            "at most": self.at_most,
            "below": self.below,
        }
        return " and ".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)


Positive = Annotated[float, Range(above=0)]
NonNegative = Annotated[float, Range(at_least=0)]
Share = Annotated[float, Range(at_least=0, at_most=1)]
Count = Annotated[int, Range(at_least=1)]


class Settings:
    """A base for dataclasses of settings, which checks each field against its `Range` or `Literal`.

    A subclass that gives a field another default keeps the field's range.

    >>> @dataclass(frozen=True)
    ... class Smoothing(Settings):
    ...     share: Share = 0.1
    >>> Smoothing(share=2)
    Traceback (most recent call last):
    samekind.errors.InputError: The setting share is 2. It must be 0 to 1.
    """

    def __post_init__(self) -> None:
        values = vars(self)
        for base in type(self).__mro__:
            for name, hint in get_type_hints(base, include_extras=True).items():
                if get_origin(hint) is Literal:
                    self.require(name, values[name] in get_args(hint), " or ".join(map(str, get_args(hint))))
                for allowed in get_args(hint):
                    if isinstance(allowed, Range) and values[name] is not None:
                        self.require(name, values[name] in allowed, str(allowed))

    def require(self, setting: str, holds: bool, wanted: str) -> None:
        """Refuse a setting unless the condition holds. This is for conditions that span several settings."""
        if not holds:
            raise InputError(f"The setting {setting} is {vars(self)[setting]!r}. It must be {wanted}.")
