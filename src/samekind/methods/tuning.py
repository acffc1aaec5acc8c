"""The settings of training end to end. Importing this loads no torch."""

from dataclasses import dataclass
from typing import Annotated, Literal

from samekind.methods.settings import Range, Settings

Depth = Literal["last", "all"]


@dataclass(frozen=True)
class Tuning(Settings):
    """The settings that `--finetune` adds to a method's own."""

    finetune: Depth
    """How much of the pictures' backbone is trained."""
    image_size: Annotated[int, Range(at_least=48, at_most=1024)] = 224
    """The side of the square crop that the pictures' backbone sees, in pixels."""
    points: Annotated[int, Range(at_least=32, at_most=4096)] = 1024
    """How many points of a cloud its backbone sees."""
    faces: Annotated[int, Range(at_least=32, at_most=8192)] = 1024
    """How many faces of a mesh its backbone sees."""
    device: Literal["auto", "cpu"] = "auto"
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
