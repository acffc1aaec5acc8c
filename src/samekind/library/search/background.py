"""Unrelated words, which show how well any text describes a picture under the library's encoder."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats
from samekind.encoders import Encoder

_WORDS = """
    anchor ant apron balloon barn basket beach bell blanket bolt boot brick broom bucket butterfly cactus
    camel camera carpet cheese cloud coin crab crane curtain dancer door envelope feather fence flag flute
    fork fossil fountain glacier harp island jacket key leaf lion magnet mask moon necklace oven owl
    pillow pipe pumpkin road robot rocket rope saddle salad shell statue suitcase tunnel vase whale window
""".split()  # noqa: SIM905 - a list would take a line for each word


@dataclass(frozen=True)
class TextScorer:
    """Scores texts against some pictures, in comparison with the unrelated words."""

    pictures: Floats
    """(pictures, width of a text)."""
    medians: Floats
    """(pictures,): the median of each picture's products with the unrelated words."""
    spreads: Floats
    """(pictures,): the standard deviation of those products."""

    @classmethod
    def of(cls, pictures: Floats, encoder: Encoder) -> "TextScorer":
        background = encoder.encode_text(_WORDS) @ pictures.T
        return cls(pictures, np.median(background, axis=0), np.maximum(background.std(axis=0), 1e-6))

    def scores(self, texts: Floats) -> Floats:
        """(texts, pictures): by how many standard deviations each text suits each picture better."""
        return np.asarray((texts @ self.pictures.T - self.medians) / self.spreads)
