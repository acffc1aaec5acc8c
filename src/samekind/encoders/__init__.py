"""From files and words to features. Importing this package loads no network."""

from samekind.encoders.cache import FeatureCache
from samekind.encoders.encoder import Encoded, Encoder
from samekind.encoders.runtimes import RECIPES, Runtime
from samekind.encoders.survey import Known, Survey
from samekind.encoders.tuned import Tuned, TunedEncoder
from samekind.encoders.weights import DEFAULT_ENCODER, PRESETS, Weights, find_weights

__all__ = [
    "DEFAULT_ENCODER",
    "PRESETS",
    "RECIPES",
    "Encoded",
    "Encoder",
    "FeatureCache",
    "Known",
    "Runtime",
    "Survey",
    "Tuned",
    "TunedEncoder",
    "Weights",
    "find_weights",
]
