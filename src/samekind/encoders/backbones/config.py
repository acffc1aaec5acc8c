"""All that it takes, beside weights, to build an extractor and to feed it."""

from dataclasses import dataclass

from samekind.formats import UnreadableFile
from samekind.phrases import KIND_NAMES

WIDTH = 512
"""Of the common space, in both papers."""

_STAND_INS = {"image": ["image"], "mesh": ["mesh", "points", "image"], "points": ["points", "mesh", "image"]}


@dataclass(frozen=True)
class BackboneConfig:
    kinds: list[str]
    """Those that have a backbone."""
    architecture: str
    """timm's name for the pictures' backbone."""
    image_size: int
    points: int
    faces: int

    def backbone_for(self, kind: str) -> str:
        """A mesh can be sampled, a cloud skinned, and either drawn."""
        for other in _STAND_INS[kind]:
            if other in self.kinds:
                return other
        raise UnreadableFile(f"the backbones were trained without {KIND_NAMES[kind]}; fit again with some")
