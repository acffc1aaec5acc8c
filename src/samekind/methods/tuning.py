"""The settings of training end to end. Importing this loads no torch."""

from dataclasses import dataclass
from typing import Literal, get_args

from samekind.errors import InputError

Depth = Literal["last", "all"]
Precision = Literal["auto", "fp32", "bf16", "fp16"]
Device = Literal["auto", "cpu"]


@dataclass(frozen=True)
class Tuning:
    finetune: Depth
    """How much of the pictures' backbone is trained."""
    image_size: int = 224
    points: int = 1024
    faces: int = 1024
    device: Device = "auto"
    precision: Precision = "auto"

    def __post_init__(self) -> None:
        for name, choices in (("finetune", Depth), ("device", Device), ("precision", Precision)):
            if getattr(self, name) not in get_args(choices):
                raise InputError(
                    f"{name} is {getattr(self, name)!r}. It must be {' or '.join(get_args(choices))}."
                )
        for name, least, most in (("image_size", 48, 1024), ("points", 32, 4096), ("faces", 32, 8192)):
            if not least <= getattr(self, name) <= most:
                raise InputError(
                    f"The setting {name} is {getattr(self, name)}. It must be {least} to {most}."
                )
