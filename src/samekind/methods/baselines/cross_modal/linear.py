"""CCA (Hotelling), GMA (Sharma et al., CVPR 2012) and MvDA (Kan et al., TPAMI 2016).

Each learns a linear map for every view, from one generalised eigenproblem over all the views.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
import torch
from scipy import linalg

from samekind.arrays import Doubles, Floats, Ints, one_hot
from samekind.errors import InputError
from samekind.methods.beliefs import direction_logits, object_beliefs
from samekind.methods.capabilities import Capabilities
from samekind.methods.method import Learned
from samekind.methods.neural import Supervision
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.settings import Positive, Range, Settings
from samekind.methods.spaces import Centring, Space, ViewMaps
from samekind.methods.spaces.whitening import class_means
from samekind.methods.statistics import averaging, principal_axes
from samekind.progress import SILENT, Progress

COMPONENTS = 256
"""The most principal components that a view is reduced to."""
_FEWEST_DIMENSIONS = 8
"""The fewest dimensions by default for a method that reads no labels, and so may have no classes to count."""

Dimensions = Annotated[int, Range(at_least=1, at_most=COMPONENTS)]


class View(NamedTuple):
    """A domain's items in its principal components, scaled to a mean variance of 1."""

    points: Doubles
    labels: Ints
    objects: Ints
    mean: Floats
    axes: Doubles

    @classmethod
    def of(cls, rows: Floats, labels: Ints, objects: Ints) -> "View":
        mean = rows.mean(axis=0)
        if (rows != mean).any():
            squares, axes = principal_axes(rows - mean, COMPONENTS)
        else:
            squares, axes = np.ones(1, np.float32), np.zeros_like(mean[:, None])
        scaled = axes.astype(np.float64) / np.sqrt(squares.mean() / len(rows) + 1e-12)
        return cls((rows - mean) @ scaled, labels, objects, mean, scaled)

    def by_class(self, class_count: int) -> tuple[Doubles, Doubles, Doubles]:
        """The classes' sizes and means, and the sum of x xᵀ over the labelled items."""
        members = one_hot(self.labels, class_count).astype(np.float64)
        known = self.points[self.labels != ABSENT]
        return members.sum(axis=0), class_means(self.points, members), known.T @ known


def views_of(samples: Samples) -> list[View]:
    """A view for each domain that has items."""
    masks = (samples.domains == domain for domain in np.unique(samples.domains))
    return [View.of(samples.features[own], samples.labels[own], samples.objects[own]) for own in masks]


def solve(
    views: Sequence[View], numerator: Doubles, denominator: Doubles, ridge: float, dimensions: int
) -> ViewMaps:
    """The leading solutions w of numerator·w = ρ·(denominator + ridge·I)·w, as a map for each view."""
    _, ascending = linalg.eigh(numerator, denominator + ridge * np.eye(len(denominator)))
    vectors = ascending[:, ::-1][:, :dimensions]
    parts = np.split(vectors, np.cumsum([view.points.shape[1] for view in views])[:-1])
    weights = np.stack([view.axes @ part for view, part in zip(views, parts, strict=True)])
    biases = -np.einsum("vi,vij->vj", [view.mean for view in views], weights)
    return ViewMaps(weights.astype(np.float32), biases.astype(np.float32))


def canonical_maps(views: Sequence[View], ridge: float, dimensions: int) -> ViewMaps:
    """The maps of CCA. For more than two views, they maximise the sum of the pairs' covariances."""
    pooled = []
    for view in views:
        objects, numbers = np.unique(view.objects, return_inverse=True)
        pooled.append((objects, averaging(numbers) @ view.points))
    blocks = [[np.zeros((a.shape[1], b.shape[1])) for _, b in pooled] for _, a in pooled]
    for (m, (objects, points)), (r, (others, other_points)) in permutations(enumerate(pooled), 2):
        shared, here, there = np.intersect1d(objects, others, return_indices=True)
        blocks[m][r] = points[here].T @ other_points[there] / max(len(shared) - 1, 1)
    covariances = [points.T @ points / max(len(points) - 1, 1) for _, points in pooled]
    # Past the second widest view's width, the solutions may be those of negative correlation.
    dimensions = min(dimensions, sorted(map(len, covariances))[-2])
    return solve(views, np.block(blocks), linalg.block_diag(*covariances), ridge, dimensions)


def dimensions_without_labels(asked: int | None, class_count: int) -> int:
    """The number of dimensions for a method that reads no labels: as asked, or else one for each class."""
    return asked or max(class_count, _FEWEST_DIMENSIONS)


def _with_partners_labels(samples: Samples) -> Ints:
    """The labels, in which an unlabelled item has taken one from another item of its object."""
    by_object = np.full(samples.objects.max() + 1, ABSENT)
    by_object[samples.objects[samples.labelled]] = samples.labels[samples.labelled]
    return np.where(samples.labelled, samples.labels, by_object[samples.objects])


@dataclass(frozen=True)
class Linear(Settings, ABC):
    """The base of the linear methods. A subclass solves for the `maps`."""

    ridge: Annotated[float, Range(at_least=1e-9)] = 0.1
    """What is added to the diagonal of a view's covariance, whose mean is 1."""
    dimensions: Dimensions | None = None
    """The vectors' width. By default it is the number of classes, or one fewer if the method reads labels."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(domains_are_views=True)
    TRIED: ClassVar[tuple[str, tuple[float, ...]]] = "ridge", (0.01, 0.1, 1.0, 10.0)

    @abstractmethod
    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps: ...

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        centring, given = Centring.fit(samples), Supervision.of(samples)
        centred = centring.apply(samples.features, samples.domains)
        labels = _with_partners_labels(samples)
        labelled_domains = np.unique(samples.domains[labels != ABSENT])
        if not self.CAPABILITIES.needs_pairs and len(labelled_domains) < samples.domain_count:
            raise InputError(
                f"{type(self).__name__} learns each domain's map from its labels, and one domain has "
                "none, even through its objects. Label some of its items, or choose another method."
            )
        maps = self.maps(views_of(replace(samples, features=centred, labels=labels)), samples.class_count)
        vectors = torch.from_numpy(maps.apply(centred, samples.domains))
        beliefs = object_beliefs(direction_logits(vectors, given), given).numpy()
        return Learned(Space.fit(samples, beliefs, centring, None, "centred", maps), beliefs)


@dataclass(frozen=True)
class CCA(Linear):
    """Canonical correlation analysis (Hotelling): the axes on which an object's views correlate most."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(
        domains_are_views=True, needs_pairs=True, needs_classes=False
    )

    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps:
        return canonical_maps(views, self.ridge, dimensions_without_labels(self.dimensions, class_count))


@dataclass(frozen=True)
class GMA(Linear):
    """Generalised multiview analysis (Sharma et al., CVPR 2012), in its LDA form.

    Each view separates the classes, and the views' class means are made to agree.
    """

    alpha: Positive = 10.0
    """The weight α of the agreement between the views' class means."""

    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps:
        classes, within, between = [], [], []
        for sizes, means, squares in (view.by_class(class_count) for view in views):
            count = max(sizes.sum(), 1)
            classes.append(means / np.sqrt(class_count))  # so that Z Zᵀ is on the scatters' scale
            between.append(means.T @ (means * sizes[:, None]) / count)
            within.append(squares / count - between[-1])
        numerator = [
            [between[m] if m == r else self.alpha * own.T @ other for r, other in enumerate(classes)]
            for m, own in enumerate(classes)
        ]
        # This is the paper's γ for any number of views: each scatter is brought to the mean trace.
        traces = np.array([np.trace(scatter) for scatter in within]).clip(1e-9)
        denominator = linalg.block_diag(
            *(one * traces.mean() / trace for one, trace in zip(within, traces, strict=True))
        )
        return solve(views, np.block(numerator), denominator, self.ridge, self.dimensions or class_count - 1)


@dataclass(frozen=True)
class MvDA(Linear):
    """Multi-view discriminant analysis (Kan et al., TPAMI 2016): LDA of all views, each in its own block."""

    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps:
        sizes, means, squares = zip(*(view.by_class(class_count) for view in views), strict=True)
        sums = np.hstack([mean * size[:, None] for mean, size in zip(means, sizes, strict=True)])
        totals, overall = np.sum(sizes, axis=0), sums.sum(axis=0)
        shared = sums.T @ (sums / np.maximum(totals, 1)[:, None])
        between = shared - np.outer(overall, overall) / totals.sum()
        within = linalg.block_diag(*squares) - shared
        count = totals.sum() / len(views)
        return solve(views, between / count, within / count, self.ridge, self.dimensions or class_count - 1)
