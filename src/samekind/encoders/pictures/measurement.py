"""Summarises a decoded picture as a thumbnail and a row of numbers: its statistics, and its signatures."""

import math
from dataclasses import dataclass
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from samekind.arrays import Floats, unit
from samekind.formats import Picture

VERSION = 3
"""Raise this whenever a picture's summary would change. Cached and stored ones are then made again."""

THUMBNAIL_SIDE = 48
WORKING_SIDE = 256
"""A larger picture is shrunk to fit this, so a blur that a network would not see is none."""

_FREQUENCIES = 8
"""A signature has this many horizontal and vertical frequencies of the cosine transform."""
MARGINS = (0.0, 0.05)
"""There is a signature for each of these shares of the picture cut from every side."""
_CLIPPED_LEVEL = 245

_VERTICAL, _HORIZONTAL = np.divmod(np.arange(1, _FREQUENCIES**2), _FREQUENCIES)
CHANGES_SIGN = _HORIZONTAL % 2 == 1
"""A mask of a signature's numbers that change their sign when the picture is mirrored. The others stay."""


class Statistics(NamedTuple):
    """The numbers by which pictures' defects are judged, each with a value for every picture."""

    side: Floats
    """The side of a square with as many pixels as the file."""
    highlights: Floats
    """The 99th percentile of the brightest channel, from 0 to 255."""
    shadows: Floats
    """The level of the darkest channel in the thumbnail's darkest part, from 0 to 255."""
    clipped: Floats
    """The share of the pixels that are white or nearly so."""
    midtones: Floats
    """The mean level of the other pixels."""
    partly_clipped: Floats
    """The share of the other pixels in which some channel is at its top."""
    contrast: Floats
    """The widest range of any channel in the thumbnail, where noise has been averaged out."""
    sharpness: Floats
    """The size of the second derivative over that of the first, along the axis where that is less."""


WIDTH = len(Statistics._fields) + len(MARGINS) * len(CHANGES_SIGN)


@dataclass(frozen=True)
class PictureMeasurements:
    """The measurements of some pictures, as a (pictures, WIDTH) array."""

    rows: Floats | NDArray[np.float16]

    @property
    def statistics(self) -> Statistics:
        return Statistics(*self.rows[:, : len(Statistics._fields)].T.astype(np.float32))

    @property
    def signatures(self) -> Floats:
        """Unit vectors of shape (pictures, margins, numbers). The first of each is of the whole picture."""
        numbers = self.rows[:, len(Statistics._fields) :].astype(np.float32)
        return numbers.reshape(len(numbers), len(MARGINS), len(CHANGES_SIGN))


class PictureSummary(NamedTuple):
    """All that is kept of a picture's pixels."""

    measurement: NDArray[np.float16]
    """A row of `PictureMeasurements`."""
    thumbnail: NDArray[np.uint8]
    """The whole picture in RGB, squeezed to a square of `THUMBNAIL_SIDE`."""


def summarise(picture: Picture) -> PictureSummary:
    """The picture's measurement and thumbnail.

    >>> summary = summarise(Picture(Image.new("RGB", (90, 40), "white"), stored_pixels=3600))
    >>> statistics = PictureMeasurements(summary.measurement[None]).statistics
    >>> statistics.side.item(), statistics.clipped.item(), statistics.contrast.item()
    (60.0, 1.0, 0.0)
    """
    image = _shrunk(picture.image)
    grey = image.convert("L")
    small = image.resize((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    thumbnail = np.asarray(small)
    darkest, brightest = np.array(small.getextrema()).T
    counts = np.reshape(image.histogram(), (3, 256)).cumsum(axis=1)
    unclipped = np.array(grey.histogram()[:_CLIPPED_LEVEL])
    is_white = np.asarray(grey) >= _CLIPPED_LEVEL
    has_clipped_channel = np.asarray(reduce(ImageChops.lighter, image.split())) >= _CLIPPED_LEVEL
    statistics = [  # in the order of `Statistics`
        math.sqrt(picture.stored_pixels),
        (counts < 0.99 * counts[:, -1:]).sum(axis=1).max(),
        darkest.min(),
        1 - unclipped.sum() / (grey.width * grey.height),
        unclipped @ np.arange(_CLIPPED_LEVEL) / unclipped.sum() if unclipped.any() else _CLIPPED_LEVEL,
        (has_clipped_channel & ~is_white).sum() / max(unclipped.sum(), 1),
        (brightest - darkest).max(),
        min(_sharpness(np.asarray(grey, dtype=np.float32), axis) for axis in (0, 1)),
    ]
    levels = np.asarray(small.convert("L"), dtype=np.float32)
    signatures = [_signature(levels, margin) for margin in MARGINS]
    return PictureSummary(np.concatenate([statistics, *signatures]).astype(np.float16), thumbnail)


def _shrunk(image: Image.Image) -> Image.Image:
    scale = WORKING_SIDE / max(image.size)
    if scale >= 1:
        return image
    width, height = (max(round(scale * side), 1) for side in image.size)
    return image.resize((width, height), Image.Resampling.HAMMING, reducing_gap=3)


def _sharpness(levels: Floats, axis: int) -> float:
    """The ratio of the 4-norms of the second and first differences, which the strongest edges decide.

    It does not depend on the contrast, or on how much of the picture is plain. It is 1 without any edge.
    """
    first = np.diff(levels, axis=axis)
    steps, bends = (1 + np.square(np.square(one)).sum() for one in (first, np.diff(first, axis=axis)))
    return math.pow(bends / steps, 0.25)


def _signature(levels: Floats, margin: float) -> Floats:
    """The low frequencies of the picture within a margin, weighted so that the lowest do not dominate."""
    basis = _cosines(margin)
    spectrum = basis @ (levels - levels.mean()) @ basis.T
    return unit(spectrum[_VERTICAL, _HORIZONTAL] * np.sqrt(np.hypot(_VERTICAL, _HORIZONTAL)))


@cache
def _cosines(margin: float) -> Floats:
    """The (frequencies, pixels) integrals over each pixel of the cosines that span the part kept."""
    borders = np.clip((np.linspace(0, 1, THUMBNAIL_SIDE + 1) - margin) / (1 - 2 * margin), 0, 1)
    integrals = borders * np.sinc(np.arange(_FREQUENCIES)[:, None] * borders)
    integrals[0] /= math.sqrt(2)
    return np.diff(integrals, axis=1).astype(np.float32)
