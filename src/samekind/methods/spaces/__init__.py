"""Spaces: what methods learn, held as plain arrays."""

from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.space import Ranking, Space

__all__ = ["Centring", "Heads", "Ranking", "Space"]
