"""Networks that are trained end to end, and their inputs. Importing this package loads no torch."""

from samekind.encoders.backbones.blueprint import WIDTH, Blueprint
from samekind.encoders.backbones.preparing import prepare

__all__ = ["WIDTH", "Blueprint", "prepare"]
