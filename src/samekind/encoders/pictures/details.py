"""Compares two pictures that agree as thumbnails in their details, such as the figures on a form.

Resampling, compression and a slight misalignment disturb all edges alike. Another digit or a scratch
disturbs one place far more than the rest.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from samekind.arrays import Floats

DETAIL_SIDE = 1024
"""Larger pictures are compared at this size, at which the print on a page can still be read."""

_BORDER = 0.02
"""This share of each side is left out, since resizing and retouching disturb the edges."""
_CELL = 8
"""The side of the cells that are compared, in pixels."""
_EDGE_STEP = 8
"""A cell holds an edge if two neighbouring pixels differ by this many levels."""
_NOISE = 24
"""Compression may change any pixel by this many levels."""
_LEEWAY = 5
"""A cell may differ this many times as much as edges of its strength usually do."""


def agree_in_detail(
    first: Image.Image, second: Image.Image, offsets: Sequence[float], mirrored: bool
) -> bool:
    """Whether no place differs, once the second picture is mirrored or not, and both are cut by `offsets`.

    The offsets are those of `alignment`. Either picture may have been brightened.

    >>> form = Image.new("L", (400, 400), "white")
    >>> form.paste(0, (40, 40, 360, 80))
    >>> marked = form.copy()
    >>> marked.paste(0, (200, 200, 204, 204))
    >>> [agree_in_detail(form, other, [0, 0, 0, 0], False) for other in (form.reduce(2), marked)]
    [True, False]
    """
    pictures = [first.convert("L"), ImageOps.mirror(second.convert("L")) if mirrored else second.convert("L")]
    boxes = [
        _box(pictures[0], np.maximum(offsets, 0)),
        _box(pictures[1], np.maximum(np.negative(offsets), 0)),
    ]
    sides = np.min([(right - left, bottom - top) for left, top, right, bottom in boxes], axis=0)
    width, height = _CELL * np.ceil(sides * min(DETAIL_SIDE / sides.max(), 1) / _CELL).astype(int)
    one, other = (
        picture.resize((int(width), int(height)), box=box).filter(ImageFilter.GaussianBlur(1))
        for picture, box in zip(pictures, boxes, strict=True)
    )
    # Highlights that one picture has lost can be taken from the other, but not be given back.
    return _agree(_in_tones_of(one, other), other) or _agree(_in_tones_of(other, one), one)


def _box(picture: Image.Image, cuts: Floats) -> tuple[float, float, float, float]:
    """The part of the picture that is left by these cuts from its top, bottom, left and right."""
    top, bottom, left, right = cuts.tolist()
    across, down = _BORDER * (1 - left - right), _BORDER * (1 - top - bottom)
    width, height = picture.size
    return (
        width * (left + across),
        height * (top + down),
        width * (1 - right - across),
        height * (1 - bottom - down),
    )


def _in_tones_of(picture: Image.Image, model: Image.Image) -> Image.Image:
    """The picture with its histogram matched to that of a model of the same size."""
    counts = np.array(picture.histogram())
    return picture.point(np.searchsorted(np.cumsum(model.histogram()), counts.cumsum() - counts / 2).tolist())


def _agree(first: Image.Image, second: Image.Image) -> bool:
    one, other = np.asarray(first, dtype=np.int16), np.asarray(second, dtype=np.int16)
    differences = _largest_in_cells(one - other)
    if differences.max() <= _NOISE:
        return True
    steps = np.max(
        [_largest_in_cells(np.gradient(levels, axis=axis)) for levels in (one, other) for axis in (0, 1)],
        axis=0,
    )
    is_edge = steps >= _EDGE_STEP
    usual = np.median(differences[is_edge] / steps[is_edge]) if is_edge.any() else 0
    return bool(np.all(differences <= _NOISE + _LEEWAY * usual * steps))


def _largest_in_cells(values: NDArray[np.number]) -> Floats:
    rows = np.abs(values).reshape(-1, _CELL, values.shape[1]).max(axis=1)
    return np.asarray(rows.reshape(len(rows), -1, _CELL).max(axis=2), dtype=np.float32)
