"""A scanline rasteriser with a z-buffer, in NumPy. It needs no OpenGL and no display."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, Ints

Greys = NDArray[np.uint8]

_DEPTH_LEVELS = 2**22
_PIXELS_AT_ONCE = 500_000


def rasterise(batches: Iterable[tuple[Floats, Greys]], size: int) -> tuple[Floats, Greys]:
    """The inverse depth and the grey of the nearest triangle at each pixel's centre, or 0 without one.

    A batch is corners (triangles, 3, 3) and greys (triangles,). A corner is its column and row in pixels, and
    its inverse depth, between 0 and 1. Both results have the shape (size, size).
    """
    # Inverse depth is in the high bits and grey in the low ones, so that one maximum settles both.
    z_buffer = np.zeros(size * size, dtype=np.int32)
    for corners, greys in batches:
        corners = np.take_along_axis(corners, corners[:, :, 1].argsort(axis=1)[:, :, None], axis=1)
        first_rows, heights = _covered_pixels(corners[:, 0, 1], corners[:, 2, 1], size)
        areas = heights * np.clip(np.ptp(corners[:, :, 0], axis=1), 1, size)
        for group in _groups(areas):
            _draw(z_buffer, size, corners[group], greys[group], first_rows[group], heights[group])
    keys = z_buffer.reshape(size, size)
    return (keys >> 8).astype(np.float32) / np.float32(_DEPTH_LEVELS), keys.astype(np.uint8)


def _draw(
    z_buffer: NDArray[np.int32], size: int, corners: Floats, greys: Greys, top: Ints, heights: Ints
) -> None:
    """Draw triangles into the z-buffer. The corners of each are in order from the top down."""
    rows = _concatenated_ranges(top, heights)
    centres = rows.astype(np.float32) + 0.5
    # Each row crosses the long edge, from corner 0 to corner 2, and one of the two short ones.
    triangles = np.repeat(np.arange(len(corners)), heights)
    x, y, z = corners.transpose(2, 1, 0).reshape(3, -1)
    middle, bottom = triangles + len(corners), triangles + 2 * len(corners)
    short = np.where(centres < y[middle], triangles, middle)

    def crossing(upper: Ints, lower: Ints) -> tuple[Floats, Floats]:
        start_x, start_y, start_z = x[upper], y[upper], z[upper]
        along = (centres - start_y) / np.maximum(y[lower] - start_y, 1e-9)
        return start_x + along * (x[lower] - start_x), start_z + along * (z[lower] - start_z)

    long_x, long_z = crossing(triangles, bottom)
    short_x, short_z = crossing(short, short + len(corners))
    left, widths = _covered_pixels(np.minimum(long_x, short_x), np.maximum(long_x, short_x), size)
    span = short_x - long_x
    slopes = (short_z - long_z) / np.copysign(np.maximum(np.abs(span), 1e-6), span)
    starts = long_z + slopes * (left.astype(np.float32) + 0.5 - long_x)

    steps = _concatenated_ranges(np.zeros_like(widths), widths)
    inverse_depth = np.repeat(starts, widths) + np.repeat(slopes, widths) * steps.astype(np.float32)
    levels = (inverse_depth.clip(1e-3, 1) * _DEPTH_LEVELS).astype(np.int32)
    keys = levels << 8 | np.repeat(greys[triangles], widths)
    np.maximum.at(z_buffer, np.repeat(rows * size + left, widths) + steps, keys)


def _covered_pixels(low: Floats, high: Floats, size: int) -> tuple[Ints, Ints]:
    """The first pixel whose centre lies in each range, and the number of such pixels."""
    first, end = np.ceil(np.stack([low, high]) - 0.5).clip(0, size).astype(np.int64)
    return first, end - first


def _concatenated_ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of range(start, start + length) for each start and length."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths))


def _groups(areas: Floats) -> Iterator[Ints]:
    """Split the triangles that cover any pixel rows into groups whose pixels need little memory."""
    drawn = np.flatnonzero(areas)
    groups = areas[drawn].cumsum() // _PIXELS_AT_ONCE
    yield from np.split(drawn, np.flatnonzero(np.diff(groups)) + 1)
