"""Aligns pairs of thumbnails by cropping them, and measures how well they then agree.

The alignment is Lucas and Kanade's: Gauss-Newton steps on the squared difference, from coarse to fine. Its
four parameters are the `offsets` of the top, bottom, left and right edges, as shares of a side. A positive
offset cuts that edge of the first picture, and a negative one that of the second.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Bools, Floats, unit

_LUMINANCE = np.array([0.299, 0.587, 0.114], dtype=np.float32)
_LARGEST_OFFSET = 0.25
_BORDER = 0.04
"""The outermost samples lie this far from the edges."""

_GROUND_NOISE = 6
"""A plain ground varies by no more than this many levels."""
_LARGEST_GAIN = 1.5
"""Brightening a picture may multiply its darkest level by this, and add `_LARGEST_LIFT`."""
_LARGEST_LIFT = 30


class _Scale(NamedTuple):
    """How finely thumbnails are compared."""

    samples: int
    """The samples along each side."""
    blur: float
    """The standard deviation of the Gaussian around each sample, as a share of the side."""


_COARSE = _Scale(samples=14, blur=0.045)
_FINE = _Scale(samples=32, blur=0.022)
_STEPS = (
    (_COARSE, 0.6),
    (_COARSE, 0.3),
    (_COARSE, 0.12),
    (_COARSE, 0.06),
    (_COARSE, 0.05),
    (_FINE, 0.1),
    (_FINE, 0.1),
)
"""The scale of each step, and the error before it above which a pair is given up."""


class Alignment(NamedTuple):
    """How each pair of pictures fits together, and how well."""

    offsets: Floats
    error: Floats
    """One minus the correlation of their gradients. It is infinite for a pair that was given up."""
    worst: Floats
    """The largest difference between their gradients at any place, over the largest gradient."""
    strength: Floats
    """The root mean square of the stronger one's differences between samples, in levels from 0 to 255."""


def grey(thumbnails: NDArray[np.uint8]) -> Floats:
    """The luminance of RGB thumbnails."""
    return np.asarray(thumbnails.astype(np.float32) @ _LUMINANCE)


def align(first: Floats, second: Floats, start: Floats, wanted: Bools) -> Alignment:
    """Align the `wanted` pairs of grey thumbnails from the offsets `start`, whatever their brightness.

    Shapes: (pairs, side, side) twice, (pairs, 4) and (pairs,).

    >>> down, across = np.mgrid[:48, :48].astype(np.float32) + 0.5
    >>> whole, right_part = (np.sin(down / 5) * np.sin(x / 4) for x in (across, 4.8 + 0.9 * across))
    >>> found = align(whole[None], right_part[None], np.zeros((1, 4), np.float32), np.array([True]))
    >>> np.abs(found.offsets).astype(float).round(2).tolist(), bool(found.error < 0.001)
    ([[0.0, 0.0, 0.1, 0.0]], True)
    """
    offsets, going = start.copy(), np.flatnonzero(wanted)
    for scale, largest_error in _STEPS:
        one, other = _windows(first[going], second[going], offsets[going], scale)
        is_alike = 1 - np.vecdot(unit(_gradients(one)), unit(_gradients(other))) <= largest_error
        going = going[is_alike]
        moved = offsets[going] + _step(one[is_alike], other[is_alike], scale)
        offsets[going] = np.clip(moved, -_LARGEST_OFFSET, _LARGEST_OFFSET)
    gradients = [
        _gradients(window) for window in _windows(first[going], second[going], offsets[going], _FINE)
    ]
    one, other = map(unit, gradients)
    error, worst, strength = np.full((3, len(first)), np.inf, dtype=np.float32)
    error[going] = 1 - np.vecdot(one, other)
    worst[going] = np.abs(one - other).max(axis=1) / np.maximum(np.abs(one + other).max(axis=1) / 2, 1e-6)
    strength[going] = np.sqrt(np.maximum(*(np.square(each).mean(axis=1) for each in gradients)))
    return Alignment(offsets, error, worst, strength)


def colour_windows(first: NDArray[np.uint8], second: NDArray[np.uint8], offsets: Floats) -> Floats:
    """The aligned parts of pairs of RGB thumbnails, coarsely: (channels, 2, pairs, samples, samples)."""
    channels = [
        _windows(first[..., one].astype(np.float32), second[..., one].astype(np.float32), offsets, _COARSE)
        for one in range(3)
    ]
    return np.array(channels)


def colour_difference(both: Floats) -> Floats:
    """The largest difference in chroma within each pair of `colour_windows`, at equal contrast, in levels."""
    contrasts = np.maximum(both.std(axis=(0, 3, 4), keepdims=True), 1e-3)
    chroma = (both - both.mean(axis=0)) * contrasts.mean(axis=1, keepdims=True) / contrasts
    return np.asarray(np.abs(chroma[:, 0] - chroma[:, 1]).max(axis=(0, 2, 3)))


def is_other_shade(both: Floats) -> Bools:
    """A mask of the pairs of `colour_windows` that show a dark and a much paler thing on one plain ground.

    At equal contrast, a black and a grey shirt on white are one picture, and so are a red and a pink one.
    """
    corners = both[..., [0, 0, -1, -1], [0, -1, 0, -1]]
    ground = np.median(corners[:, :1], axis=3, keepdims=True)
    on_ground = (np.abs(corners - ground) <= _GROUND_NOISE).all(axis=(0, 1))
    darker, paler = np.sort(both.min(axis=(3, 4)), axis=1).swapaxes(0, 1)
    is_paler = (paler > _LARGEST_GAIN * darker + _LARGEST_LIFT).any(axis=0)
    return np.asarray(is_paler & (on_ground.sum(axis=1) >= 3))


def _step(first: Floats, second: Floats, scale: _Scale) -> Floats:
    """The change of the offsets that would make each pair of windows most alike, were they linear in it."""
    one, other, places = _standardised(first), _standardised(second), _places(scale)
    down, across = np.gradient((one + other) / 2, float(places[1] - places[0]), axis=(1, 2))
    rows = places[:, None]
    by_edge = [down * (1 - rows), -down * rows, across * (1 - places), -across * places]
    jacobian = np.stack(by_edge, axis=1).reshape(len(one), 4, scale.samples**2)
    # The damping keeps an edge still where the picture says nothing of it, as among parallel stripes.
    normal = jacobian @ jacobian.mT + 0.01 * np.eye(4, dtype=np.float32)
    return np.linalg.solve(normal, jacobian @ (other - one).reshape(len(one), scale.samples**2, 1))[..., 0]


def _windows(first: Floats, second: Floats, offsets: Floats, scale: _Scale) -> tuple[Floats, Floats]:
    """The parts of both pictures that the offsets leave, sampled on one grid."""
    return _window(first, np.maximum(offsets, 0), scale), _window(second, np.maximum(-offsets, 0), scale)


def _window(levels: Floats, cuts: Floats, scale: _Scale) -> Floats:
    top, bottom, left, right = cuts.T
    side = levels.shape[1]
    return np.asarray(_sampler(top, bottom, side, scale) @ levels @ _sampler(left, right, side, scale).mT)


def _sampler(start: Floats, end: Floats, side: int, scale: _Scale) -> Floats:
    """The (pairs, samples, side) weights that sample a line of pixels, without its start and its end."""
    pixels = (np.arange(side, dtype=np.float32) + 0.5) / side
    within = (pixels - start[:, None]) / (1 - start - end)[:, None]
    distances = (within[:, None, :] - _places(scale)[:, None]) / scale.blur
    weights = np.exp(-0.5 * np.minimum(np.square(distances), 40))  # smaller weights would be subnormal
    # The other picture ends at the cut, so what lies beyond it must not count. A pixel may lie partly beyond.
    inside = np.minimum(pixels - start[:, None], 1 - end[:, None] - pixels) * side + 0.5
    weights *= np.clip(inside, 0, 1)[:, None, :]
    return np.asarray(weights / weights.sum(axis=2, keepdims=True))


def _places(scale: _Scale) -> Floats:
    return np.linspace(_BORDER, 1 - _BORDER, scale.samples, dtype=np.float32)


def _standardised(windows: Floats) -> Floats:
    """Each window with a mean of 0 and a length of 1."""
    centred = windows - windows.mean(axis=(1, 2), keepdims=True)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=(1, 2), keepdims=True), 1e-3))


def _gradients(windows: Floats) -> Floats:
    """Each window's differences down and across, as one vector."""
    both = np.concatenate([np.diff(windows, axis=1), np.diff(windows, axis=2).mT], axis=1)
    return both.reshape(len(both), both.shape[1] * both.shape[2])
