"""The items that each kind's scorers learn from, as the points that they compare."""

from dataclasses import dataclass

import numpy as np

from samekind.arrays import Floats, Ints, blocks, unit
from samekind.methods.consensus import priors
from samekind.methods.samples import Samples
from samekind.methods.spaces import Centring
from samekind.methods.statistics import averaging, principal_axes, principal_projection

_ENOUGH_FOR_AXES = 30_000
_ENOUGH_FOR_SPREAD = 5_000


@dataclass(frozen=True)
class Subset:
    """One kind's own items, and those that it borrows from other kinds."""

    rows: Ints
    """(items,): their rows among the samples."""
    objects: Ints
    """(items,): their objects, numbered from 0 without gaps."""
    places: Ints
    """(all objects,): each object's number here, or -1."""
    shares: Floats
    """(all objects,): how much of each object is of this kind."""
    projection: Floats
    """(width, components)."""
    points: Floats
    """(items, components), of unit length."""
    words: Floats
    """(width, classes): centred features times this are the scores by class name."""
    word_points: Floats
    names: Floats
    """(objects, rank) and (rank, classes): two factors of the objects' scores by class name."""

    @classmethod
    def of(cls, samples: Samples, centring: Centring, kind: int, rows: Ints, scales: Floats) -> "Subset":
        """`scales` are the factors on the columns, which are 0 where the kind has none."""
        objects, columns = samples.objects, samples.kinds.columns(kind).astype(np.float32)

        def centred(some: Ints) -> Floats:
            return unit(centring.apply(samples.features[some], samples.domains[some]) * columns)

        sample = centred(rows[:: 1 + len(rows) // _ENOUGH_FOR_AXES])
        components = min(max(priors.COMPONENTS, 4 * samples.class_count), priors.MOST_COMPONENTS)
        projection = scales[:, None] * principal_projection(
            unit(sample * scales), components, priors.WHITENING
        )
        words = _word_directions(samples.class_words, len(columns))
        # The names span no more columns than the features have, however many classes there are.
        axes = principal_axes(words.T, min(words.shape))[1] if words.shape[1] > len(words) else None
        word_axes = words if axes is None else axes
        points = np.empty((len(rows), projection.shape[1]), np.float32)
        by_words = np.empty((len(rows), word_axes.shape[1]), np.float32)
        for block in blocks(len(rows), len(columns)):
            features = sample[block] if len(sample) == len(rows) else centred(rows[block])
            points[block], by_words[block] = unit(features @ projection), features @ word_axes
        held, numbers = np.unique(objects[rows], return_inverse=True)
        places = np.full(objects.max() + 1, -1)
        places[held] = np.arange(len(held))
        word_points = averaging(numbers) @ by_words
        names = np.eye(words.shape[1], dtype=np.float32) if axes is None else axes.T @ words
        spread = (word_points[:: 1 + len(held) // _ENOUGH_FOR_SPREAD] @ names).std() + np.float32(1e-9)
        shares = _shares(samples, kind)
        return cls(
            rows, numbers, places, shares, projection, points, words / spread, word_points, names / spread
        )


def choose_rows(samples: Samples, kind: int, order: Ints, enough: int) -> Ints:
    """A kind's own items, with each label topped up to its share of `enough` items.

    Five photos teach little. So items are borrowed, in `order`, from the other kinds that share some columns:
    photos borrow the meshes' views, and meshes the photos.
    """
    chosen = samples.item_kinds == kind
    has_columns = (samples.kinds.held @ samples.kinds.held[kind])[samples.item_kinds]
    spare = order[(has_columns & (_shares(samples, kind)[samples.objects] == 0))[order]]
    quota = max(enough // samples.class_count, priors.LEAST_QUOTA)
    counts = np.bincount(samples.labels[chosen & samples.labelled], minlength=samples.class_count)
    for label in np.flatnonzero(counts < quota):
        chosen[spare[samples.labels[spare] == label][: quota - counts[label]]] = True
    return np.flatnonzero(chosen)


def _shares(samples: Samples, kind: int) -> Floats:
    objects = samples.objects
    return (np.bincount(objects, samples.item_kinds == kind) / np.bincount(objects)).astype(np.float32)


def _word_directions(class_words: Floats | None, width: int) -> Floats:
    """(width, classes) or, without names, one column of zeros for all classes."""
    if class_words is None:
        return np.zeros((width, 1), np.float32)
    return unit(class_words - class_words.mean(axis=0)).T
