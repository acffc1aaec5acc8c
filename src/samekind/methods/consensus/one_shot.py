"""The classifier of a collection with about one object a class, such as a catalogue of products.

Held-out labels cannot weigh the scorers there, since a held-out object leaves its class empty. So each class
is scored by its prototype and its name together, at fixed weights:

    logit = ONE_SHOT_PICTURE_WEIGHT · exp(ONE_SHOT_SHARPNESS · cosine to the prototype)
            + ONE_SHOT_NAME_WEIGHT · cosine to the name

A near match to a prototype is decisive, and a distant one leaves the choice to the names. The cosine to a
prototype is taken after within-class whitening. That learns from altered copies of the pictures what
framing, background and light do to the features.
"""

import math

import numpy as np

from samekind.arrays import Floats, Ints, one_hot, unit
from samekind.methods.consensus import priors
from samekind.methods.consensus.scorers import NAMES
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring, KernelClassifier
from samekind.methods.spaces.whitening import class_means, within_class_metric


def has_one_object_a_class(samples: Samples) -> bool:
    """Whether there are few more objects, labelled or not, than there are classes."""
    return bool(samples.objects.max() < priors.ONE_SHOT_OBJECTS * samples.class_count)


def is_one_shot(samples: Samples) -> bool:
    """Whether the classifier above suits the samples. It needs class names, and one kind of item."""
    has_names = samples.class_words is not None and samples.zero_shot is None
    return has_names and len(samples.kinds) == 1 and has_one_object_a_class(samples)


def rows_to_alter(samples: Samples, seed: int) -> Ints:
    """The rows of which the classifier wants altered copies. There are none where they would show little."""
    rows = np.flatnonzero(samples.labelled)
    if not is_one_shot(samples) or len(rows) < priors.FEWEST_ALTERED:
        return rows[:0]
    return np.sort(np.random.default_rng(seed).permutation(rows)[: priors.MOST_ALTERED])


def one_shot_classifier(
    samples: Samples, beliefs: Floats, centring: Centring, stacking_weights: Floats
) -> KernelClassifier:
    """The classifier above, of samples that have class names.

    Held-out labels can tell whether the names mean anything, so names that earned a small stacking weight,
    such as codes, count for less.
    """
    assert samples.class_words is not None
    centred = centring.apply(samples.features, samples.domains)
    members = one_hot(beliefs.argmax(axis=1), samples.class_count)
    means = class_means(centred, members)
    if (copies := samples.altered) is not None:
        centred = np.vstack([centred, centring.apply(copies.features, samples.domains[copies.rows])])
        has_copies = members[copies.rows].sum(axis=0) > 0
        members = np.vstack([members, members[copies.rows]])
        shifts = class_means(centred, members) - means
        # Classes without copies move alike, or the others would be nearer to every real photo.
        means += np.where(has_copies[:, None], shifts, shifts[has_copies].mean(axis=0))
    metric = within_class_metric(centred, members)
    trust_in_names = min(stacking_weights[NAMES] / priors.TRUSTED_NAME_WEIGHT, 1)
    words = unit(samples.class_words - samples.class_words.mean(axis=0)).T
    # The kernel is exp(point · landmark - 1), so a longer landmark makes it sharper.
    landmarks = priors.ONE_SHOT_SHARPNESS * unit(means @ metric)
    count = samples.class_count
    return KernelClassifier(
        projection=metric,
        landmarks=landmarks,
        landmark_weights=np.float32(priors.ONE_SHOT_PICTURE_WEIGHT * math.e)
        * np.eye(count, dtype=np.float32),
        prototypes=np.zeros_like(landmarks.T),
        words=np.float32(trust_in_names * priors.ONE_SHOT_NAME_WEIGHT) * words,
        bias=np.zeros(count, np.float32),
    )
