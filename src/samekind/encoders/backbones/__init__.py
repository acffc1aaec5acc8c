"""The networks that are trained end to end, and their inputs. Importing this package loads no PyTorch."""

from samekind.encoders.backbones.config import WIDTH, BackboneConfig
from samekind.encoders.backbones.preparing import prepare

__all__ = ["WIDTH", "BackboneConfig", "prepare"]
