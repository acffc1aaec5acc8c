"""Triangles to pixels, in NumPy: no OpenGL and no display."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints

Greys = NDArray[np.uint8]

_LEVELS = 2**22
_PIXELS_AT_ONCE = 500_000


def rasterise(batches: Iterable[tuple[Floats, Greys]], size: int) -> tuple[Floats, Greys]:
    """The nearness and the grey of the nearest triangle at each pixel's centre, or 0 where there is none.

    A batch is corners (triangles, 3, 3) and greys (triangles,). A corner is its column and row, in pixels,
    and its nearness, between 0 and 1. Shapes: -> (size, size), (size, size).
    """
    # Nearness in the high bits and grey in the low ones, so that one maximum settles both.
    canvas = np.zeros(size * size, dtype=np.int32)
    for corners, greys in batches:
        corners = np.take_along_axis(corners, corners[:, :, 1].argsort(axis=1)[:, :, None], axis=1)
        first_rows, heights = _covered(corners[:, 0, 1], corners[:, 2, 1], size)
        areas = heights * np.clip(np.ptp(corners[:, :, 0], axis=1), 1, size)
        for part in _parts(areas):
            _draw(canvas, size, corners[part], greys[part], first_rows[part], heights[part])
    keys = canvas.reshape(size, size)
    return (keys >> 8).astype(np.float32) / np.float32(_LEVELS), keys.astype(np.uint8)


def _draw(
    canvas: NDArray[np.int32], size: int, corners: Floats, greys: Greys, top: Ints, heights: Ints
) -> None:
    """`corners` are in order from the top down."""
    rows = _runs(top, heights)
    centres = rows.astype(np.float32) + 0.5
    # Each row crosses the long edge, from corner 0 to corner 2, and one of the two short ones.
    triangles = np.repeat(np.arange(len(corners)), heights)
    x, y, near = corners.transpose(2, 1, 0).reshape(3, -1)
    middle, bottom = triangles + len(corners), triangles + 2 * len(corners)
    short = np.where(centres < y[middle], triangles, middle)

    def crossing(upper: Ints, lower: Ints) -> tuple[Floats, Floats]:
        start_x, start_y, start_near = x[upper], y[upper], near[upper]
        along = (centres - start_y) / np.maximum(y[lower] - start_y, 1e-9)
        return start_x + along * (x[lower] - start_x), start_near + along * (near[lower] - start_near)

    long_x, long_near = crossing(triangles, bottom)
    short_x, short_near = crossing(short, short + len(corners))
    left, widths = _covered(np.minimum(long_x, short_x), np.maximum(long_x, short_x), size)
    span = short_x - long_x
    slopes = (short_near - long_near) / np.copysign(np.maximum(np.abs(span), 1e-6), span)
    starts = long_near + slopes * (left.astype(np.float32) + 0.5 - long_x)

    steps = _runs(np.zeros_like(widths), widths)
    nearness = np.repeat(starts, widths) + np.repeat(slopes, widths) * steps.astype(np.float32)
    keys = (nearness.clip(1e-3, 1) * _LEVELS).astype(np.int32) << 8 | np.repeat(greys[triangles], widths)
    np.maximum.at(canvas, np.repeat(rows * size + left, widths) + steps, keys)


def _covered(low: Floats, high: Floats, size: int) -> tuple[Ints, Ints]:
    """The first pixel whose centre lies in each range, and how many do."""
    first, end = (np.ceil(bound - 0.5).clip(0, size).astype(np.int64) for bound in (low, high))
    return first, end - first


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, joined."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths))


def _parts(areas: Floats) -> Iterator[Ints]:
    """The triangles that cross a row of pixels, in groups that need little memory however large they are."""
    drawn = np.flatnonzero(areas)
    groups = areas[drawn].cumsum() // _PIXELS_AT_ONCE
    yield from np.split(drawn, np.flatnonzero(np.diff(groups)) + 1)
