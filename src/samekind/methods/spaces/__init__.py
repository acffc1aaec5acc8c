"""Spaces: what methods learn, held as plain arrays."""

from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.files import load_space, save_space
from samekind.methods.spaces.heads import Heads
from samekind.methods.spaces.kernel import KernelClassifier
from samekind.methods.spaces.readout import Readout
from samekind.methods.spaces.space import Ranking, Space
from samekind.methods.spaces.views import ViewMaps

__all__ = [
    "Centring",
    "Heads",
    "KernelClassifier",
    "Ranking",
    "Readout",
    "Space",
    "ViewMaps",
    "load_space",
    "save_space",
]
