"""Classifying items with a fitted space: the likeliest class, and the probability that it is right."""

import numpy as np

from samekind.arrays import Doubles, Floats, Ints, blocks
from samekind.errors import InputError
from samekind.methods.platt import platt_confidence
from samekind.methods.spaces import Space
from samekind.methods.spaces.kernel import KernelsByKind


def check_can_classify(class_count: int) -> None:
    """Raise `InputError` unless the fit has several classes to choose from."""
    if class_count < 2:
        raise InputError(
            "The fit has fewer than two classes, so there is nothing to choose from. "
            "Label items of two classes or more, and fit again."
        )


def classify(
    space: Space, features: Floats, domains: Ints, merged_into: Ints | None = None
) -> tuple[Ints, Doubles]:
    """Each item's likeliest class and the confidence in it. `merged_into` is as for `merge_columns`."""
    classes, confidence = np.empty(len(features), dtype=np.int64), np.empty(len(features))
    for block in blocks(*features.shape):
        probabilities = space.probabilities(features[block], domains[block])
        if merged_into is not None:
            merge_columns(probabilities, merged_into)
        classes[block] = probabilities.argmax(axis=1)
        confidence[block] = confidence_of(probabilities, space, features[block], domains[block])
    return classes, confidence


def confidence_of(probabilities: Floats, space: Space, features: Floats, domains: Ints) -> Doubles:
    """The probability that each item's likeliest class is right, calibrated if the space `is_calibrated`."""
    coefficients = _platt_coefficients(space)
    if coefficients is None or coefficients.size == 0:
        return np.asarray(probabilities.max(axis=1), dtype=np.float64)
    kinds = np.zeros(len(features), dtype=np.int64)
    if len(coefficients) > 1:
        for block in blocks(*features.shape):
            _, kinds[block] = space.centred_with_kinds(features[block], domains[block])
    return platt_confidence(probabilities, coefficients[kinds])


def is_calibrated(space: Space) -> bool:
    """Whether the fit has calibrated the space's confidence, as the default method does."""
    return _platt_coefficients(space) is not None


def merge_columns(probabilities: Floats, merged_into: Ints) -> None:
    """Move each class's probabilities, in place, to the column that `merged_into` names for it."""
    for column, target in enumerate(merged_into):
        if column != target:
            probabilities[:, target] += probabilities[:, column]
            probabilities[:, column] = 0


def _platt_coefficients(space: Space) -> Floats | None:
    """(kinds, 2): the slope and the intercept of each kind's classifier, or None if it is uncalibrated."""
    if not isinstance(space.classifier, KernelsByKind):
        return None
    rows = [kernel.platt for kernel in space.classifier.kernels if kernel.platt is not None]
    return np.stack(rows) if rows else None
