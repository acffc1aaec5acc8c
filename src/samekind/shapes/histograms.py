"""Smooth three-dimensional histograms, and the box that a shape's are laid over."""

import numpy as np

from samekind.arrays import Floats

_THINNEST = 0.05
"""Of the longest side. A flat part's thickness is not stretched to fill its box."""


def boxed(points: Floats) -> tuple[Floats, Floats]:
    """The points stretched to fill [-1, 1]³, and the box's sides as shares of the longest."""
    low, high = points.min(axis=0), points.max(axis=0)
    sides = np.maximum(high - low, _THINNEST * (high - low).max())
    return (2 * points - low - high) / sides, sides / sides.max()


def histogram(values: Floats, nodes: tuple[int, int, int], weights: Floats | None = None) -> Floats:
    """The square roots of the shares of `values` around each node of a grid over [-1, 1]³.

    Each row is divided among its eight nearest nodes, so a small move makes a small change. `weights`
    divide it further among w channels. Shapes: (n, 3), (n, w) -> (*nodes, w).
    """
    count = len(values)
    x, y, z = (
        np.maximum(1 - np.abs(column - np.linspace(-1, 1, n, dtype=np.float32)[:, None]) * ((n - 1) / 2), 0)
        for column, n in zip(values.T, nodes, strict=True)
    )
    channels = z if weights is None else (z[:, None] * weights.T).reshape(-1, count)
    sums = (x[:, None] * y).reshape(-1, count) @ channels.T
    return np.asarray(np.sqrt(sums / count).reshape(*nodes, -1))
