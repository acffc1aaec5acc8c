"""The default method's classifier: a kernel machine and a linear one, summed."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, softmax, unit


def rbf_kernel(points: Floats, landmarks: Floats) -> Floats:
    """A Gaussian kernel between unit vectors: exp(-|a - b|² / 2)."""
    cosines: Floats = points @ landmarks.T
    cosines -= 1
    np.exp(cosines, out=cosines)
    return cosines


@dataclass(frozen=True)
class KernelClassifier:
    projection: Floats
    """(width, components): from centred features to the points that the kernel compares."""
    landmarks: Floats
    """(landmarks, components)."""
    landmark_weights: Floats
    """(landmarks, classes)."""
    prototypes: Floats
    """(components, classes)."""
    words: Floats
    """(width, classes)."""
    bias: Floats
    """(classes,)."""

    def probabilities(self, centred: Floats) -> Floats:
        points = unit(centred @ self.projection)
        by_neighbours = rbf_kernel(points, self.landmarks) @ self.landmark_weights
        return softmax(by_neighbours + points @ self.prototypes + centred @ self.words + self.bias)
