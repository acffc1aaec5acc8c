"""DCCA (Andrew et al., ICML 2013) and DCCAE (Wang et al., ICML 2015): CCA on a network's outputs."""

import math
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from samekind.methods.baselines.cross_modal import linear
from samekind.methods.baselines.cross_modal.training import (
    LEARNS_FROM_PAIRS,
    Batch,
    Context,
    CrossModal,
    Objective,
    layers,
)
from samekind.methods.capabilities import Capabilities
from samekind.methods.settings import NonNegative
from samekind.methods.spaces import ViewMaps

_RIDGE = 1e-3


def total_correlation(first: Tensor, second: Tensor) -> Tensor:
    """The sum of the canonical correlations of two views' outputs. Shapes: (pairs, d), (pairs, d) -> ()."""

    def whitened(outputs: Tensor) -> Tensor:
        centred = (outputs - outputs.mean(dim=0)).cpu().double() / math.sqrt(max(len(outputs) - 1, 1))
        factor = torch.linalg.cholesky_ex(centred.T @ centred + _RIDGE * torch.eye(centred.shape[1])).L
        # A Cholesky factor gives the square root's singular values, with a gradient that never divides by 0.
        solved: Tensor = torch.linalg.solve_triangular(factor, centred.T, upper=False)
        return solved

    correlations: Tensor = torch.linalg.svdvals((whitened(first) @ whitened(second).T).nan_to_num())
    return correlations.sum().float().to(first.device)


def _by_view(modules: nn.ModuleList, values: Tensor, domains: Tensor) -> Tensor:
    """Each row passed through its own view's module."""
    outputs = torch.cat([module(values[domains == view]) for view, module in enumerate(modules)])
    return outputs[domains.argsort(stable=True).argsort()]


class Correlation(Objective):
    """DCCA's objective, which is minus the total correlation of each two views."""

    def __init__(self, context: Context, dimensions: int) -> None:
        super().__init__()
        self._given, self.outputs = context.given, nn.Linear(context.width, dimensions, bias=False)
        nn.init.normal_(self.outputs.weight)

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        outputs = self.outputs(batch.features)
        return -batch.over_pairs(lambda first, second: total_correlation(outputs[first], outputs[second]))

    def maps(self, features: Tensor) -> ViewMaps:
        """The output layer followed by a linear CCA, without which the views do not agree axis by axis."""
        views = linear.views_of(self._given.to_samples(self.outputs(features)))
        cca = linear.canonical_maps(views, _RIDGE, self.outputs.out_features)
        return ViewMaps(self.outputs.weight.numpy(force=True).T @ cca.weights, cca.biases)


class Autoencoders(Correlation):
    """DCCAE's objective, which adds each view's reconstruction error to DCCA's."""

    def __init__(self, context: Context, dimensions: int, weight: float) -> None:
        super().__init__(context, dimensions)
        self._weight, self._inputs = weight, context.decoder_targets()
        decoders = (
            layers(dimensions, 256, 256, self._inputs.shape[1]) for _ in range(context.given.domain_count)
        )
        self.decoders = nn.ModuleList(decoders)

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        decoded = _by_view(self.decoders, self.outputs(batch.features), batch.domains)
        errors = (decoded - self._inputs[batch.rows]).square().sum(dim=1)
        return super().forward(batch) + self._weight * errors @ batch.view_weights


@dataclass(frozen=True)
class DCCA(CrossModal):
    """Deep canonical correlation analysis (Andrew et al., ICML 2013)."""

    learning_rate: float = 3e-3
    batch_size: int = 512
    """The size of a batch, which must hold many more pairs than there are dimensions."""
    dimensions: linear.Dimensions | None = None
    """The vectors' width. By default it is the number of classes."""

    CAPABILITIES: ClassVar[Capabilities] = LEARNS_FROM_PAIRS

    def objective(self, context: Context) -> Objective:
        return Correlation(context, self._dimensions(context))

    def _dimensions(self, context: Context) -> int:
        return min(
            linear.dimensions_without_labels(self.dimensions, context.given.class_count), linear.COMPONENTS
        )


@dataclass(frozen=True)
class DCCAE(DCCA):
    """Deep canonically correlated autoencoders (Wang et al., ICML 2015)."""

    reconstruction_weight: NonNegative = 1e-3
    """The weight λ of the reconstruction error."""

    def objective(self, context: Context) -> Objective:
        return Autoencoders(context, self._dimensions(context), self.reconstruction_weight)
