"""Encoders turn files and text into features, before any label is seen.

Start at `Encoder`. It hashes files (`survey`), looks them up in the feature cache (`cache`), and hands the
rest to threads or a cluster (`workers`), which run a model on them (`pipelines`). Importing this package
loads neither PyTorch nor a model.
"""

from samekind.encoders.adapted import Adapted, AdaptedEncoder
from samekind.encoders.cache import FeatureCache
from samekind.encoders.encoder import Encoded, Encoder
from samekind.encoders.runtimes import RECIPES, Runtime
from samekind.encoders.survey import KnownDigests, Survey
from samekind.encoders.tuned import Tuned, TunedEncoder
from samekind.encoders.weights import DEFAULT_ENCODER, PRESETS, Weights, find_weights

__all__ = [
    "DEFAULT_ENCODER",
    "PRESETS",
    "RECIPES",
    "Adapted",
    "AdaptedEncoder",
    "Encoded",
    "Encoder",
    "FeatureCache",
    "KnownDigests",
    "Runtime",
    "Survey",
    "Tuned",
    "TunedEncoder",
    "Weights",
    "find_weights",
]
