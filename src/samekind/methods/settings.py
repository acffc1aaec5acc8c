"""The one way in which a method's settings are checked: by the ranges and choices in their annotations."""

import math
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from samekind.errors import InputError


@dataclass(frozen=True)
class Range:
    """The finite numbers that a setting may have. None, which leaves a setting to the method, passes too."""

    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    advice: str = ""
    """What the message of a refusal adds after the bounds."""

    def __contains__(self, value: float) -> bool:
        return (
            abs(value) < math.inf
            and (self.at_least is None or value >= self.at_least)
            and (self.above is None or value > self.above)
            and (self.at_most is None or value <= self.at_most)
            and (self.below is None or value < self.below)
        )

    def __str__(self) -> str:
        if self.at_least is not None and self.at_most is not None:
            wanted = f"{self.at_least:g} to {self.at_most:g}"
        else:
            bounds = {
                "at least": self.at_least,
                "above": self.above,
                "at most": self.at_most,
                "below": self.below,
            }
            wanted = " and ".join(
                f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None
            )
        return f"{wanted}; {self.advice}" if self.advice else wanted


Positive = Annotated[float, Range(above=0)]
NonNegative = Annotated[float, Range(at_least=0)]
Share = Annotated[float, Range(at_least=0, at_most=1)]
PositiveShare = Annotated[float, Range(above=0, at_most=1)]
ShareBelow1 = Annotated[float, Range(at_least=0, below=1)]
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
        for base in type(self).__mro__:
            for name, hint in get_type_hints(base, include_extras=True).items():
                self._check(name, hint)

    def require(self, setting: str, holds: bool, wanted: str) -> None:
        """Refuse a setting unless the condition holds. This is for conditions that span several settings."""
        if not holds:
            raise InputError(f"The setting {setting} is {getattr(self, setting)!r}. It must be {wanted}.")

    def _check(self, setting: str, hint: object) -> None:
        """Check a setting against its annotation, which may be a union such as `Share | None`."""
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Literal:
            self.require(setting, getattr(self, setting) in arguments, " or ".join(map(str, arguments)))
        elif origin in (Annotated, Union, UnionType) and getattr(self, setting) is not None:
            for argument in arguments:
                if isinstance(argument, Range):
                    self.require(setting, getattr(self, setting) in argument, str(argument))
                elif get_origin(argument) is Annotated:
                    self._check(setting, argument)
