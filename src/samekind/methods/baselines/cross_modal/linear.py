"""CCA, GMA and MvDA: a linear map for each view, from one generalised eigenproblem over them all."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from scipy import linalg

from samekind.arrays import Doubles, Floats, Ints
from samekind.errors import InputError
from samekind.methods.beliefs import mean_logits, object_beliefs
from samekind.methods.capabilities import Capabilities
from samekind.methods.method import Learned, Settings
from samekind.methods.neural import Supervision
from samekind.methods.samples import ABSENT, Samples
from samekind.methods.spaces import Centring, Space, ViewMaps
from samekind.methods.statistics import averaging, principal_axes
from samekind.progress import SILENT, Progress

COMPONENTS = 256
_FEWEST_DIMENSIONS = 8
"""For a method that reads no labels, and so may be given none to count."""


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
        squares, axes = (
            principal_axes(rows - mean, COMPONENTS)
            if (rows != mean).any()
            else (np.ones(1), 0 * mean[:, None])
        )
        scaled = axes.astype(np.float64) / np.sqrt(squares.mean() / len(rows) + 1e-12)
        return cls((rows - mean) @ scaled, labels, objects, mean, scaled)

    def by_class(self, class_count: int) -> tuple[Doubles, Doubles, Doubles]:
        """The classes' sizes and means, and the sum of x xᵀ over the labelled items."""
        members = (self.labels[:, None] == np.arange(class_count)).astype(np.float64)
        sizes, known = members.sum(axis=0), self.points[self.labels != ABSENT]
        return sizes, members.T @ self.points / np.maximum(sizes, 1)[:, None], known.T @ known


def views_of(rows: Floats, labels: Ints, domains: Ints, objects: Ints) -> list[View]:
    return [View.of(rows[own], labels[own], objects[own]) for own in domains == np.unique(domains)[:, None]]


def solve(views: Sequence[View], wanted: Doubles, spread: Doubles, ridge: float, dimensions: int) -> ViewMaps:
    """The leading solutions of wanted·w = ρ·(spread + ridge·I)·w, split by view."""
    vectors = linalg.eigh(wanted, spread + ridge * np.eye(len(spread)))[1][:, ::-1][:, :dimensions]
    parts = np.split(vectors, np.cumsum([view.points.shape[1] for view in views])[:-1])
    weights = np.stack([view.axes @ part for view, part in zip(views, parts, strict=True)])
    biases = -np.einsum("vi,vij->vj", [view.mean for view in views], weights)
    return ViewMaps(weights.astype(np.float32), biases.astype(np.float32))


def canonical_maps(views: Sequence[View], ridge: float, dimensions: int) -> ViewMaps:
    """For two views this is CCA. For more, it maximises the sum of the pairs' covariances."""
    pooled = []
    for view in views:
        objects, numbers = np.unique(view.objects, return_inverse=True)
        pooled.append((objects, averaging(numbers) @ view.points))
    blocks = [[np.zeros((a.shape[1], b.shape[1])) for _, b in pooled] for _, a in pooled]
    for (m, (objects, points)), (r, (others, other_points)) in permutations(enumerate(pooled), 2):
        shared, here, there = np.intersect1d(objects, others, return_indices=True)
        blocks[m][r] = points[here].T @ other_points[there] / max(len(shared) - 1, 1)
    spreads = [points.T @ points / max(len(points) - 1, 1) for _, points in pooled]
    # Past the second widest view's width, the solutions may be those of negative correlation.
    return solve(
        views,
        np.block(blocks),
        linalg.block_diag(*spreads),
        ridge,
        min(dimensions, sorted(map(len, spreads))[-2]),
    )


def dimensions_without_labels(asked: int | None, class_count: int) -> int:
    return asked or max(class_count, _FEWEST_DIMENSIONS)


def _with_partners_labels(samples: Samples) -> Ints:
    """An unlabelled item takes a label from its object."""
    by_object = np.full(samples.objects.max() + 1, ABSENT)
    by_object[samples.objects[samples.labelled]] = samples.labels[samples.labelled]
    return np.where(samples.labelled, samples.labels, by_object[samples.objects])


@dataclass(frozen=True)
class Linear(Settings, ABC):
    ridge: float = 0.1
    """Added to the diagonal of a view's covariance, whose mean is 1."""
    dimensions: int | None = None
    """By default as many as there are classes or, for a method that reads the labels, one fewer."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(domains_are_views=True)
    TRIED: ClassVar[tuple[str, tuple[float, ...]]] = "ridge", (0.01, 0.1, 1.0, 10.0)

    def __post_init__(self) -> None:
        self._require_within(1e-9, math.inf, "ridge")
        self._require_within(1, COMPONENTS, "dimensions")

    @abstractmethod
    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps: ...

    def fit(self, samples: Samples, seed: int = 0, progress: Progress = SILENT) -> Learned:
        centring, given = Centring.fit(samples), Supervision.of(samples)
        centred, labels = centring.apply(samples.features, samples.domains), _with_partners_labels(samples)
        if (
            not self.CAPABILITIES.needs_pairs
            and len(np.unique(samples.domains[labels != ABSENT])) < samples.domain_count
        ):
            raise InputError(
                f"{type(self).__name__} learns each domain's map from its labels, and one domain has "
                "none, even through its objects. Label some of its items, or choose another method."
            )
        maps = self.maps(views_of(centred, labels, samples.domains, samples.objects), samples.class_count)
        vectors = torch.from_numpy(maps.apply(centred, samples.domains))
        beliefs = object_beliefs(mean_logits(vectors, given), given).numpy()
        return Learned(replace(Space.fit(samples, beliefs, centring, None, "centred"), maps=maps), beliefs)


@dataclass(frozen=True)
class CCA(Linear):
    """The directions along which an object's views correlate most."""

    CAPABILITIES: ClassVar[Capabilities] = Capabilities(
        domains_are_views=True, needs_pairs=True, needs_classes=False
    )

    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps:
        return canonical_maps(views, self.ridge, dimensions_without_labels(self.dimensions, class_count))


@dataclass(frozen=True)
class GMA(Linear):
    """Generalised multiview analysis in its LDA form: each view parts the classes, and their means agree."""

    alpha: float = 10.0
    """The weight of that agreement."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_above_0("alpha")

    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps:
        classes, within, between = [], [], []
        for sizes, means, squares in (view.by_class(class_count) for view in views):
            count = max(sizes.sum(), 1)
            classes.append(means / np.sqrt(class_count))  # so that Z Zᵀ is on the scatters' scale
            between.append(means.T @ (means * sizes[:, None]) / count)
            within.append(squares / count - between[-1])
        wanted = [
            [between[m] if m == r else self.alpha * own.T @ other for r, other in enumerate(classes)]
            for m, own in enumerate(classes)
        ]
        # γ, but with any number of views: each is brought to the mean trace.
        traces = np.array([np.trace(scatter) for scatter in within]).clip(1e-9)
        spread = linalg.block_diag(
            *(one * traces.mean() / trace for one, trace in zip(within, traces, strict=True))
        )
        return solve(views, np.block(wanted), spread, self.ridge, self.dimensions or class_count - 1)


@dataclass(frozen=True)
class MvDA(Linear):
    """Multi-view discriminant analysis: LDA of all views together, each in a block of its own."""

    def maps(self, views: Sequence[View], class_count: int) -> ViewMaps:
        sizes, means, squares = zip(*(view.by_class(class_count) for view in views), strict=True)
        sums = np.hstack([mean * size[:, None] for mean, size in zip(means, sizes, strict=True)])
        totals, overall = np.sum(sizes, axis=0), sums.sum(axis=0)
        shared = sums.T @ (sums / np.maximum(totals, 1)[:, None])
        between, within = (
            shared - np.outer(overall, overall) / totals.sum(),
            linalg.block_diag(*squares) - shared,
        )
        count = totals.sum() / len(views)
        return solve(views, between / count, within / count, self.ridge, self.dimensions or class_count - 1)
