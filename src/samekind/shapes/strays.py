"""Points that are no part of the thing: a scanner's noise, or a fragment left far from a model.

`probes` are a sample of the distinct points, and each function returns which of `points` to keep.
"""

import numpy as np
from scipy import ndimage

from samekind.arrays import Bools, Doubles, Ints, blocks

_MOST_STRAYS = 0.05
_GAP, _FARTHEST = 1.5, 6.0

_VOXELS, _MOST_VOXELS = 24, 160
_SPECK = 0.002
_LEAST_HALO = 1.15


def before_the_gap(points: Doubles, probes: Doubles) -> Bools:
    """All but the few outermost points that lie beyond a wide gap. A thin pole has no gap, and stays."""
    middle = np.median(probes, axis=0)
    outer = np.sort(np.linalg.norm(probes - middle, axis=1))[int((1 - _MOST_STRAYS) * len(probes)) :]
    last = np.append((outer[1:] > _GAP * outer[:-1]) | (outer[1:] > _FARTHEST * outer[0]), True).argmax()
    radii = np.concatenate([np.linalg.norm(points[b] - middle, axis=1) for b in blocks(len(points), 8)])
    return np.asarray(radii <= _GAP * outer[last])


def without_halo(points: Doubles, probes: Doubles) -> Bools:
    """All but the specks, if a halo of them surrounds the cloud. A sparse part that is attached stays."""
    low, sides = probes.min(axis=0), np.ptp(probes, axis=0)
    core = np.ptp(np.quantile(probes, [_MOST_STRAYS, 1 - _MOST_STRAYS], axis=0), axis=0).max()
    width = max(core * max(1 / _VOXELS, 3 / len(probes) ** 0.5), sides.max() / _MOST_VOXELS)
    occupied = np.zeros((sides / width).astype(np.int64) + 3, dtype=bool)

    def voxels(chosen: Doubles) -> tuple[Ints, ...]:
        return tuple(((chosen - low) / width + 1).clip(0, np.array(occupied.shape) - 1).astype(np.int64).T)

    occupied[voxels(probes)] = True
    clusters = ndimage.label(occupied, np.ones((3, 3, 3)))[0]
    is_solid = (np.bincount(clusters[voxels(probes)]) > _SPECK * len(probes))[clusters]
    solid = probes[is_solid[voxels(probes)]]
    if (
        len(solid) < (1 - 2 * _MOST_STRAYS) * len(probes)
        or sides.sum() < _LEAST_HALO * np.ptp(solid, axis=0).sum()
    ):
        return np.ones(len(points), dtype=bool)
    return np.concatenate([is_solid[voxels(points[block])] for block in blocks(len(points), 8)])
