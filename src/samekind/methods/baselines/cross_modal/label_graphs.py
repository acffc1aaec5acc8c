"""ALGCN and DAGNN: the classes' vectors come out of a graph network, and score the items by cosine."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, layer_norm, leaky_relu, mse_loss, normalize

from samekind.methods.baselines.cross_modal.dscmr import label_loss, similarity_loss
from samekind.methods.baselines.cross_modal.training import Batch, CrossModal, Objective, Scene, layers

EMBEDDING, HIDDEN = 300, 256
GRAPH_RATE = 5e-3


def degree_normalised(adjacency: Tensor) -> Tensor:
    scales = adjacency.sum(dim=1).clamp(min=1e-6).rsqrt()
    return scales[:, None] * adjacency * scales


def reversed_gradient(values: Tensor) -> Tensor:
    return 2 * values.detach() - values


class LabelGraph(Objective):
    """With one label an item, no two labels co-occur, and the graph starts as the identity."""

    embeddings: Tensor

    def __init__(self, scene: Scene, depth: int) -> None:
        super().__init__()
        self.register_buffer("embeddings", torch.randn(scene.given.class_count, EMBEDDING))
        widths = [EMBEDDING] + [HIDDEN] * (depth - 1)
        self.convolutions = nn.ModuleList(nn.Linear(width, HIDDEN, bias=False) for width in widths)
        self.joining = nn.Linear(depth * HIDDEN, scene.width)

    def class_vectors(self, graphs: Tensor | None) -> Tensor:
        """`graphs` is (depth, classes, classes), or None for the identity."""
        hops = [self.embeddings]
        for depth, convolution in enumerate(self.convolutions):
            hops.append(
                leaky_relu(convolution(hops[-1] if graphs is None else graphs[depth] @ hops[-1]), 0.2)
            )
        return normalize(self.joining(torch.cat(hops[1:], dim=1)))

    def by_labels(self, batch: Batch, graphs: Tensor | None) -> Tensor:
        known = batch.labelled
        return label_loss(known.features @ self.class_vectors(graphs).T, known) + 0.2 * similarity_loss(known)


class AdaptiveGraph(LabelGraph):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, depth=3)
        self.links = nn.Parameter(0.01 * torch.rand(3, scene.given.class_count, scene.given.class_count))

    def learning_rates(self) -> Mapping[str, float]:
        return {"links": GRAPH_RATE}

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        own = torch.eye(len(self.embeddings), device=self.links.device)
        graphs = torch.stack([degree_normalised((own + 0.5 * links).relu()) for links in self.links])
        sparse = (own + (torch.rand(graphs.shape) < 0.2).to(own.device)).clamp(max=0.5)
        return self.by_labels(batch, graphs) + 0.5 * len(graphs) * mse_loss(graphs, sparse)


class DualAdversaries(LabelGraph):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, depth=4)
        self._inputs, views = scene.inputs(), range(scene.given.domain_count)
        width = self._inputs.shape[1]
        self.decoders = nn.ModuleList(layers(scene.width, HIDDEN, width) for _ in views)
        self.discriminators = nn.ModuleList(
            layers(width, max(width // 4, 4), max(width // 16, 4), 2) for _ in views
        )

    def forward(self, batch: Batch, step: int = 0) -> Tensor:
        loss = self.by_labels(batch, None)
        for view, (decoder, discriminator) in enumerate(zip(self.decoders, self.discriminators, strict=True)):
            if (own := batch.domains == view).any() and not own.all():
                real, made = self._inputs[batch.rows[own]], reversed_gradient(decoder(batch.features[~own]))
                # At one length, or the decoder could raise the loss without end by growing its outputs.
                for answer, inputs in enumerate(layer_norm(one, one.shape[1:]) for one in (real, made)):
                    loss = loss + 0.2 * cross_entropy(
                        discriminator(inputs), batch.rows.new_full((len(inputs),), answer)
                    )
        return loss


@dataclass(frozen=True)
class ALGCN(CrossModal):
    """It learns which labels to link."""

    def objective(self, scene: Scene) -> Objective:
        return AdaptiveGraph(scene)


@dataclass(frozen=True)
class DAGNN(CrossModal):
    """From each view's features, decoders make inputs that must pass for the other views'."""

    def objective(self, scene: Scene) -> Objective:
        return DualAdversaries(scene)
