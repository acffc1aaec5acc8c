"""Finds outliers: a scanner's noise, or a fragment that was left far from a model.

Each function takes all the points and a sample of the distinct ones, and returns a mask of the points to
keep.
"""

import numpy as np
import scipy

from samekind.arrays import Bools, Doubles, Ints, blocks

_MAX_OUTLIER_SHARE = 0.05
_GAP_RATIO = 1.5  # between one radius and the next
_MAX_RADIUS_RATIO = 6.0  # to the radius that holds all but _MAX_OUTLIER_SHARE of the points

_CORE_VOXELS = 24  # across the bulk of the cloud
_MAX_VOXELS = 160  # across all of it
_MIN_CLUSTER_SHARE = 0.002
_MIN_HALO_RATIO = 1.15  # of the box's sides with the small clusters to its sides without them


def radial_inliers(points: Doubles, sample: Doubles) -> Bools:
    """Keep all but the few outermost points beyond a wide radial gap. A thin pole has no gap, and stays."""
    middle = np.median(sample, axis=0)
    outer = np.sort(np.linalg.norm(sample - middle, axis=1))[int((1 - _MAX_OUTLIER_SHARE) * len(sample)) :]
    is_beyond = (outer[1:] > _GAP_RATIO * outer[:-1]) | (outer[1:] > _MAX_RADIUS_RATIO * outer[0])
    last = np.append(is_beyond, True).argmax()
    radii = np.concatenate([np.linalg.norm(points[b] - middle, axis=1) for b in blocks(len(points), 8)])
    return np.asarray(radii <= _GAP_RATIO * outer[last])


def cluster_inliers(points: Doubles, sample: Doubles) -> Bools:
    """Keep all but the tiny clusters of connected voxels, if a halo of those surrounds the cloud.

    A sparse part that is attached to the rest stays.
    """
    low, sides = sample.min(axis=0), np.ptp(sample, axis=0)
    core = np.ptp(np.quantile(sample, [_MAX_OUTLIER_SHARE, 1 - _MAX_OUTLIER_SHARE], axis=0), axis=0).max()
    width = max(core * max(1 / _CORE_VOXELS, 3 / len(sample) ** 0.5), sides.max() / _MAX_VOXELS)
    occupied = np.zeros((sides / width).astype(np.int64) + 3, dtype=bool)

    def voxels(chosen: Doubles) -> tuple[Ints, ...]:
        return tuple(((chosen - low) / width + 1).clip(0, np.array(occupied.shape) - 1).astype(np.int64).T)

    occupied[voxels(sample)] = True
    clusters = scipy.ndimage.label(occupied, np.ones((3, 3, 3)))[0]
    is_inlier = (np.bincount(clusters[voxels(sample)]) > _MIN_CLUSTER_SHARE * len(sample))[clusters]
    inliers = sample[is_inlier[voxels(sample)]]
    are_too_few = len(inliers) < (1 - 2 * _MAX_OUTLIER_SHARE) * len(sample)
    if are_too_few or sides.sum() < _MIN_HALO_RATIO * np.ptp(inliers, axis=0).sum():
        return np.ones(len(points), dtype=bool)
    return np.concatenate([is_inlier[voxels(points[block])] for block in blocks(len(points), 8)])
