"""Aligns pairs of thumbnails by cropping them, and measures how well they then agree.

The alignment is Lucas and Kanade's: Gauss-Newton steps on the squared difference, from coarse to fine. Its
four parameters are the `offsets` of the top, bottom, left and right edges, as shares of a side. A positive
offset cuts that edge of the first picture, and a negative one that of the second.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samekind.arrays import Floats, unit

_LUMINANCE = np.array([0.299, 0.587, 0.114], dtype=np.float32)
_LARGEST_OFFSET = 0.25
_BORDER = 0.04
"""No sample is taken this near to an edge, beyond which only the uncropped picture goes on."""


class Scale(NamedTuple):
    """How finely thumbnails are compared."""

    samples: int
    """The samples along each side."""
    blur: float
    """The standard deviation of the Gaussian around each sample, as a share of the side."""
    steps: int


COARSE = Scale(samples=14, blur=0.045, steps=4)
FINE = Scale(samples=36, blur=0.019, steps=2)


class Agreement(NamedTuple):
    """How well each pair of aligned pictures agrees."""

    detail: Floats
    """The correlation of their gradients."""
    worst: Floats
    """The largest difference between their gradients at any place, over the largest gradient."""


def grey(thumbnails: NDArray[np.uint8]) -> Floats:
    """The luminance of RGB thumbnails."""
    return np.asarray(thumbnails.astype(np.float32) @ _LUMINANCE)


def aligned(first: Floats, second: Floats, offsets: Floats, scale: Scale) -> Floats:
    """Better offsets for each pair of grey thumbnails. Shapes: (pairs, side, side) twice, and (pairs, 4)."""
    places = _places(scale)
    for _ in range(scale.steps):
        one, other = (_standardised(window) for window in _windows(first, second, offsets, scale))
        down, across = np.gradient((one + other) / 2, float(places[1] - places[0]), axis=(1, 2))
        rows = places[:, None]
        by_edge = [down * (1 - rows), -down * rows, across * (1 - places), -across * places]
        jacobian = np.stack(by_edge, axis=1).reshape(len(one), 4, scale.samples**2)
        # The damping keeps an edge still where the picture says nothing of it, as among parallel stripes.
        normal = jacobian @ jacobian.mT + 0.01 * np.eye(4, dtype=np.float32)
        step = np.linalg.solve(normal, jacobian @ (other - one).reshape(len(one), scale.samples**2, 1))
        offsets = np.clip(offsets + step[..., 0], -_LARGEST_OFFSET, _LARGEST_OFFSET)
    return offsets


def agreement(first: Floats, second: Floats, offsets: Floats, scale: Scale) -> Agreement:
    """How well each pair of grey thumbnails agrees under its offsets, whatever their brightness."""
    one, other = (_gradients(window) for window in _windows(first, second, offsets, scale))
    largest = np.abs(one + other).max(axis=1) / 2
    return Agreement(np.vecdot(one, other), np.abs(one - other).max(axis=1) / np.maximum(largest, 1e-6))


def colour_correlation(first: NDArray[np.uint8], second: NDArray[np.uint8], offsets: Floats) -> Floats:
    """The correlation of each pair of RGB thumbnails under its offsets, with the channels as one vector."""
    channels = [
        _windows(first[..., one].astype(np.float32), second[..., one].astype(np.float32), offsets, COARSE)
        for one in range(3)
    ]
    one, other = (_standardised(np.concatenate(windows, axis=1)) for windows in zip(*channels, strict=True))
    return np.asarray((one * other).sum(axis=(1, 2)))


def _windows(first: Floats, second: Floats, offsets: Floats, scale: Scale) -> tuple[Floats, Floats]:
    """The parts of both pictures that the offsets leave, sampled on one grid."""
    return _window(first, np.maximum(offsets, 0), scale), _window(second, np.maximum(-offsets, 0), scale)


def _window(levels: Floats, cuts: Floats, scale: Scale) -> Floats:
    top, bottom, left, right = cuts.T
    side = levels.shape[1]
    return np.asarray(_sampler(top, bottom, side, scale) @ levels @ _sampler(left, right, side, scale).mT)


def _sampler(start: Floats, end: Floats, side: int, scale: Scale) -> Floats:
    """The (pairs, samples, side) weights that sample a line of pixels, without its start and its end."""
    pixels = (np.arange(side, dtype=np.float32) + 0.5) / side
    within = (pixels - start[:, None]) / (1 - start - end)[:, None]
    distances = (within[:, None, :] - _places(scale)[:, None]) / scale.blur
    weights = np.exp(-0.5 * np.minimum(np.square(distances), 40))  # smaller weights would be subnormal
    return np.asarray(weights / weights.sum(axis=2, keepdims=True))


def _places(scale: Scale) -> Floats:
    return np.linspace(_BORDER, 1 - _BORDER, scale.samples, dtype=np.float32)


def _standardised(windows: Floats) -> Floats:
    """Each window with a mean of 0 and a length of 1."""
    centred = windows - windows.mean(axis=(1, 2), keepdims=True)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=(1, 2), keepdims=True), 1e-3))


def _gradients(windows: Floats) -> Floats:
    """Each window's differences down and across, as one unit vector."""
    both = np.concatenate([np.diff(windows, axis=1), np.diff(windows, axis=2).mT], axis=1)
    return unit(both.reshape(len(both), both.shape[1] * both.shape[2]))
