"""Deep CCA, and deep canonically correlated autoencoders."""

import math
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from samekind.methods.baselines.cross_modal.linear import (
    COMPONENTS,
    canonical_maps,
    dimensions_without_labels,
    views_of,
)
from samekind.methods.baselines.cross_modal.training import (
    LEARNS_FROM_PAIRS,
    Batch,
    CrossModal,
    Objective,
    Scene,
    by_view,
    layers,
)
from samekind.methods.capabilities import Capabilities
from samekind.methods.spaces import ViewMaps

RIDGE = 1e-3


def total_correlation(first: Tensor, second: Tensor) -> Tensor:
    """The sum of the singular values of CCA's T, for two views' outputs: (pairs, d), (pairs, d) -> ()."""

    def whitened(outputs: Tensor) -> Tensor:
        centred = (outputs - outputs.mean(dim=0)).cpu().double() / math.sqrt(max(len(outputs) - 1, 1))
        factor = torch.linalg.cholesky_ex(centred.T @ centred + RIDGE * torch.eye(centred.shape[1])).L
        # A Cholesky factor gives the square root's singular values, with a gradient that never divides by 0.
        solved: Tensor = torch.linalg.solve_triangular(factor, centred.T, upper=False)
        return solved

    correlations: Tensor = torch.linalg.svdvals((whitened(first) @ whitened(second).T).nan_to_num())
    return correlations.sum().float().to(first.device)


class Correlation(Objective):
    def __init__(self, scene: Scene, dimensions: int) -> None:
        super().__init__()
        self._given, self.outputs = scene.given, nn.Linear(scene.width, dimensions, bias=False)
        nn.init.normal_(self.outputs.weight)

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        outputs = self.outputs(batch.features)
        return -batch.over_pairs(lambda first, second: total_correlation(outputs[first], outputs[second]))

    def maps(self, features: Tensor) -> ViewMaps:
        """The outputs correlate, but not axis by axis, until a linear CCA has turned them."""
        columns = self.outputs(features), self._given.labels, self._given.domains, self._given.objects
        views = views_of(*(column.numpy(force=True) for column in columns))
        turned = canonical_maps(views, RIDGE, self.outputs.out_features)
        return ViewMaps(self.outputs.weight.numpy(force=True).T @ turned.weights, turned.biases)


class Autoencoders(Correlation):
    def __init__(self, scene: Scene, dimensions: int, weight: float) -> None:
        super().__init__(scene, dimensions)
        self._weight, self._inputs = weight, scene.inputs()
        decoders = (
            layers(dimensions, 256, 256, self._inputs.shape[1]) for _ in range(scene.given.domain_count)
        )
        self.decoders = nn.ModuleList(decoders)

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        decoded = by_view(self.decoders, self.outputs(batch.features), batch.domains)
        errors = (decoded - self._inputs[batch.rows]).square().sum(dim=1)
        return super().forward(batch) + self._weight * errors @ batch.view_weights


@dataclass(frozen=True)
class DCCA(CrossModal):
    learning_rate: float = 3e-3
    batch_size: int = 512
    """It must hold many more pairs than there are dimensions."""
    dimensions: int | None = None
    """By default as many as there are classes."""

    CAPABILITIES: ClassVar[Capabilities] = LEARNS_FROM_PAIRS

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(1, COMPONENTS, "dimensions")

    def objective(self, scene: Scene) -> Objective:
        return Correlation(scene, self._dimensions(scene))

    def _dimensions(self, scene: Scene) -> int:
        return min(dimensions_without_labels(self.dimensions, scene.given.class_count), COMPONENTS)


@dataclass(frozen=True)
class DCCAE(DCCA):
    reconstruction_weight: float = 1e-3
    """λ."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_within(0, math.inf, "reconstruction_weight")

    def objective(self, scene: Scene) -> Objective:
        return Autoencoders(scene, self._dimensions(scene), self.reconstruction_weight)
