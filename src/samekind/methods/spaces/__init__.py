"""Spaces, which are what methods learn. They hold plain arrays, so using a library needs no torch."""

from samekind.methods.spaces.centring import Centring
from samekind.methods.spaces.files import load_space, save_space
from samekind.methods.spaces.heads import Heads, Readout
from samekind.methods.spaces.kernel import KernelClassifier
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
