"""The default method's classifier, which sums the logits of a kernel machine and of a linear model."""

from dataclasses import dataclass

from samekind.arrays import Array, Floats, softmax, unit
from samekind.methods.spaces.layers import exp_in_place, linear
from samekind.methods.spaces.parts import KindRows


def rbf_kernel(points: Array, landmarks: Floats) -> Floats:
    """The Gaussian kernel exp(a·b - 1), which is exp(-|a - b|² / 2) for unit vectors.

    Shapes: (points, width), (landmarks, width) -> (points, landmarks).
    """
    cosines = linear(points, landmarks.T)
    cosines -= 1
    kernel: Floats = exp_in_place(cosines)
    return kernel


@dataclass(frozen=True)
class KernelClassifier:
    """The classifier of one kind of item."""

    projection: Floats
    """(width, components): from centred features to the points that the kernel compares."""
    landmarks: Floats
    """(landmarks, components): the points that the kernel compares an item with. Longer ones sharpen it."""
    landmark_weights: Floats
    """(landmarks, classes): from the kernel's values to logits."""
    prototypes: Floats
    """(components, classes): from an item's point to logits."""
    words: Floats
    """(width, classes): the weighted text features of the class names."""
    bias: Floats
    """(classes,)."""
    platt: Floats | None = None
    """The coefficients of `methods.platt`, which give the confidence. Libraries of format 1 lack them."""

    def probabilities(self, centred: Array) -> Array:
        """The class probabilities of centred features. Shapes: (items, width) -> (items, classes)."""
        points = unit(linear(centred, self.projection))
        by_kernel = linear(rbf_kernel(points, self.landmarks), self.landmark_weights)
        return softmax(by_kernel + linear(points, self.prototypes) + linear(centred, self.words, self.bias))


@dataclass(frozen=True)
class KernelsByKind:
    """A classifier that has a `KernelClassifier` for each kind of item."""

    kernels: tuple[KernelClassifier, ...]

    def probabilities(self, rows: KindRows) -> Array:
        return self.kernels[rows.kind].probabilities(rows.centred)
